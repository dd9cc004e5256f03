// Descending dimensions transpose.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %result = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 2, 0>}>
    : (tensor<2x3xi32>) -> tensor<3x2x2xi32>
  check.expect_eq_const %result, dense<[[[1, 4], [1, 4]], [[2, 5], [2, 5]], [[3, 6], [3, 6]]]> : tensor<3x2x2xi32>
  return
}

// -----

// A size of 1 is stretched.
func.func @main() {
  %a = stablehlo.constant dense<[[-8], [7]]> : tensor<2x1xi4>
  %result = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 1>}>
    : (tensor<2x1xi4>) -> tensor<2x3xi4>
  check.expect_eq_const %result, dense<[[-8, -8, -8], [7, 7, 7]]> : tensor<2x3xi4>
  return
}

// -----

// A size of 1 shrinks to nothing.
func.func @main() {
  %a = stablehlo.constant dense<[4]> : tensor<1xi32>
  %result = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 1>}>
    : (tensor<1xi32>) -> tensor<2x0xi32>
  check.expect_eq_const %result, dense<> : tensor<2x0xi32>
  return
}

// -----

// A bounded dimension keeps its size.
func.func @main() {
  %static_a = stablehlo.constant dense<[4, 5]> : tensor<2xi32>
  %a = tensor.cast %static_a : tensor<2xi32> to tensor<?xi32, #stablehlo.bounds<8>>
  %result = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 1>}>
    : (tensor<?xi32, #stablehlo.bounds<8>>) -> tensor<3x?xi32, #stablehlo.bounds<?, 8>>
  %static = tensor.cast %result : tensor<3x?xi32, #stablehlo.bounds<?, 8>> to tensor<3x2xi32>
  check.expect_eq_const %static, dense<[[4, 5], [4, 5], [4, 5]]> : tensor<3x2xi32>
  return
}
