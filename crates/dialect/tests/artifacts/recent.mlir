// What StableHLO has gained since 1.0.0.
func.func @main(%x: tensor<2x4xf32>, %at: tensor<2x1xi32>) -> tensor<2xf32> {
  %0 = stablehlo.dot_general %x, %x, batching_dims = [0] x [0], contracting_dims = [1] x [1],
    algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32,
      lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3,
      allow_imprecise_accumulation = false> : (tensor<2x4xf32>, tensor<2x4xf32>) -> tensor<2xf32>
  %1 = "stablehlo.gather"(%x, %at) {slice_sizes = array<i64: 1, 1>, dimension_numbers = #stablehlo.gather<
    collapsed_slice_dims = [1], operand_batching_dims = [0], start_indices_batching_dims = [0],
    start_index_map = [1], index_vector_dim = 1>} : (tensor<2x4xf32>, tensor<2x1xi32>) -> tensor<2xf32>
  %2 = stablehlo.composite "user.wave" %1 {composite_attributes = {phase = 2 : i64}, decomposition = @wave,
    version = 4 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  %3:2 = "stablehlo.all_gather"(%0, %2) {all_gather_dim = 0 : i64,
    replica_groups = #stablehlo.replica_group_mesh_axes<
      mesh = #stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "a", size = 4>]>,
      axes = [#stablehlo.axis_ref<name = "a", sub_axis_info = (1)2>]>}
    : (tensor<2xf32>, tensor<2xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return %2 : tensor<2xf32>
}
func.func private @wave(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.tan %x {result_accuracy = #stablehlo.result_accuracy<atol = 0.25, rtol = 0.5, ulps = 2,
    mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @types(tensor<i2>, tensor<ui2>, tensor<f4E2M1FN>, tensor<f6E2M3FN>, tensor<f6E3M2FN>,
  tensor<f8E3M4>, tensor<f8E4M3>, tensor<f8E4M3FN>, tensor<f8E4M3FNUZ>, tensor<f8E4M3B11FNUZ>, tensor<f8E5M2>,
  tensor<f8E5M2FNUZ>, tensor<f8E8M0FNU>, memref<2x3xf32>, !stablehlo.future<tensor<ui64>>,
  tensor<2x!quant.uniform<i8<-127:127>:f32:0, {0.5, 0.25:-1}>>)
