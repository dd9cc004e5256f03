// The slice sizes shape the result.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<[2, 0]> : tensor<2xi32>
  %c = stablehlo.constant dense<[1, 3]> : tensor<2xi64>
  %result = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0],
      index_vector_dim = 1>
  }> : (tensor<3x4xi32>, tensor<2xi32>, tensor<2xi64>) -> tensor<2x?xi32>
  %static = tensor.cast %result : tensor<2x?xi32> to tensor<2x3xi32>
  check.expect_eq_const %static, dense<[[9, 10, 11], [1, 2, 3]]> : tensor<2x3xi32>
  return
}
