func.func @valid(%a: tensor<2x3xf32>) {
  %0 = "stablehlo.reverse"(%a) <{dimensions = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{reverse.I1}}
  %0 = "stablehlo.reverse"(%a) <{dimensions = array<i64: 1, 0>}> : (!stablehlo.token) -> tensor<2x3xf32>
  return
}

// -----

func.func @dimensions_is_a_string(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reverse.I2}}
  %0 = "stablehlo.reverse"(%a) <{dimensions = "text"}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reverse.C1}}
  %0 = "stablehlo.reverse"(%a) <{dimensions = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reverse.C1}}
  %0 = "stablehlo.reverse"(%a) <{dimensions = array<i64: 1, 0>}> : (tensor<2x3xf32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @repeated_dimension(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reverse.C2}}
  %0 = "stablehlo.reverse"(%a) <{dimensions = array<i64: 1, 1>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reverse.C3}}
  %0 = "stablehlo.reverse"(%a) <{dimensions = array<i64: 2>}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
