func.func @valid(%a: tensor<2x3xf32>) {
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @bounds_are_reordered(%a: tensor<?x3xf32, #stablehlo.bounds<4, ?>>) {
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}>
    : (tensor<?x3xf32, #stablehlo.bounds<4, ?>>) -> tensor<3x4xf32>
  return
}

// -----

func.func @per_axis(%a: tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}>
    : (tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{transpose.I1}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (!stablehlo.token) -> tensor<3x2xf32>
  return
}

// -----

func.func @permutation_is_a_string(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{transpose.I2}}
  %0 = "stablehlo.transpose"(%a) <{permutation = "text"}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{transpose.C1}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xi32>
  return
}

// -----

func.func @other_scale(%a: tensor<2x3x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{transpose.C1}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}>
    : (tensor<2x3x!quant.uniform<i8:f32, 0.5>>) -> tensor<3x2x!quant.uniform<i8:f32, 0.25>>
  return
}

// -----

func.func @repeated_dimension(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{transpose.C2}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 1>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @too_few_dimensions(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{transpose.C2}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{transpose.C3}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @above_the_bound(%a: tensor<?x3xf32, #stablehlo.bounds<4, ?>>) {
  // expected-error @+1 {{transpose.C3}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}>
    : (tensor<?x3xf32, #stablehlo.bounds<4, ?>>) -> tensor<3x5xf32>
  return
}

// -----

func.func @scales_stay_behind(%a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{transpose.C4}}
  %0 = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}>
    : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}
