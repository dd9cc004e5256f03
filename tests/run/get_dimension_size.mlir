// The run-time size, not the bound.
func.func @main() {
  %static_a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %a = tensor.cast %static_a : tensor<3x4xi32> to tensor<?x4xi32, #stablehlo.bounds<9, ?>>
  %result = "stablehlo.get_dimension_size"(%a) <{dimension = 0 : i64}>
    : (tensor<?x4xi32, #stablehlo.bounds<9, ?>>) -> tensor<i32>
  check.expect_eq_const %result, dense<3> : tensor<i32>
  return
}
