// Two of three dimensions.
func.func @main() {
  %a = stablehlo.constant dense<[[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]]> : tensor<2x2x3xi32>
  %result = "stablehlo.reverse"(%a) <{dimensions = array<i64: 2, 0>}> : (tensor<2x2x3xi32>) -> tensor<2x2x3xi32>
  check.expect_eq_const %result, dense<[[[9, 8, 7], [12, 11, 10]], [[3, 2, 1], [6, 5, 4]]]> : tensor<2x2x3xi32>
  return
}

// -----

// An empty tensor.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<2x0xi32>
  %result = "stablehlo.reverse"(%a) <{dimensions = array<i64: 0, 1>}> : (tensor<2x0xi32>) -> tensor<2x0xi32>
  check.expect_eq_const %result, dense<> : tensor<2x0xi32>
  return
}
