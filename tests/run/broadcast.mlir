// New dimensions come first.
func.func @main() {
  %a = stablehlo.constant dense<[true, false]> : tensor<2xi1>
  %result = "stablehlo.broadcast"(%a) <{broadcast_sizes = array<i64: 2, 1>}> : (tensor<2xi1>) -> tensor<2x1x2xi1>
  check.expect_eq_const %result, dense<[[[true, false]], [[true, false]]]> : tensor<2x1x2xi1>
  return
}

// -----

// A size of zero.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %result = "stablehlo.broadcast"(%a) <{broadcast_sizes = array<i64: 0>}> : (tensor<2xi32>) -> tensor<0x2xi32>
  check.expect_eq_const %result, dense<> : tensor<0x2xi32>
  return
}
