// An argument that `scatter` updates comes out holding its result.
// %x = [1, 2]
// %at = [[0]]
// %new = [9]
// Right: [9, 2]
// Right: [1, 2]
func.func @main(%x: tensor<2xi32>, %at: tensor<1x1xi32>, %new: tensor<1xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %r0 = "stablehlo.scatter"(%x, %at, %new) ({
  ^entry(%old: tensor<i32>, %update: tensor<i32>):
    stablehlo.return %update : tensor<i32>
  }) {
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>
  } : (tensor<2xi32>, tensor<1x1xi32>, tensor<1xi32>) -> tensor<2xi32>
  %r1 = stablehlo.reshape %x : (tensor<2xi32>) -> tensor<2xi32>
  return %r0, %r1 : tensor<2xi32>, tensor<2xi32>
}
