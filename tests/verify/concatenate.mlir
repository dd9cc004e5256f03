func.func @valid(%a: tensor<2x1xf32>, %b: tensor<2x2xf32>) {
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}> : (tensor<2x1xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @bounds_add_up(%a: tensor<2x?xf32, #stablehlo.bounds<?, 4>>, %b: tensor<2x2xf32>) {
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}>
    : (tensor<2x?xf32, #stablehlo.bounds<?, 4>>, tensor<2x2xf32>) -> tensor<2x6xf32>
  return
}

// -----

func.func @input_is_a_token(%a: tensor<2x1xf32>, %b: !stablehlo.token) {
  // expected-error @+1 {{concatenate.I1}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}> : (tensor<2x1xf32>, !stablehlo.token) -> tensor<2x3xf32>
  return
}

// -----

func.func @dimension_is_a_string(%a: tensor<2x1xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{concatenate.I2}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = "text"}> : (tensor<2x1xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @mixed_element_types(%a: tensor<2x1xf32>, %b: tensor<2x2xi32>) {
  // expected-error @+1 {{concatenate.C1}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}> : (tensor<2x1xf32>, tensor<2x2xi32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_size(%a: tensor<2x1xf32>, %b: tensor<3x2xf32>) {
  // expected-error @+1 {{concatenate.C2}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}> : (tensor<2x1xf32>, tensor<3x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_rank(%a: tensor<2x1xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{concatenate.C2}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}> : (tensor<2x1xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @size_above_a_bound(%a: tensor<?x1xf32, #stablehlo.bounds<1, ?>>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{concatenate.C2}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}>
    : (tensor<?x1xf32, #stablehlo.bounds<1, ?>>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_inputs() {
  // expected-error @+1 {{concatenate.C3}}
  %0 = "stablehlo.concatenate"() <{dimension = 1 : i64}> : () -> tensor<2x3xf32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<2x1xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{concatenate.C4}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 2 : i64}> : (tensor<2x1xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @negative_dimension(%a: tensor<2x1xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{concatenate.C4}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = -1 : i64}> : (tensor<2x1xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x1xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{concatenate.C5}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}> : (tensor<2x1xf32>, tensor<2x2xf32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @other_sum(%a: tensor<2x1xf32>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{concatenate.C6}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}> : (tensor<2x1xf32>, tensor<2x2xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @above_the_sum_of_bounds(%a: tensor<2x?xf32, #stablehlo.bounds<?, 4>>, %b: tensor<2x2xf32>) {
  // expected-error @+1 {{concatenate.C6}}
  %0 = "stablehlo.concatenate"(%a, %b) <{dimension = 1 : i64}>
    : (tensor<2x?xf32, #stablehlo.bounds<?, 4>>, tensor<2x2xf32>) -> tensor<2x7xf32>
  return
}
