// Boxes are clamped, and the map may reorder.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<[[9223372036854775807, 0], [1, -9223372036854775808], [0, 1]]> : tensor<3x2xi64>
  %result = "stablehlo.gather"(%a, %b) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], start_index_map = [1, 0], index_vector_dim = 1>,
    slice_sizes = array<i64: 2, 2>
  }> : (tensor<3x4xi32>, tensor<3x2xi64>) -> tensor<3x2x2xi32>
  check.expect_eq_const %result, dense<[[[3, 4], [7, 8]], [[2, 3], [6, 7]], [[5, 6], [9, 10]]]> : tensor<3x2x2xi32>
  return
}

// -----

// Index vectors run along the first dimension.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<[[0, 2, 1], [3, 0, 1]]> : tensor<2x3xi32>
  %result = "stablehlo.gather"(%a, %b) <{
    dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0, 1], start_index_map = [0, 1],
      index_vector_dim = 0>,
    slice_sizes = array<i64: 1, 1>
  }> : (tensor<3x4xi32>, tensor<2x3xi32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[4, 9, 6]> : tensor<3xi32>
  return
}

// -----

// Offsets come before the batch, and indices are unsigned.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<[255, 1]> : tensor<2xui8>
  %result = "stablehlo.gather"(%a, %b) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [0], collapsed_slice_dims = [1], start_index_map = [1],
      index_vector_dim = 1>,
    slice_sizes = array<i64: 3, 1>
  }> : (tensor<3x4xi32>, tensor<2xui8>) -> tensor<3x2xi32>
  check.expect_eq_const %result, dense<[[4, 2], [8, 6], [12, 10]]> : tensor<3x2xi32>
  return
}

// -----

// A batching dimension after the index vectors.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<[[3, 0, 2]]> : tensor<1x3xi32>
  %result = "stablehlo.gather"(%a, %b) <{
    dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [1], operand_batching_dims = [0],
      start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 0>,
    slice_sizes = array<i64: 1, 1>
  }> : (tensor<3x4xi32>, tensor<1x3xi32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[4, 5, 11]> : tensor<3xi32>
  return
}

// -----

// Empty index vectors start at the origin.
func.func @main() {
  %a = stablehlo.constant dense<[5, 6, 7]> : tensor<3xi32>
  %b = stablehlo.constant dense<> : tensor<2x0xi32>
  %result = "stablehlo.gather"(%a, %b) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [1], index_vector_dim = 1>,
    slice_sizes = array<i64: 2>
  }> : (tensor<3xi32>, tensor<2x0xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %result, dense<[[5, 6], [5, 6]]> : tensor<2x2xi32>
  return
}

// -----

// A collapsed slice size of 0 can read past the end.
func.func @main() {
  %a = stablehlo.constant dense<[5, 6, 7]> : tensor<3xi32>
  %b = stablehlo.constant dense<[1, 9]> : tensor<2xi32>
  %result = "stablehlo.gather"(%a, %b) <{
    dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
    slice_sizes = array<i64: 0>
  }> : (tensor<3xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[6, 0]> : tensor<2xi32>
  return
}
