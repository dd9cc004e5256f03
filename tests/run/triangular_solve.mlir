// From the left, the lower triangle, ADJOINT.
func.func @main() {
  %a = stablehlo.constant dense<[[(2.0, 0.0), (1.0, 1.0)], [(3.0, -1.0), (0.0, 1.0)]]> : tensor<2x2xcomplex<f32>>
  %b = stablehlo.constant dense<[[(4.0, -1.0)], [(2.0, 0.0)]]> : tensor<2x1xcomplex<f32>>
  %result = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = true, unit_diagonal = false,
      transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<2x2xcomplex<f32>>, tensor<2x1xcomplex<f32>>) -> tensor<2x1xcomplex<f32>>
  check.expect_almost_eq_const %result, dense<[[(3.0, -3.5)], [(0.0, 2.0)]]> : tensor<2x1xcomplex<f32>>
  return
}

// -----

// From the right, the upper triangle, TRANSPOSE.
func.func @main() {
  %a = stablehlo.constant dense<[[(2.0, 0.0), (1.0, 1.0)], [(3.0, -1.0), (0.0, 1.0)]]> : tensor<2x2xcomplex<f32>>
  %b = stablehlo.constant dense<[[(1.0, -4.0), (-4.0, 0.0)]]> : tensor<1x2xcomplex<f32>>
  %result = "stablehlo.triangular_solve"(%a, %b) <{left_side = false, lower = false, unit_diagonal = false,
      transpose_a = #stablehlo<transpose TRANSPOSE>}>
      : (tensor<2x2xcomplex<f32>>, tensor<1x2xcomplex<f32>>) -> tensor<1x2xcomplex<f32>>
  check.expect_almost_eq_const %result, dense<[[(2.5, -4.0), (0.0, 4.0)]]> : tensor<1x2xcomplex<f32>>
  return
}

// -----

// From the right, the lower triangle, NO_TRANSPOSE, a unit diagonal.
func.func @main() {
  %a = stablehlo.constant dense<[[[1.0, -3.0], [-2.0, -3.0]], [[4.0, 0.0], [-2.0, 3.0]]]> : tensor<2x2x2xf32>
  %b = stablehlo.constant dense<[[[4.0, -2.0]], [[4.0, 2.0]]]> : tensor<2x1x2xf32>
  %result = "stablehlo.triangular_solve"(%a, %b) <{left_side = false, lower = true, unit_diagonal = true,
      transpose_a = #stablehlo<transpose NO_TRANSPOSE>}> : (tensor<2x2x2xf32>, tensor<2x1x2xf32>) -> tensor<2x1x2xf32>
  check.expect_almost_eq_const %result, dense<[[[0.0, -2.0]], [[8.0, 2.0]]]> : tensor<2x1x2xf32>
  return
}

// -----

// From the left, the upper triangle, NO_TRANSPOSE.
func.func @main() {
  %a = stablehlo.constant dense<[[2.0, 3.0], [9.0, 4.0]]> : tensor<2x2xf32>
  %b = stablehlo.constant dense<[[3.0, 0.0], [4.0, -3.0]]> : tensor<2x2xf32>
  %result = "stablehlo.triangular_solve"(%a, %b) <{left_side = true, lower = false, unit_diagonal = false,
      transpose_a = #stablehlo<transpose NO_TRANSPOSE>}> : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  check.expect_almost_eq_const %result, dense<[[0.0, 1.125], [1.0, -0.75]]> : tensor<2x2xf32>
  return
}
