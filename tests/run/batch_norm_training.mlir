// The features are in the middle.
func.func @main() {
  %a = stablehlo.constant dense<[[[1.0, 4.0], [3.0, -2.0]], [[0.0, 2.0], [3.0, -1.0]]]> : tensor<2x2x2xf32>
  %b = stablehlo.constant dense<[2.0, -1.0]> : tensor<2xf32>
  %c = stablehlo.constant dense<[0.5, 3.0]> : tensor<2xf32>
  %result:3 = "stablehlo.batch_norm_training"(%a, %b, %c) <{epsilon = 0.5 : f32, feature_index = 1 : i64}>
      : (tensor<2x2x2xf32>, tensor<2xf32>, tensor<2xf32>) -> (tensor<2x2x2xf32>, tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %result#0, dense<[[[-0.4149914, 3.2449744], [2.0565436, 4.1531134]], [[-1.63498,
      0.80499715], [2.0565436, 3.7337995]]]> : tensor<2x2x2xf32>
  check.expect_almost_eq_const %result#1, dense<[1.75, 0.75]> : tensor<2xf32>
  check.expect_almost_eq_const %result#2, dense<[2.1875, 5.1875]> : tensor<2xf32>
  return
}

// -----

// A feature without elements.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<0x1xf32>
  %b = stablehlo.constant dense<[1.0]> : tensor<1xf32>
  %c = stablehlo.constant dense<[1.0]> : tensor<1xf32>
  %result:3 = "stablehlo.batch_norm_training"(%a, %b, %c) <{epsilon = 0.5 : f32, feature_index = 1 : i64}>
      : (tensor<0x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<0x1xf32>, tensor<1xf32>, tensor<1xf32>)
  check.expect_almost_eq_const %result#0, dense<> : tensor<0x1xf32>
  check.expect_almost_eq_const %result#1, dense<[0x7FC00000]> : tensor<1xf32>
  check.expect_almost_eq_const %result#2, dense<[0x7FC00000]> : tensor<1xf32>
  return
}
