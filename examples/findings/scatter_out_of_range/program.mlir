// `scatter` writes an update whose index is out of range to another element.
// %x = [[1, 2], [3, 4]]
// %at = [[0, 2]]
// %new = [9]
// Right: [[1, 2], [3, 4]]
func.func @main(%x: tensor<2x2xi32>, %at: tensor<1x2xi32>, %new: tensor<1xi32>) -> tensor<2x2xi32> {
  %r = "stablehlo.scatter"(%x, %at, %new) ({
  ^entry(%old: tensor<i32>, %update: tensor<i32>):
    stablehlo.return %update : tensor<i32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0, 1], scatter_dims_to_operand_dims = [0, 1], index_vector_dim = 1>
  } : (tensor<2x2xi32>, tensor<1x2xi32>, tensor<1xi32>) -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}
