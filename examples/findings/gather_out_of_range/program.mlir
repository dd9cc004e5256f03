// `gather` does not clamp an index, and reads past its operand.
// %x = [1.5, 2.5]
// %at = [[2]]
// Right: [2.5]
func.func @main(%x: tensor<2xf32>, %at: tensor<1x1xi32>) -> tensor<1xf32> {
  %r = "stablehlo.gather"(%x, %at) {
    slice_sizes = array<i64: 1>,
    dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>
  } : (tensor<2xf32>, tensor<1x1xi32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
