// Each dimension has its own amounts.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %b = stablehlo.constant dense<0> : tensor<i32>
  %result = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 1, 0>, edge_padding_high = array<i64: 0, 1>, interior_padding = array<i64: 0, 1>
  }> : (tensor<2x2xi32>, tensor<i32>) -> tensor<3x4xi32>
  check.expect_eq_const %result, dense<[[0, 0, 0, 0], [1, 0, 2, 0], [3, 0, 4, 0]]> : tensor<3x4xi32>
  return
}

// -----

// Negative edges cut into the interior padding.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: -1>, edge_padding_high = array<i64: -2>, interior_padding = array<i64: 2>
  }> : (tensor<3xi32>, tensor<i32>) -> tensor<4xi32>
  check.expect_eq_const %result, dense<[9, 9, 2, 9]> : tensor<4xi32>
  return
}

// -----

// An empty operand has no interior.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<0xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 1>, edge_padding_high = array<i64: 2>, interior_padding = array<i64: 5>
  }> : (tensor<0xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[9, 9, 9]> : tensor<3xi32>
  return
}

// -----

// The operand is pushed out of the result.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 9223372036854775807>, edge_padding_high = array<i64: -9223372036854775807>, interior_padding = array<i64: 0>
  }> : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[9, 9]> : tensor<2xi32>
  return
}

// -----

// One element has no interior.
func.func @main() {
  %a = stablehlo.constant dense<[1]> : tensor<1xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 1>, edge_padding_high = array<i64: 0>, interior_padding = array<i64: 9223372036854775807>
  }> : (tensor<1xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[9, 1]> : tensor<2xi32>
  return
}

// -----

// A huge interior is cut away.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: -4611686018427387904>, edge_padding_high = array<i64: 0>, interior_padding = array<i64: 4611686018427387904>
  }> : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[9, 2]> : tensor<2xi32>
  return
}
