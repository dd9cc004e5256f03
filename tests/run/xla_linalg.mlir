// The routines that JAX calls for a TPU or a plugin.
func.func @main() {
  %a = stablehlo.constant dense<[[3.0, 1.0], [4.0, 2.0], [0.0, 0.3]]> : tensor<3x2xf32>
  %packed, %taus = stablehlo.custom_call @Qr(%a) : (tensor<3x2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %packed, dense<[[-5.0, -2.2], [0.5, -0.5], [0.0, 0.333333]]> : tensor<3x2xf32>
  check.expect_almost_eq_const %taus, dense<[1.6, 1.8]> : tensor<2xf32>
  %q = stablehlo.custom_call @ProductOfElementaryHouseholderReflectors(%packed, %taus)
      : (tensor<3x2xf32>, tensor<2xf32>) -> tensor<3x2xf32>
  check.expect_almost_eq_const %q, dense<[[-0.6, 0.64], [-0.8, -0.48], [0.0, -0.6]]> : tensor<3x2xf32>
  return
}

// -----

// Pivots count from 0, and the permutation has an entry for each row.
func.func @main() {
  %a = stablehlo.constant dense<[[1.0, 5.0], [2.0, 2.0], [4.0, 4.0]]> : tensor<3x2xf64>
  %lu, %pivots, %permutation = stablehlo.custom_call @LuDecomposition(%a)
      : (tensor<3x2xf64>) -> (tensor<3x2xf64>, tensor<2xi32>, tensor<3xi32>)
  check.expect_eq_const %lu, dense<[[4.0, 4.0], [0.25, 4.0], [0.5, 0.0]]> : tensor<3x2xf64>
  check.expect_eq_const %pivots, dense<[2, 2]> : tensor<2xi32>
  check.expect_eq_const %permutation, dense<[2, 0, 1]> : tensor<3xi32>
  return
}

// -----

// Only one triangle is read. Unsorted, the eigenvalue of the padding stays in its place.
func.func @main() {
  %a = stablehlo.constant dense<[[2.0, 1.0, 0.0], [9.0, 2.0, 0.0], [9.0, 9.0, 0.0]]> : tensor<3x3xf32>
  %vectors, %values = stablehlo.custom_call @Eigh(%a) {backend_config = "0,0,100,1e-6"}
      : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3xf32>)
  check.expect_almost_eq_const %values, dense<[1.0, 3.0, 0.0]> : tensor<3xf32>
  check.expect_almost_eq_const %vectors, dense<[[0.707107, 0.707107, 0.0], [-0.707107, 0.707107, 0.0], [0.0, 0.0, 1.0]]>
      : tensor<3x3xf32>
  %sorted:2 = stablehlo.custom_call @Eigh(%a) {backend_config = "0,1,100,1e-6"}
      : (tensor<3x3xf32>) -> (tensor<3x3xf32>, tensor<3xf32>)
  check.expect_almost_eq_const %sorted#1, dense<[0.0, 1.0, 3.0]> : tensor<3xf32>
  return
}

// -----

// A batch of complex matrices, of which the second is not finite.
func.func @main() {
  %a = stablehlo.constant dense<[[[(1.0, 0.0), (9.0, 9.0)], [(0.0, 2.0), (4.0, 0.0)]],
      [[(0x7F800000, 0.0), (0.0, 0.0)], [(0.0, 0.0), (1.0, 0.0)]]]> : tensor<2x2x2xcomplex<f32>>
  %vectors, %values = stablehlo.custom_call @Eigh(%a) {backend_config = "1,1,100,1e-6"}
      : (tensor<2x2x2xcomplex<f32>>) -> (tensor<2x2x2xcomplex<f32>>, tensor<2x2xf32>)
  check.expect_almost_eq_const %values, dense<[[0.0, 5.0], [0x7FC00000, 0x7FC00000]]> : tensor<2x2xf32>
  return
}
