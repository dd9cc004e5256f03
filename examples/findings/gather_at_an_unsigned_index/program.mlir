// `gather` reads a `ui8` index above 127 as negative.
// %at = [[150]]
// Right: [150.0]
func.func @main(%at: tensor<1x1xui8>) -> tensor<1xf32> {
  %all = stablehlo.iota dim = 0 : tensor<200xf32>
  %x = stablehlo.optimization_barrier %all : tensor<200xf32>
  %r = "stablehlo.gather"(%x, %at) {
    slice_sizes = array<i64: 1>,
    dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>
  } : (tensor<200xf32>, tensor<1x1xui8>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
