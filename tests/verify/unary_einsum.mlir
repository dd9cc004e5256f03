func.func @valid(%arg0: tensor<3x3xf32>) {
  %0 = "stablehlo.unary_einsum"(%arg0) <{einsum_config = "ii->i"}> : (tensor<3x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @kind(%arg0: !stablehlo.token) {
  // expected-error @+1 {{unary_einsum.I1}}
  %0 = "stablehlo.unary_einsum"(%arg0) <{einsum_config = "ii->i"}> : (!stablehlo.token) -> tensor<3xf32>
  return
}

// -----

func.func @no_config(%arg0: tensor<3x3xf32>) {
  // expected-error @+1 {{unary_einsum.I2}}
  %0 = "stablehlo.unary_einsum"(%arg0) : (tensor<3x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @no_letter(%arg0: tensor<3x3xf32>) {
  // expected-warning @+1 {{unary_einsum.config}}
  %0 = "stablehlo.unary_einsum"(%arg0) <{einsum_config = "i?->i"}> : (tensor<3x3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @not_square(%arg0: tensor<3x2xf32>) {
  // expected-warning @+1 {{unary_einsum.sizes}}
  %0 = "stablehlo.unary_einsum"(%arg0) <{einsum_config = "ii->i"}> : (tensor<3x2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @shape(%arg0: tensor<3x3xf32>) {
  // expected-warning @+1 {{unary_einsum.result_shape}}
  %0 = "stablehlo.unary_einsum"(%arg0) <{einsum_config = "ii->i"}> : (tensor<3x3xf32>) -> tensor<f32>
  return
}
