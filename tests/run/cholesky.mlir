// The upper factor, from the upper triangle alone.
func.func @main() {
  %a = stablehlo.constant dense<[[(4.0, 0.0), (2.0, 4.0)], [(99.0, 0.0), (14.0, 0.0)]]> : tensor<2x2xcomplex<f32>>
  %result = "stablehlo.cholesky"(%a) : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xcomplex<f32>>
  check.expect_almost_eq_const %result, dense<[[(2.0, 0.0), (1.0, 2.0)], [(0.0, 0.0), (3.0,
      0.0)]]> : tensor<2x2xcomplex<f32>>
  return
}

// -----

// A matrix that is not positive definite spoils only itself.
func.func @main() {
  %a = stablehlo.constant dense<[[[1.0, 2.0], [2.0, 1.0]], [[1.0, 9.0], [2.0, 5.0]]]> : tensor<2x2x2xf32>
  %result = "stablehlo.cholesky"(%a) <{lower = true}> : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  check.expect_almost_eq_const %result, dense<[[[0x7FC00000, 0x7FC00000], [0x7FC00000, 0x7FC00000]], [[1.0, 0.0],
      [2.0, 1.0]]]> : tensor<2x2x2xf32>
  return
}

// -----

// Empty matrices.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<2x0x0xf32>
  %result = "stablehlo.cholesky"(%a) : (tensor<2x0x0xf32>) -> tensor<2x0x0xf32>
  check.expect_eq_const %result, dense<> : tensor<2x0x0xf32>
  return
}

// -----

// Narrow floats.
func.func @main() {
  %a = stablehlo.constant dense<[[9.0]]> : tensor<1x1xbf16>
  %result = "stablehlo.cholesky"(%a) : (tensor<1x1xbf16>) -> tensor<1x1xbf16>
  check.expect_eq_const %result, dense<[[3.0]]> : tensor<1x1xbf16>
  return
}
