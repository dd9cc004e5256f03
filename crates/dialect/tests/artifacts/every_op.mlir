// Every op that jaxlib can write, with every attribute set in some function. No attribute has its default value, which
// an artifact would drop. After a change, delete `every_op.*.mlirbc` and run `make.py`.

func.func private @callee(%arg0: tensor<2xf32> {my.name = "x"}) -> (tensor<2xf32> {my.name = "y"}) {
  return %arg0 : tensor<2xf32>
}

func.func @call(%arg0: tensor<2xf32>) {
  %0 = call @callee(%arg0) : (tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @composite(%arg0: tensor<2xf32>) {
  %0 = stablehlo.composite "my.op" %arg0 {composite_attributes = {n = 1 : i64}, decomposition = @callee, version = 2 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @custom_call_with_computation(%arg0: tensor<2xf32>) {
  %0 = stablehlo.custom_call @target(%arg0) {called_computations = [@callee]} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @if(%arg0: tensor<i1>, %arg1: tensor<2xf32>) {
  %0 = "stablehlo.if"(%arg0) ({
    stablehlo.return %arg1 : tensor<2xf32>
  }, {
    stablehlo.return %arg1 : tensor<2xf32>
  }) : (tensor<i1>) -> tensor<2xf32>
  return
}

func.func @tan_without_accuracy(%arg0: tensor<2xf32>) {
  %0 = stablehlo.tan %arg0 : tensor<2xf32>
  return
}

func.func @dot_with_precision(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = stablehlo.dot %arg0, %arg1, precision = [HIGH, DEFAULT] : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  return
}

func.func @all_gather_with_global_ids(%arg0: tensor<2xf32>) {
  %0 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> : (tensor<2xf32>) -> tensor<4xf32>
  return
}

func.func @broadcast_with_known_dimensions(%arg0: tensor<1x2xf32>, %arg1: tensor<2xi64>) {
  %0 = stablehlo.dynamic_broadcast_in_dim %arg0, %arg1, dims = [0, 1] {known_expanding_dimensions = array<i64: 0>, known_nonexpanding_dimensions = array<i64: 1>} : (tensor<1x2xf32>, tensor<2xi64>) -> tensor<3x2xf32>
  return
}

func.func @convolution_with_precision(%arg0: tensor<1x4x1xf32>, %arg1: tensor<2x1x1xf32>) {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision DEFAULT>]} : (tensor<1x4x1xf32>, tensor<2x1x1xf32>) -> tensor<1x3x1xf32>
  return
}

func.func @dynamic_conv_with_window(%arg0: tensor<1x4x1xf32>, %arg1: tensor<2x1x1xf32>, %arg2: tensor<1x2xi64>) {
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{batch_group_count = 1 : i64, feature_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, lhs_dilation = array<i64: 2>, rhs_dilation = array<i64: 3>, window_reversal = array<i1: true>, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision DEFAULT>]}> : (tensor<1x4x1xf32>, tensor<2x1x1xf32>, tensor<1x2xi64>) -> tensor<1x?x1xf32>
  return
}

func.func @custom_call_with_tilings(%arg0: tensor<2xf32>) {
  %0 = stablehlo.custom_call @target(%arg0) {operand_layouts = [dense<0> : tensor<1xindex>], result_layouts = [dense<0> : tensor<1xindex>], result_tilings = [[dense<2> : tensor<1xindex>]]} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_constant() {
  %0 = chlo.constant dense<1.0> : tensor<2xf32>
  return
}

func.func @abs(%arg0: tensor<f32>) {
  %0 = stablehlo.abs %arg0 : tensor<f32>
  return
}

func.func @add(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %0 = stablehlo.add %arg0, %arg1 : tensor<i32>
  return
}

func.func @after_all() {
  %0 = stablehlo.after_all  : !stablehlo.token
  return
}

func.func @all_gather(%arg0: tensor<2x3xf32>) {
  %0 = "stablehlo.all_gather"(%arg0) <{all_gather_dim = 0 : i64, channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2x3xf32>) -> tensor<12x3xf32>
  return
}

func.func @all_reduce(%arg0: tensor<i32>) {
  %0 = "stablehlo.all_reduce"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 3, type = 0>, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> ({
  ^bb0(%arg1: tensor<i32>, %arg2: tensor<i32>):
    %1 = stablehlo.add %arg1, %arg2 : tensor<i32>
    stablehlo.return %1 : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return
}

func.func @all_to_all(%arg0: tensor<2x4xf32>) {
  %0 = "stablehlo.all_to_all"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, concat_dimension = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, split_count = 2 : i64, split_dimension = 1 : i64}> : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

func.func @and(%arg0: tensor<3xui8>, %arg1: tensor<3xui8>) {
  %0 = stablehlo.and %arg0, %arg1 : tensor<3xui8>
  return
}

func.func @async_done(%arg0: !stablehlo.future<tensor<1xf32>>) {
  %0 = "stablehlo.async_done"(%arg0) : (!stablehlo.future<tensor<1xf32>>) -> tensor<1xf32>
  return
}

func.func @async_start(%arg0: tensor<2xf32>) {
  %0 = "stablehlo.async_start"(%arg0) ({
  ^bb0(%arg1: tensor<2xf32>):
    %1 = stablehlo.slice %arg1 [0:1] : (tensor<2xf32>) -> tensor<1xf32>
    stablehlo.return %1 : tensor<1xf32>
  }) : (tensor<2xf32>) -> !stablehlo.future<tensor<1xf32>>
  return
}

func.func @atan2(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>) {
  %0 = stablehlo.atan2 %arg0, %arg1 : tensor<3xf32>
  return
}

func.func @batch_norm_grad(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>, %arg2: tensor<3xf32>, %arg3: tensor<3xf32>, %arg4: tensor<2x3xf32>) {
  %grad_operand, %grad_scale, %grad_offset = "stablehlo.batch_norm_grad"(%arg0, %arg1, %arg2, %arg3, %arg4) <{epsilon = 5.000000e-01 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

func.func @batch_norm_inference(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>, %arg2: tensor<3xf32>, %arg3: tensor<3xf32>, %arg4: tensor<3xf32>) {
  %0 = "stablehlo.batch_norm_inference"(%arg0, %arg1, %arg2, %arg3, %arg4) <{epsilon = 5.000000e-01 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>, tensor<3xf32>) -> tensor<2x3xf32>
  return
}

func.func @batch_norm_training(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>, %arg2: tensor<3xf32>) {
  %output, %batch_mean, %batch_var = "stablehlo.batch_norm_training"(%arg0, %arg1, %arg2) <{epsilon = 5.000000e-01 : f32, feature_index = 1 : i64}> : (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>, tensor<3xf32>)
  return
}

func.func @bitcast_convert(%arg0: tensor<ui8>) {
  %0 = stablehlo.bitcast_convert %arg0 : (tensor<ui8>) -> tensor<2xi4>
  return
}

func.func @broadcast(%arg0: tensor<2xf32>) {
  %0 = stablehlo.broadcast %arg0, sizes = [3] : (tensor<2xf32>) -> tensor<3x2xf32>
  return
}

func.func @broadcast_in_dim(%arg0: tensor<2xi32>) {
  %0 = stablehlo.broadcast_in_dim %arg0, dims = [0] : (tensor<2xi32>) -> tensor<2x3xi32>
  return
}

func.func @case(%arg0: tensor<i32>) {
  "stablehlo.case"(%arg0) ({
    stablehlo.return 
  }) : (tensor<i32>) -> ()
  return
}

func.func @cbrt(%arg0: tensor<3xf32>) {
  %0 = stablehlo.cbrt %arg0 : tensor<3xf32>
  return
}

func.func @cbrt_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.cbrt %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @ceil(%arg0: tensor<5xf32>) {
  %0 = stablehlo.ceil %arg0 : tensor<5xf32>
  return
}

func.func @cholesky(%arg0: tensor<2x2xf32>) {
  %0 = stablehlo.cholesky %arg0, lower = true : tensor<2x2xf32>
  return
}

func.func @clamp(%arg0: tensor<i32>, %arg1: tensor<3xi32>, %arg2: tensor<i32>) {
  %0 = stablehlo.clamp %arg0, %arg1, %arg2 : (tensor<i32>, tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  return
}

func.func @collective_broadcast(%arg0: tensor<2xf32>) {
  %0 = "stablehlo.collective_broadcast"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, replica_groups = dense<[[3, 1]]> : tensor<1x2xi64>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @collective_broadcast_2(%arg0: tensor<2xf32>, %arg1: tensor<1xi32>) {
  %0 = "stablehlo.collective_broadcast"(%arg0, %arg1) <{has_dynamic_root, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return
}

func.func @collective_permute(%arg0: tensor<2xf32>) {
  %0 = "stablehlo.collective_permute"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @collective_reduce(%arg0: tensor<2xf32>, %arg1: tensor<1xi32>) {
  %0 = "stablehlo.collective_reduce"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, use_global_device_ids, has_dynamic_root, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%arg2: tensor<f32>, %arg3: tensor<f32>):
    %1 = stablehlo.add %arg2, %arg3 : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return
}

func.func @compare(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>) {
  %0 = stablehlo.compare EQ, %arg0, %arg1, FLOAT : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  return
}

func.func @complex(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = stablehlo.complex %arg0, %arg1 : tensor<2xcomplex<f32>>
  return
}

func.func @concatenate(%arg0: tensor<1xui32>, %arg1: tensor<1xui32>) {
  %0 = stablehlo.concatenate %arg0, %arg1, dim = 0 : (tensor<1xui32>, tensor<1xui32>) -> tensor<2xui32>
  return
}

func.func @constant() {
  %c = stablehlo.constant dense<7> : tensor<i4>
  return
}

func.func @convert(%arg0: tensor<i64>) {
  %0 = stablehlo.convert %arg0 : (tensor<i64>) -> tensor<f32>
  return
}

func.func @convolution(%arg0: tensor<2x3xi32>, %arg1: tensor<3x2xi32>) {
  %0 = stablehlo.convolution(%arg0, %arg1) dim_numbers = [b, f]x[i, o]->[b, f], window = {stride = [], pad = [], lhs_dilate = [], rhs_dilate = [], reverse = []} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<2x3xi32>, tensor<3x2xi32>) -> tensor<2x2xi32>
  return
}

func.func @cosine(%arg0: tensor<4xf32>) {
  %0 = stablehlo.cosine %arg0 : tensor<4xf32>
  return
}

func.func @cosine_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.cosine %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @count_leading_zeros(%arg0: tensor<3xi4>) {
  %0 = stablehlo.count_leading_zeros %arg0 : tensor<3xi4>
  return
}

func.func @create_token() {
  %0 = stablehlo.create_token : !stablehlo.token
  return
}

func.func @cross_replica_sum(%arg0: tensor<2xf32>) {
  %0 = "stablehlo.cross-replica-sum"(%arg0) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @custom_call(%arg0: tensor<i1>) {
  stablehlo.custom_call @shape_assertion(%arg0) {error_message = "never", has_side_effect = true} : (tensor<i1>) -> ()
  return
}

func.func @custom_call_2(%arg0: tensor<2x3xf32>) {
  %0 = stablehlo.custom_call @target(%arg0) {api_version = 4 : i32, backend_config = {n = 1 : i32}, operand_layouts = [dense<[1, 0]> : tensor<2xindex>], output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>], result_layouts = [dense<[1, 0]> : tensor<2xindex>]} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @custom_call_3(%arg0: tensor<2xui64>, %arg1: tensor<2xi32>) {
  %0:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%arg0, %arg1) {rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>} : (tensor<2xui64>, tensor<2xi32>) -> (tensor<2xui64>, tensor<2x3xui32>)
  return
}

func.func @divide(%arg0: tensor<3xi4>, %arg1: tensor<3xi4>) {
  %0 = stablehlo.divide %arg0, %arg1 : tensor<3xi4>
  return
}

func.func @dot(%arg0: tensor<3xi32>, %arg1: tensor<3xi32>) {
  %0 = stablehlo.dot %arg0, %arg1 : (tensor<3xi32>, tensor<3xi32>) -> tensor<i32>
  return
}

func.func @dot_general(%arg0: tensor<1x3x3x4xf32>, %arg1: tensor<1x3x3x4xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [0, 2, 3] x [0, 2, 3], precision = [HIGH, DEFAULT] : (tensor<1x3x3x4xf32>, tensor<1x3x3x4xf32>) -> tensor<3x3xf32>
  return
}

func.func @dot_general_2(%arg0: tensor<2x2xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xi8>, %arg3: tensor<2x1xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2, %arg3], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 3>>, sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 4, dimension = 1, stride = 1, idx = 2>>} : (tensor<2x2xf32>, tensor<8x3xf32>, tensor<2x2xi8>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return
}

func.func @dot_general_3(%arg0: tensor<1xf32>, %arg1: tensor<1xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, contracting_dims = [0] x [0], algorithm = <lhs_precision_type = bf16, rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1, allow_imprecise_accumulation = false> : (tensor<1xf32>, tensor<1xf32>) -> tensor<f32>
  return
}

func.func @dynamic_broadcast_in_dim(%arg0: tensor<2x1xf32>, %arg1: tensor<3xi64>) {
  %0 = stablehlo.dynamic_broadcast_in_dim %arg0, %arg1, dims = [0, 2] : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

func.func @dynamic_conv(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>, %arg2: tensor<1x2xi32>) {
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{batch_group_count = 1 : i64, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, window_strides = array<i64: 9223372036854775807>}> : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x1x4xf32>
  return
}

func.func @dynamic_gather(%arg0: tensor<3x4xi32>, %arg1: tensor<2xi32>, %arg2: tensor<2xi64>) {
  %0 = "stablehlo.dynamic_gather"(%arg0, %arg1, %arg2) <{indices_are_sorted = true, dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}> : (tensor<3x4xi32>, tensor<2xi32>, tensor<2xi64>) -> tensor<2x?xi32>
  return
}

func.func @dynamic_iota(%arg0: tensor<2xi64>) {
  %0 = stablehlo.dynamic_iota %arg0, dim = 0 : (tensor<2xi64>) -> tensor<?x?xf16>
  return
}

func.func @dynamic_pad(%arg0: tensor<3xf32>, %arg1: tensor<f32>, %arg2: tensor<1xi64>, %arg3: tensor<1xi64>, %arg4: tensor<1xi64>) {
  %0 = stablehlo.dynamic_pad %arg0, %arg1, %arg2, %arg3, %arg4 : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

func.func @dynamic_reshape(%arg0: tensor<6xi32>, %arg1: tensor<2xi64>) {
  %0 = stablehlo.dynamic_reshape %arg0, %arg1 : (tensor<6xi32>, tensor<2xi64>) -> tensor<?x?xi32>
  return
}

func.func @dynamic_slice(%arg0: tensor<3xi32>, %arg1: tensor<ui64>) {
  %0 = stablehlo.dynamic_slice %arg0, %arg1, sizes = [1] : (tensor<3xi32>, tensor<ui64>) -> tensor<1xi32>
  return
}

func.func @dynamic_update_slice(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %0 = stablehlo.dynamic_update_slice %arg0, %arg1 : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return
}

func.func @einsum(%arg0: tensor<2x2xi32>, %arg1: tensor<2x3xi32>) {
  %0 = stablehlo.einsum %arg0, %arg1, config = "zj,ja" : (tensor<2x2xi32>, tensor<2x3xi32>) -> tensor<3x2xi32>
  return
}

func.func @exp2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.exp2 %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @exponential(%arg0: tensor<4xf32>) {
  %0 = stablehlo.exponential %arg0 : tensor<4xf32>
  return
}

func.func @exponential_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.exponential %arg0 {result_accuracy = #stablehlo.result_accuracy<mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>
  return
}

func.func @exponential_minus_one(%arg0: tensor<3xf32>) {
  %0 = stablehlo.exponential_minus_one %arg0 : tensor<3xf32>
  return
}

func.func @exponential_minus_one_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.exponential_minus_one %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @fft(%arg0: tensor<4xf32>) {
  %0 = stablehlo.fft %arg0, type = RFFT, length = [4] : (tensor<4xf32>) -> tensor<3xcomplex<f32>>
  return
}

func.func @floor(%arg0: tensor<5xf32>) {
  %0 = stablehlo.floor %arg0 : tensor<5xf32>
  return
}

func.func @fma(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>, %arg2: tensor<3xf32>) {
  %0 = stablehlo.fma %arg0, %arg1, %arg2 : tensor<3xf32>
  return
}

func.func @gather(%arg0: tensor<3x4xi32>, %arg1: tensor<2x3xi32>) {
  %0 = "stablehlo.gather"(%arg0, %arg1) <{indices_are_sorted = true, dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0, 1], start_index_map = [0, 1]>, slice_sizes = array<i64: 1, 1>}> : (tensor<3x4xi32>, tensor<2x3xi32>) -> tensor<3xi32>
  return
}

func.func @get_dimension_size(%arg0: tensor<4x7xf32>) {
  %0 = stablehlo.get_dimension_size %arg0, dim = 1 : (tensor<4x7xf32>) -> tensor<i32>
  return
}

func.func @get_tuple_element(%arg0: tuple<tensor<2xf32>, tensor<i32>>) {
  %0 = stablehlo.get_tuple_element %arg0[1] : (tuple<tensor<2xf32>, tensor<i32>>) -> tensor<i32>
  return
}

func.func @imag(%arg0: tensor<2xf16>) {
  %0 = stablehlo.imag %arg0 : tensor<2xf16>
  return
}

func.func @infeed(%arg0: !stablehlo.token) {
  %0:2 = "stablehlo.infeed"(%arg0) <{infeed_config = "a", layout = [[0]]}> : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}

func.func @iota() {
  %0 = stablehlo.iota dim = 0 : tensor<3xf32>
  return
}

func.func @is_finite(%arg0: tensor<4xf32>) {
  %0 = stablehlo.is_finite %arg0 : (tensor<4xf32>) -> tensor<4xi1>
  return
}

func.func @log(%arg0: tensor<4xf32>) {
  %0 = stablehlo.log %arg0 : tensor<4xf32>
  return
}

func.func @log_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.log %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @log2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.log2 %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @log_plus_one(%arg0: tensor<3xf32>) {
  %0 = stablehlo.log_plus_one %arg0 : tensor<3xf32>
  return
}

func.func @log_plus_one_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.log_plus_one %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @logistic(%arg0: tensor<4xf32>) {
  %0 = stablehlo.logistic %arg0 : tensor<4xf32>
  return
}

func.func @logistic_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.logistic %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @map(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%arg2: tensor<f32>, %arg3: tensor<i32>):
    stablehlo.return %arg3 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

func.func @maximum(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %0 = stablehlo.maximum %arg0, %arg1 : tensor<i32>
  return
}

func.func @minimum(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %0 = stablehlo.minimum %arg0, %arg1 : tensor<i32>
  return
}

func.func @multiply(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %0 = stablehlo.multiply %arg0, %arg1 : tensor<i32>
  return
}

func.func @negate(%arg0: tensor<4xi8>) {
  %0 = stablehlo.negate %arg0 : tensor<4xi8>
  return
}

func.func @not(%arg0: tensor<i1>) {
  %0 = stablehlo.not %arg0 : tensor<i1>
  return
}

func.func @optimization_barrier(%arg0: tensor<f32>) {
  %0 = stablehlo.optimization_barrier %arg0 : tensor<f32>
  return
}

func.func @or(%arg0: tensor<3xui8>, %arg1: tensor<3xui8>) {
  %0 = stablehlo.or %arg0, %arg1 : tensor<3xui8>
  return
}

func.func @outfeed(%arg0: !stablehlo.token) {
  %0 = "stablehlo.outfeed"(%arg0) <{outfeed_config = "queue"}> : (!stablehlo.token) -> !stablehlo.token
  return
}

func.func @pad(%arg0: tensor<3xf32>, %arg1: tensor<f32>) {
  %0 = stablehlo.pad %arg0, %arg1, low = [2], high = [-1], interior = [1] : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

func.func @partition_id() {
  %0 = stablehlo.partition_id : tensor<ui32>
  return
}

func.func @popcnt(%arg0: tensor<3xi4>) {
  %0 = stablehlo.popcnt %arg0 : tensor<3xi4>
  return
}

func.func @power(%arg0: tensor<5xi32>, %arg1: tensor<5xi32>) {
  %0 = stablehlo.power %arg0, %arg1 : tensor<5xi32>
  return
}

func.func @real(%arg0: tensor<2xf16>) {
  %0 = stablehlo.real %arg0 : tensor<2xf16>
  return
}

func.func @real_dynamic_slice(%arg0: tensor<7xf32>, %arg1: tensor<1xi64>, %arg2: tensor<1xi64>, %arg3: tensor<1xi64>) {
  %0 = stablehlo.real_dynamic_slice %arg0, %arg1, %arg2, %arg3 : (tensor<7xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return
}

func.func @recv(%arg0: !stablehlo.token) {
  %0:2 = "stablehlo.recv"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 3>, is_host_transfer = true}> : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

func.func @recv_2(%arg0: !stablehlo.token) {
  %0:2 = "stablehlo.recv"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

func.func @reduce(%arg0: tensor<2x3xi32>, %arg1: tensor<i32>) {
  %0 = stablehlo.reduce(%arg0 init: %arg1) applies stablehlo.add across dimensions = [1] : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi32>
  return
}

func.func @reduce_precision(%arg0: tensor<f32>) {
  %0 = stablehlo.reduce_precision %arg0, format = e5m0 : tensor<f32>
  return
}

func.func @reduce_scatter(%arg0: tensor<4x3xf32>) {
  %0 = "stablehlo.reduce_scatter"(%arg0) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>, use_global_device_ids, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, scatter_dimension = 0 : i64}> ({
  ^bb0(%arg1: tensor<f32>, %arg2: tensor<f32>):
    %1 = stablehlo.add %arg1, %arg2 : tensor<f32>
    stablehlo.return %1 : tensor<f32>
  }) : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @reduce_window(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{base_dilations = array<i64>, padding = dense<> : tensor<0x2xi64>, window_dilations = array<i64>, window_dimensions = array<i64>, window_strides = array<i64>}> ({
  ^bb0(%arg2: tensor<i32>, %arg3: tensor<i32>):
    %c = stablehlo.constant dense<10> : tensor<i32>
    %1 = stablehlo.multiply %arg2, %c : tensor<i32>
    %2 = stablehlo.add %1, %arg3 : tensor<i32>
    stablehlo.return %2 : tensor<i32>
  }) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  return
}

func.func @remainder(%arg0: tensor<3xi64>, %arg1: tensor<3xi64>) {
  %0 = stablehlo.remainder %arg0, %arg1 : tensor<3xi64>
  return
}

func.func @replica_id() {
  %0 = stablehlo.replica_id : tensor<ui32>
  return
}

func.func @reshape(%arg0: tensor<ui32>) {
  %0 = stablehlo.reshape %arg0 : (tensor<ui32>) -> tensor<1xui32>
  return
}

func.func @reverse(%arg0: tensor<2xi32>) {
  %0 = stablehlo.reverse %arg0, dims = [0] : tensor<2xi32>
  return
}

func.func @rng(%arg0: tensor<i32>, %arg1: tensor<i32>, %arg2: tensor<1xi32>) {
  %0 = stablehlo.rng %arg0, %arg1, %arg2, distribution = UNIFORM : (tensor<i32>, tensor<i32>, tensor<1xi32>) -> tensor<2xi32>
  return
}

func.func @rng_bit_generator(%arg0: tensor<2xui64>) {
  %output_state, %output = stablehlo.rng_bit_generator %arg0, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<ui16>)
  return
}

func.func @round_nearest_afz(%arg0: tensor<5xf32>) {
  %0 = stablehlo.round_nearest_afz %arg0 : tensor<5xf32>
  return
}

func.func @round_nearest_even(%arg0: tensor<5xf32>) {
  %0 = stablehlo.round_nearest_even %arg0 : tensor<5xf32>
  return
}

func.func @rsqrt(%arg0: tensor<3xf32>) {
  %0 = stablehlo.rsqrt %arg0 : tensor<3xf32>
  return
}

func.func @rsqrt_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.rsqrt %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @scatter(%arg0: tensor<5x3xi32>, %arg1: tensor<2x1xi32>, %arg2: tensor<2x3xi32>) {
  %0 = "stablehlo.scatter"(%arg0, %arg1, %arg2) <{indices_are_sorted = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>, unique_indices = true}> ({
  ^bb0(%arg3: tensor<i32>, %arg4: tensor<i32>):
    stablehlo.return %arg4 : tensor<i32>
  }) : (tensor<5x3xi32>, tensor<2x1xi32>, tensor<2x3xi32>) -> tensor<5x3xi32>
  return
}

func.func @select(%arg0: tensor<i1>, %arg1: tensor<f32>, %arg2: tensor<f32>) {
  %0 = stablehlo.select %arg0, %arg1, %arg2 : tensor<i1>, tensor<f32>
  return
}

func.func @select_and_scatter(%arg0: tensor<?xi32>, %arg1: tensor<?xi32>, %arg2: tensor<i32>) {
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{padding = dense<[[3, 1]]> : tensor<1x2xi64>, window_dimensions = array<i64: 2>, window_strides = array<i64: 2>}> ({
  ^bb0(%arg3: tensor<i32>, %arg4: tensor<i32>):
    %1 = stablehlo.compare GE, %arg3, %arg4 : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  }, {
  ^bb0(%arg3: tensor<i32>, %arg4: tensor<i32>):
    %c = stablehlo.constant dense<10> : tensor<i32>
    %1 = stablehlo.multiply %arg3, %c : tensor<i32>
    %2 = stablehlo.add %1, %arg4 : tensor<i32>
    stablehlo.return %2 : tensor<i32>
  }) : (tensor<?xi32>, tensor<?xi32>, tensor<i32>) -> tensor<?xi32>
  return
}

func.func @send(%arg0: tensor<f32>, %arg1: !stablehlo.token) {
  %0 = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>, is_host_transfer = true}> : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

func.func @send_2(%arg0: tensor<f32>, %arg1: !stablehlo.token) {
  %0 = "stablehlo.send"(%arg0, %arg1) <{channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

func.func @set_dimension_size(%arg0: tensor<4x2xf32>, %arg1: tensor<i32>) {
  %0 = stablehlo.set_dimension_size %arg0, %arg1, dim = 0 : (tensor<4x2xf32>, tensor<i32>) -> tensor<3x2xf32>
  return
}

func.func @shift_left(%arg0: tensor<3xi4>, %arg1: tensor<3xi4>) {
  %0 = stablehlo.shift_left %arg0, %arg1 : tensor<3xi4>
  return
}

func.func @shift_right_arithmetic(%arg0: tensor<4xi8>, %arg1: tensor<4xi8>) {
  %0 = stablehlo.shift_right_arithmetic %arg0, %arg1 : tensor<4xi8>
  return
}

func.func @shift_right_logical(%arg0: tensor<3xi4>, %arg1: tensor<3xi4>) {
  %0 = stablehlo.shift_right_logical %arg0, %arg1 : tensor<3xi4>
  return
}

func.func @sign(%arg0: tensor<4xf32>) {
  %0 = stablehlo.sign %arg0 : tensor<4xf32>
  return
}

func.func @sine(%arg0: tensor<4xf32>) {
  %0 = stablehlo.sine %arg0 : tensor<4xf32>
  return
}

func.func @sine_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.sine %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @slice(%arg0: tensor<2xf32>) {
  %0 = stablehlo.slice %arg0 [0:1] : (tensor<2xf32>) -> tensor<1xf32>
  return
}

func.func @sort(%arg0: tensor<4xi32>, %arg1: tensor<4xf32>) {
  %0:2 = "stablehlo.sort"(%arg0, %arg1) <{dimension = 0 : i64, is_stable = true}> ({
  ^bb0(%arg2: tensor<i32>, %arg3: tensor<i32>, %arg4: tensor<f32>, %arg5: tensor<f32>):
    %1 = stablehlo.compare LT, %arg2, %arg3 : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %1 : tensor<i1>
  }) : (tensor<4xi32>, tensor<4xf32>) -> (tensor<4xi32>, tensor<4xf32>)
  return
}

func.func @sqrt(%arg0: tensor<2xf32>) {
  %0 = stablehlo.sqrt %arg0 : tensor<2xf32>
  return
}

func.func @sqrt_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.sqrt %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @subtract(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %0 = stablehlo.subtract %arg0, %arg1 : tensor<i32>
  return
}

func.func @tan(%arg0: tensor<2xf32>) {
  %0 = stablehlo.tan %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @tanh(%arg0: tensor<4xf32>) {
  %0 = stablehlo.tanh %arg0 : tensor<4xf32>
  return
}

func.func @tanh_2(%arg0: tensor<2xf32>) {
  %0 = stablehlo.tanh %arg0 {result_accuracy = #stablehlo.result_accuracy<ulps = 2, mode = #stablehlo.result_accuracy_mode<TOLERANCE>>} : tensor<2xf32>
  return
}

func.func @torch_index_select(%arg0: tensor<3x4xi32>, %arg1: tensor<i32>) {
  %0 = "stablehlo.torch_index_select"(%arg0, %arg1) <{batch_dims = 0 : i64, dim = -1 : i64}> : (tensor<3x4xi32>, tensor<i32>) -> tensor<3xi32>
  return
}

func.func @transpose(%arg0: tensor<3x3xf32>) {
  %0 = stablehlo.transpose %arg0, dims = [1, 0] : (tensor<3x3xf32>) -> tensor<3x3xf32>
  return
}

func.func @triangular_solve(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose ADJOINT>, unit_diagonal = false}> : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

func.func @tuple(%arg0: tensor<i1>) {
  %0 = stablehlo.tuple %arg0 : tuple<tensor<i1>>
  return
}

func.func @unary_einsum(%arg0: tensor<2x2xi32>) {
  %0 = stablehlo.unary_einsum %arg0, config = "ii->" : (tensor<2x2xi32>) -> tensor<i32>
  return
}

func.func @uniform_dequantize(%arg0: tensor<!quant.uniform<i16:f32, 2.500000e-01>>) {
  %0 = stablehlo.uniform_dequantize %arg0 : (tensor<!quant.uniform<i16:f32, 2.500000e-01>>) -> tensor<f32>
  return
}

func.func @uniform_quantize(%arg0: tensor<2xf32>) {
  %0 = stablehlo.uniform_quantize %arg0 : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 2.500000e-01>>
  return
}

func.func @while(%arg0: tensor<i1>) {
  %0 = stablehlo.while(%iterArg = %arg0) : tensor<i1>
  cond {
    stablehlo.return %iterArg : tensor<i1>
  } do {
    stablehlo.return %iterArg : tensor<i1>
  }
  return
}

func.func @xor(%arg0: tensor<3xi1>, %arg1: tensor<3xi1>) {
  %0 = stablehlo.xor %arg0, %arg1 : tensor<3xi1>
  return
}

func.func @arith_addi(%arg0: i32, %arg1: i32) {
  %0 = arith.addi %arg0, %arg1 overflow<nuw> : i32
  return
}

func.func @arith_addui_extended(%arg0: i32, %arg1: i32) {
  %sum, %overflow = arith.addui_extended %arg0, %arg1 : i32, i1
  return
}

func.func @arith_andi(%arg0: i32, %arg1: i32) {
  %0 = arith.andi %arg0, %arg1 : i32
  return
}

func.func @arith_ceildivsi(%arg0: i32, %arg1: i32) {
  %0 = arith.ceildivsi %arg0, %arg1 : i32
  return
}

func.func @arith_ceildivui(%arg0: i32, %arg1: i32) {
  %0 = arith.ceildivui %arg0, %arg1 : i32
  return
}

func.func @arith_cmpi(%arg0: i32, %arg1: i32) {
  %0 = arith.cmpi slt, %arg0, %arg1 : i32
  return
}

func.func @arith_constant() {
  %c1 = arith.constant 1 : index
  return
}

func.func @arith_divsi(%arg0: i32, %arg1: i32) {
  %0 = arith.divsi %arg0, %arg1 : i32
  return
}

func.func @arith_divui(%arg0: i32, %arg1: i32) {
  %0 = arith.divui %arg0, %arg1 exact : i32
  return
}

func.func @arith_extsi(%arg0: i32) {
  %0 = arith.extsi %arg0 : i32 to i64
  return
}

func.func @arith_extui(%arg0: i32) {
  %0 = arith.extui %arg0 nneg : i32 to i64
  return
}

func.func @arith_floordivsi(%arg0: i32, %arg1: i32) {
  %0 = arith.floordivsi %arg0, %arg1 : i32
  return
}

func.func @arith_index_cast(%arg0: i32) {
  %0 = arith.index_cast %arg0 : i32 to index
  return
}

func.func @arith_index_castui(%arg0: i32) {
  %0 = arith.index_castui %arg0 : i32 to index
  return
}

func.func @arith_maxsi(%arg0: i32, %arg1: i32) {
  %0 = arith.maxsi %arg0, %arg1 : i32
  return
}

func.func @arith_maxui(%arg0: i32, %arg1: i32) {
  %0 = arith.maxui %arg0, %arg1 : i32
  return
}

func.func @arith_minsi(%arg0: i32, %arg1: i32) {
  %0 = arith.minsi %arg0, %arg1 : i32
  return
}

func.func @arith_minui(%arg0: i32, %arg1: i32) {
  %0 = arith.minui %arg0, %arg1 : i32
  return
}

func.func @arith_muli(%arg0: i32, %arg1: i32) {
  %0 = arith.muli %arg0, %arg1 overflow<nuw> : i32
  return
}

func.func @arith_mulsi_extended(%arg0: i32, %arg1: i32) {
  %low, %high = arith.mulsi_extended %arg0, %arg1 : i32
  return
}

func.func @arith_mului_extended(%arg0: i32, %arg1: i32) {
  %low, %high = arith.mului_extended %arg0, %arg1 : i32
  return
}

func.func @arith_ori(%arg0: i32, %arg1: i32) {
  %0 = arith.ori %arg0, %arg1 : i32
  return
}

func.func @arith_remsi(%arg0: i32, %arg1: i32) {
  %0 = arith.remsi %arg0, %arg1 : i32
  return
}

func.func @arith_remui(%arg0: i32, %arg1: i32) {
  %0 = arith.remui %arg0, %arg1 : i32
  return
}

func.func @arith_select(%arg0: i1, %arg1: i32, %arg2: i32) {
  %0 = arith.select %arg0, %arg1, %arg2 : i32
  return
}

func.func @arith_shli(%arg0: i32, %arg1: i32) {
  %0 = arith.shli %arg0, %arg1 overflow<nsw> : i32
  return
}

func.func @arith_shrsi(%arg0: i32, %arg1: i32) {
  %0 = arith.shrsi %arg0, %arg1 : i32
  return
}

func.func @arith_shrui(%arg0: i32, %arg1: i32) {
  %0 = arith.shrui %arg0, %arg1 : i32
  return
}

func.func @arith_subi(%arg0: i32, %arg1: i32) {
  %0 = arith.subi %arg0, %arg1 overflow<nuw> : i32
  return
}

func.func @arith_subui_extended(%arg0: i32, %arg1: i32) {
  %diff, %borrow = arith.subui_extended %arg0, %arg1 : i32, i1
  return
}

func.func @arith_trunci(%arg0: i64) {
  %0 = arith.trunci %arg0 overflow<nuw> : i64 to i32
  return
}

func.func @arith_xori(%arg0: i32, %arg1: i32) {
  %0 = arith.xori %arg0, %arg1 : i32
  return
}

func.func @chlo__asin_acos_kernel(%arg0: tensor<2xcomplex<f32>>) {
  %0 = chlo._asin_acos_kernel %arg0 : tensor<2xcomplex<f32>> -> tensor<2xcomplex<f32>>
  return
}

func.func @chlo_acos(%arg0: tensor<f64>) {
  %0 = chlo.acos %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_acosh(%arg0: tensor<f64>) {
  %0 = chlo.acosh %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_asin(%arg0: tensor<f64>) {
  %0 = chlo.asin %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_asinh(%arg0: tensor<f64>) {
  %0 = chlo.asinh %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_atan(%arg0: tensor<f64>) {
  %0 = chlo.atan %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_atanh(%arg0: tensor<f64>) {
  %0 = chlo.atanh %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_bessel_i1e(%arg0: tensor<f64>) {
  %0 = chlo.bessel_i1e %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_broadcast_add(%arg0: tensor<2x1x2xi32>, %arg1: tensor<2x2xi32>) {
  %0 = chlo.broadcast_add %arg0, %arg1 {broadcast_dimensions = array<i64: 2, 0>} : (tensor<2x1x2xi32>, tensor<2x2xi32>) -> tensor<2x1x2xi32>
  return
}

func.func @chlo_broadcast_and(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) {
  %0 = chlo.broadcast_and %arg0, %arg1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

func.func @chlo_broadcast_atan2(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_atan2 %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_compare(%arg0: tensor<3xi32>, %arg1: tensor<i32>) {
  %0 = chlo.broadcast_compare %arg0, %arg1 {comparison_direction = #chlo<comparison_direction GE>} : (tensor<3xi32>, tensor<i32>) -> tensor<3xi1>
  return
}

func.func @chlo_broadcast_complex(%arg0: tensor<2x1xf32>, %arg1: tensor<0xf32>) {
  %0 = chlo.broadcast_complex %arg0, %arg1 : (tensor<2x1xf32>, tensor<0xf32>) -> tensor<2x0xcomplex<f32>>
  return
}

func.func @chlo_broadcast_divide(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_divide %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_maximum(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_maximum %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_minimum(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_minimum %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_multiply(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_multiply %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_next_after(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_next_after %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_or(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) {
  %0 = chlo.broadcast_or %arg0, %arg1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

func.func @chlo_broadcast_polygamma(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_polygamma %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_power(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_power %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_remainder(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_remainder %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_select(%arg0: tensor<3xi1>, %arg1: tensor<2x1xi32>, %arg2: tensor<i32>) {
  %0 = chlo.broadcast_select %arg0, %arg1, %arg2 : (tensor<3xi1>, tensor<2x1xi32>, tensor<i32>) -> tensor<2x3xi32>
  return
}

func.func @chlo_broadcast_shift_left(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_shift_left %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_shift_right_arithmetic(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_shift_right_arithmetic %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_shift_right_logical(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_shift_right_logical %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_broadcast_subtract(%arg0: tensor<2xf32>, %arg1: tensor<2x3xf32>) {
  %0 = chlo.broadcast_subtract %arg0, %arg1 {broadcast_dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

func.func @chlo_broadcast_xor(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) {
  %0 = chlo.broadcast_xor %arg0, %arg1 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

func.func @chlo_broadcast_zeta(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) {
  %0 = chlo.broadcast_zeta %arg0, %arg1 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

func.func @chlo_conj(%arg0: tensor<2xf32>) {
  %0 = chlo.conj %arg0 : tensor<2xf32> -> tensor<2xf32>
  return
}

func.func @chlo_constant_like(%arg0: tensor<*xf32>) {
  %0 = "chlo.constant_like"(%arg0) <{value = 5.000000e-01 : f32}> : (tensor<*xf32>) -> tensor<*xf32>
  return
}

func.func @chlo_cosh(%arg0: tensor<f64>) {
  %0 = chlo.cosh %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_digamma(%arg0: tensor<f64>) {
  %0 = chlo.digamma %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_erf(%arg0: tensor<f64>) {
  %0 = chlo.erf %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_erf_inv(%arg0: tensor<f64>) {
  %0 = chlo.erf_inv %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_erfc(%arg0: tensor<f64>) {
  %0 = chlo.erfc %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_is_inf(%arg0: tensor<3xf32>) {
  %0 = chlo.is_inf %arg0 : tensor<3xf32> -> tensor<3xi1>
  return
}

func.func @chlo_is_neg_inf(%arg0: tensor<3xf32>) {
  %0 = chlo.is_neg_inf %arg0 : tensor<3xf32> -> tensor<3xi1>
  return
}

func.func @chlo_is_pos_inf(%arg0: tensor<3xf32>) {
  %0 = chlo.is_pos_inf %arg0 : tensor<3xf32> -> tensor<3xi1>
  return
}

func.func @chlo_lgamma(%arg0: tensor<f64>) {
  %0 = chlo.lgamma %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_mulhi(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>) {
  %0 = chlo.mulhi %arg0, %arg1 : tensor<2xi8>, tensor<2xi8> -> tensor<2xi8>
  return
}

func.func @chlo_next_after(%arg0: tensor<3xf32>, %arg1: tensor<3xf32>) {
  %0 = chlo.next_after %arg0, %arg1 : tensor<3xf32>, tensor<3xf32> -> tensor<3xf32>
  return
}

func.func @chlo_polygamma(%arg0: tensor<f64>, %arg1: tensor<f64>) {
  %0 = chlo.polygamma %arg0, %arg1 : tensor<f64>, tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_ragged_dot(%arg0: tensor<9x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<3xi32>) {
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [1]>}> : (tensor<9x4xf32>, tensor<4x5xf32>, tensor<3xi32>) -> tensor<3x9x5xf32>
  return
}

func.func @chlo_scan(%arg0: tensor<i32>) {
  %0:2 = chlo.scan() inits (%arg0) dimension=0  attributes {scan_dim_size = 3 : i64} {
  ^bb0(%carry: tensor<i32>):
    %1 = stablehlo.add %carry, %carry : tensor<i32>
    stablehlo.return %carry, %1 : tensor<i32>, tensor<i32>
  } : (tensor<i32>) -> (tensor<3xi32>, tensor<i32>)
  return
}

func.func @chlo_scan_2(%arg0: tensor<?x?xi32>, %arg1: tensor<2xi32>) {
  %0:2 = chlo.scan(%arg0) inits (%arg1) dimension=1  attributes {is_reverse = true} {
  ^bb0(%input: tensor<2xi32>, %carry: tensor<2xi32>):
    %1 = stablehlo.add %input, %carry : tensor<2xi32>
    stablehlo.return %carry, %1 : tensor<2xi32>, tensor<2xi32>
  } : (tensor<?x?xi32>, tensor<2xi32>) -> (tensor<?x?xi32>, tensor<?xi32>)
  return
}

func.func @chlo_sinh(%arg0: tensor<f64>) {
  %0 = chlo.sinh %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_square(%arg0: tensor<*xf32>) {
  %0 = chlo.square %arg0 : tensor<*xf32> -> tensor<*xf32>
  return
}

func.func @chlo_tan(%arg0: tensor<f64>) {
  %0 = chlo.tan %arg0 : tensor<f64> -> tensor<f64>
  return
}

func.func @chlo_top_k(%arg0: tensor<5xf32>) {
  %values, %indices = chlo.top_k(%arg0, k = 4) : tensor<5xf32> -> (tensor<4xf32>, tensor<4xi32>)
  return
}

func.func @chlo_zeta(%arg0: tensor<f64>, %arg1: tensor<f64>) {
  %0 = chlo.zeta %arg0, %arg1 : tensor<f64>, tensor<f64> -> tensor<f64>
  return
}
