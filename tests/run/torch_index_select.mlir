// Each batch has its own indices, which are clamped.
func.func @main() {
  %a = stablehlo.constant dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : tensor<2x3x2xi32>
  %b = stablehlo.constant dense<[[2, 0], [-4, 9]]> : tensor<2x2xi32>
  %result = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (tensor<2x3x2xi32>, tensor<2x2xi32>) -> tensor<2x2x2xi32>
  check.expect_eq_const %result, dense<[[[5, 6], [1, 2]], [[7, 8], [11, 12]]]> : tensor<2x2x2xi32>
  return
}

// -----

// A scalar index drops the dimension, here counted from the end.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<2> : tensor<i32>
  %result = "stablehlo.torch_index_select"(%a, %b) <{dim = -1 : i64, batch_dims = 0 : i64}>
    : (tensor<3x4xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[3, 7, 11]> : tensor<3xi32>
  return
}
