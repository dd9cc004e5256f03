// A transpose.
func.func @main() {
  %a = stablehlo.constant dense<[[3.0, 4.0, -2.0], [0.0, -3.0, 2.0]]> : tensor<2x3xf32>
  %result = "stablehlo.unary_einsum"(%a) <{einsum_config = "ij->ji"}> : (tensor<2x3xf32>) -> tensor<3x2xf32>
  check.expect_eq_const %result, dense<[[3.0, 0.0], [4.0, -3.0], [-2.0, 2.0]]> : tensor<3x2xf32>
  return
}

// -----

// A sum.
func.func @main() {
  %a = stablehlo.constant dense<[[(1.0, -3.0), (3.0, -4.0), (3.0, 0.0)], [(4.0, -1.0), (4.0, 4.0), (4.0,
      3.0)]]> : tensor<2x3xcomplex<f32>>
  %result = "stablehlo.unary_einsum"(%a) <{einsum_config = "i...->..."}>
      : (tensor<2x3xcomplex<f32>>) -> tensor<3xcomplex<f32>>
  check.expect_eq_const %result, dense<[(5.0, -4.0), (7.0, 0.0), (7.0, 3.0)]> : tensor<3xcomplex<f32>>
  return
}

// -----

// A diagonal.
func.func @main() {
  %a = stablehlo.constant dense<[[-1, 1, 1], [4, -4, 0], [2, 0, 4]]> : tensor<3x3xi32>
  %result = "stablehlo.unary_einsum"(%a) <{einsum_config = "ii->i"}> : (tensor<3x3xi32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[-1, -4, 4]> : tensor<3xi32>
  return
}
