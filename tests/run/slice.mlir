// A partial last stride counts.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %result = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 0, 1>, limit_indices = array<i64: 3, 4>, strides = array<i64: 2, 2>
  }> : (tensor<3x4xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %result, dense<[[2, 4], [10, 12]]> : tensor<2x2xi32>
  return
}

// -----

// An empty slice at the end.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %result = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 3, 0>, limit_indices = array<i64: 3, 4>, strides = array<i64: 1, 1>
  }> : (tensor<3x4xi32>) -> tensor<0x4xi32>
  check.expect_eq_const %result, dense<> : tensor<0x4xi32>
  return
}

// -----

// The largest stride.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %result = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1, 2>, limit_indices = array<i64: 3, 4>, strides = array<i64: 9223372036854775807, 9223372036854775807>
  }> : (tensor<3x4xi32>) -> tensor<1x1xi32>
  check.expect_eq_const %result, dense<[[7]]> : tensor<1x1xi32>
  return
}
