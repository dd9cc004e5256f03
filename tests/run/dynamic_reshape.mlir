// The shape may be of `index`.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = arith.constant dense<[2, 6]> : tensor<2xindex>
  %result = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<3x4xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  %static = tensor.cast %result : tensor<?x?xi32> to tensor<2x6xi32>
  check.expect_eq_const %static, dense<[[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]]> : tensor<2x6xi32>
  return
}

// -----

// An empty shape gives a scalar.
func.func @main() {
  %a = stablehlo.constant dense<[[7]]> : tensor<1x1xi32>
  %b = stablehlo.constant dense<> : tensor<0xi64>
  %result = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<1x1xi32>, tensor<0xi64>) -> tensor<i32>
  check.expect_eq_const %result, dense<7> : tensor<i32>
  return
}
