func.func @padded_scales(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x5xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, block_sizes = [1, 3]>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x5xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scaled_and_sparse(%arg0: tensor<2x2xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xi8>, %arg3: tensor<2x1xf32>) {
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2, %arg3], contracting_dims = [1] x [0] {sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 4, dimension = 1, stride = 1, idx = 2>>, block_scaling_config = #stablehlo.block_scaling_config<lhs = #stablehlo.tensor_block_scaling_config<scale_idx = 3>>} : (tensor<2x2xf32>, tensor<8x3xf32>, tensor<2x2xi8>, tensor<2x1xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @operand_without_a_part(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.ext_operands}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @operand_named_twice(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.ext_operands}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, zero_idx = 2>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scales_are_rhs(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.ext_operands}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 1>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scales_kind(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: !stablehlo.token) {
  // expected-error @+1 {{dot_general.ext_operands}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>>} : (tensor<2x8xf32>, tensor<8x3xf32>, !stablehlo.token) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_side(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>) {
  // expected-error @+1 {{dot_general.block_scaling}}
  %0 = stablehlo.dot_general %arg0, %arg1, [], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<>} : (tensor<2x8xf32>, tensor<8x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @strides_without_steps(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.block_scaling}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, strides = [0, 4]>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @block_size_count(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.block_scaling}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, block_sizes = [4]>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @block_size_zero(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.block_scaling}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, block_sizes = [0, 4]>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scale_rank(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2xf32>) {
  // expected-error @+1 {{dot_general.scale_shape}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scales_do_not_divide(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x3xf32>) {
  // expected-error @+1 {{dot_general.scale_shape}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scales_do_not_cover(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.scale_shape}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, block_sizes = [1, 3]>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @zero_points(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>, %arg3: tensor<2x?xf32>) {
  // expected-error @+1 {{dot_general.zero_point_shape}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2, %arg3], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, zero_idx = 3>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>, tensor<2x?xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @step_does_not_divide(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.strided_blocks}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, strides = [0, 6], steps = [0, 3]>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @partial_superblock(%arg0: tensor<2x8xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xf32>) {
  // expected-error @+1 {{dot_general.strided_blocks}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, strides = [0, 6], steps = [0, 2]>>} : (tensor<2x8xf32>, tensor<8x3xf32>, tensor<2x2xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @two_of_four(%arg0: tensor<2x2xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xi8>) {
  // expected-error @+1 {{dot_general.sparsity}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 2, block_size = 4, dimension = 1, stride = 1, idx = 2>>} : (tensor<2x2xf32>, tensor<8x3xf32>, tensor<2x2xi8>) -> tensor<2x3xf32>
  return
}

// -----

func.func @sparse_free_dimension(%arg0: tensor<2x2xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xi8>) {
  // expected-error @+1 {{dot_general.sparsity}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 4, dimension = 0, stride = 1, idx = 2>>} : (tensor<2x2xf32>, tensor<8x3xf32>, tensor<2x2xi8>) -> tensor<2x3xf32>
  return
}

// -----

func.func @partial_interleaving(%arg0: tensor<2x2xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xi8>) {
  // expected-error @+1 {{dot_general.sparse_shape}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 4, dimension = 1, stride = 3, idx = 2>>} : (tensor<2x2xf32>, tensor<8x3xf32>, tensor<2x2xi8>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dense_size(%arg0: tensor<2x2xf32>, %arg1: tensor<8x3xf32>, %arg2: tensor<2x2xi8>) {
  // expected-error @+1 {{dot_general.C10}}
  %0 = stablehlo.dot_general %arg0, %arg1, [%arg2], contracting_dims = [1] x [0] {sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 2, dimension = 1, stride = 1, idx = 2>>} : (tensor<2x2xf32>, tensor<8x3xf32>, tensor<2x2xi8>) -> tensor<2x3xf32>
  return
}
