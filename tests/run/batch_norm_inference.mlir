// The features are in the middle.
func.func @main() {
  %a = stablehlo.constant dense<[[[1.0, 4.0], [3.0, -2.0]], [[0.0, 2.0], [3.0, -1.0]]]> : tensor<2x2x2xf32>
  %b = stablehlo.constant dense<[2.0, -1.0]> : tensor<2xf32>
  %c = stablehlo.constant dense<[0.5, 3.0]> : tensor<2xf32>
  %d = stablehlo.constant dense<[1.75, 0.75]> : tensor<2xf32>
  %e = stablehlo.constant dense<[2.1875, 5.1875]> : tensor<2xf32>
  %result = "stablehlo.batch_norm_inference"(%a, %b, %c, %d, %e) <{epsilon = 0.5 : f32, feature_index = 1 : i64}>
      : (tensor<2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2x2x2xf32>
  check.expect_almost_eq_const %result, dense<[[[-0.4149914, 3.2449744], [2.0565436, 4.1531134]], [[-1.63498,
      0.80499715], [2.0565436, 3.7337995]]]> : tensor<2x2x2xf32>
  return
}
