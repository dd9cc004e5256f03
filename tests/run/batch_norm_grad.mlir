// The gradients of the normalization.
func.func @main() {
  %a = stablehlo.constant dense<[[[1.0, 4.0], [3.0, -2.0]], [[0.0, 2.0], [3.0, -1.0]]]> : tensor<2x2x2xf32>
  %b = stablehlo.constant dense<[2.0, -1.0]> : tensor<2xf32>
  %c = stablehlo.constant dense<[1.75, 0.75]> : tensor<2xf32>
  %d = stablehlo.constant dense<[2.1875, 5.1875]> : tensor<2xf32>
  %e = stablehlo.constant dense<[[[2.0, -3.0], [0.0, 4.0]], [[-1.0, -4.0], [3.0, -2.0]]]> : tensor<2x2x2xf32>
  %result:3 = "stablehlo.batch_norm_grad"(%a, %b, %c, %d, %e) <{epsilon = 0.5 : f32, feature_index = 1 : i64}>
      : (tensor<2x2x2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2xf32>, tensor<2x2x2xf32>) -> (tensor<2x2x2xf32>,
      tensor<2xf32>, tensor<2xf32>)
  check.expect_almost_eq_const %result#0, dense<[[[3.631594, 0.08511548], [0.49303946, -1.1150986]], [[-0.8795266,
      -2.8371828], [-0.76490235, 1.3869615]]]> : tensor<2x2x2xf32>
  check.expect_almost_eq_const %result#1, dense<[-4.574957, -0.31448546]> : tensor<2xf32>
  check.expect_almost_eq_const %result#2, dense<[-6.0, 5.0]> : tensor<2xf32>
  return
}
