// Zero points and scales on both sides, with blocks of different sizes.
func.func @main() {
  %lhs = stablehlo.constant dense<[[3, 4, 5, 6]]> : tensor<1x4xi8>
  %rhs = stablehlo.constant dense<[[1], [2], [3], [4]]> : tensor<4x1xi8>
  %a = stablehlo.constant dense<[[0.5, 2.0]]> : tensor<1x2xf32>
  %b = stablehlo.constant dense<[[1, -1]]> : tensor<1x2xi8>
  %c = stablehlo.constant dense<[[4.0]]> : tensor<1x1xf8E8M0FNU>
  %result = stablehlo.dot_general %lhs, %rhs, [%a, %b, %c], contracting_dims = [1] x [0] {
      block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, zero_idx = 3>, rhs = <scale_idx = 4>>}
      : (tensor<1x4xi8>, tensor<4x1xi8>, tensor<1x2xf32>, tensor<1x2xi8>, tensor<1x1xf8E8M0FNU>) -> tensor<1x1xf32>
  check.expect_eq_const %result, dense<[[384.0]]> : tensor<1x1xf32>
  return
}

// -----

// Each digit of the result is the scale of one element: the chunks of two blocks interleave.
func.func @main() {
  %lhs = stablehlo.constant dense<1.0> : tensor<1x16xf64>
  %rhs = stablehlo.constant dense<[[1.0], [10.0], [100.0], [1000.0], [10000.0], [100000.0], [1000000.0], [10000000.0], [100000000.0], [1000000000.0], [10000000000.0], [100000000000.0], [1000000000000.0], [10000000000000.0], [100000000000000.0], [1000000000000000.0]]> : tensor<16x1xf64>
  %a = stablehlo.constant dense<[[1.0, 2.0, 3.0, 4.0]]> : tensor<1x4xf32>
  %result = stablehlo.dot_general %lhs, %rhs, [%a], contracting_dims = [1] x [0] {
      block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, strides = [0, 4], steps = [0, 2]>>}
      : (tensor<1x16xf64>, tensor<16x1xf64>, tensor<1x4xf32>) -> tensor<1x1xf64>
  check.expect_eq_const %result, dense<[[4433443322112211.0]]> : tensor<1x1xf64>
  return
}

// -----

// The last block is partial, and the scale past it is not used.
func.func @main() {
  %lhs = stablehlo.constant dense<1.0> : tensor<1x5xf64>
  %rhs = stablehlo.constant dense<[[1.0], [10.0], [100.0], [1000.0], [10000.0]]> : tensor<5x1xf64>
  %a = stablehlo.constant dense<[[1.0, 2.0, 9.0]]> : tensor<1x3xf32>
  %result = stablehlo.dot_general %lhs, %rhs, [%a], contracting_dims = [1] x [0] {
      block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2, block_sizes = [1, 3]>>}
      : (tensor<1x5xf64>, tensor<5x1xf64>, tensor<1x3xf32>) -> tensor<1x1xf64>
  check.expect_eq_const %result, dense<[[22111.0]]> : tensor<1x1xf64>
  return
}

// -----

// Two groups interleave. The elements that are dropped stay zero, whatever the zero point.
func.func @main() {
  %lhs = stablehlo.constant dense<[[8.0, 10.0]]> : tensor<1x2xf64>
  %rhs = stablehlo.constant dense<[[1.0], [10.0], [100.0], [1000.0], [10000.0], [100000.0], [1000000.0], [10000000.0]]> : tensor<8x1xf64>
  %a = stablehlo.constant dense<[[0, 2]]> : tensor<1x2xui2>
  %b = stablehlo.constant dense<1.0> : tensor<1x1xf32>
  %c = stablehlo.constant dense<1.0> : tensor<1x1xf32>
  %result = stablehlo.dot_general %lhs, %rhs, [%a, %b, %c], contracting_dims = [1] x [0] {
      sparsity_config = #stablehlo.sparsity_config<lhs = <num_non_zero = 1, block_size = 4, dimension = 1, stride = 2, idx = 2>>,
      block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 3, zero_idx = 4>>}
      : (tensor<1x2xf64>, tensor<8x1xf64>, tensor<1x2xui2>, tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf64>
  check.expect_eq_const %result, dense<[[900007.0]]> : tensor<1x1xf64>
  return
}

// -----

// A sparse `rhs` of integers. An element whose slot is outside its group is dropped.
func.func @main() {
  %lhs = stablehlo.constant dense<[[1, 10, 100, 1000]]> : tensor<1x4xi32>
  %rhs = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %a = stablehlo.constant dense<[[1, 0], [0, 2]]> : tensor<2x2xi32>
  %result = stablehlo.dot_general %lhs, %rhs, [%a], contracting_dims = [1] x [0] {
      sparsity_config = #stablehlo.sparsity_config<rhs = <num_non_zero = 1, block_size = 2, dimension = 0, stride = 1, idx = 2>>}
      : (tensor<1x4xi32>, tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<1x2xi32>
  check.expect_eq_const %result, dense<[[310, 2]]> : tensor<1x2xi32>
  return
}

// -----

// The precision type is that of the stored elements, not of the scaled ones.
func.func @main() {
  %lhs = stablehlo.constant dense<3.0> : tensor<1x2xf8E4M3FN>
  %rhs = stablehlo.constant dense<1.0> : tensor<2x1xf8E4M3FN>
  %a = stablehlo.constant dense<1024.0> : tensor<1x1xf8E8M0FNU>
  %result = stablehlo.dot_general %lhs, %rhs, [%a], contracting_dims = [1] x [0],
      algorithm = <lhs_precision_type = f8E4M3FN, rhs_precision_type = f8E4M3FN, accumulation_type = f32,
      lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 1,
      allow_imprecise_accumulation = false> {
      block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>>}
      : (tensor<1x2xf8E4M3FN>, tensor<2x1xf8E4M3FN>, tensor<1x1xf8E8M0FNU>) -> tensor<1x1xf32>
  check.expect_eq_const %result, dense<[[6144.0]]> : tensor<1x1xf32>
  return
}

// -----

// Large enough for the kernels of the fast engine.
func.func @main() {
  %lhs = stablehlo.constant dense<3.0> : tensor<2x64xbf16>
  %rhs = stablehlo.constant dense<0.5> : tensor<16x2xbf16>
  %a = stablehlo.constant dense<[[1.0, 2.0], [4.0, 8.0]]> : tensor<2x2xf8E8M0FNU>
  %b = stablehlo.constant dense<3> : tensor<16x2xi8>
  %result = stablehlo.dot_general %lhs, %rhs, [%a, %b], contracting_dims = [1] x [0] {
      block_scaling_config = #stablehlo.block_scaling_config<lhs = <scale_idx = 2>>,
      sparsity_config = #stablehlo.sparsity_config<rhs = <num_non_zero = 1, block_size = 4, dimension = 0, stride = 1, idx = 3>>}
      : (tensor<2x64xbf16>, tensor<16x2xbf16>, tensor<2x2xf8E8M0FNU>, tensor<16x2xi8>) -> tensor<2x2xf32>
  check.expect_eq_const %result, dense<[[36.0, 36.0], [144.0, 144.0]]> : tensor<2x2xf32>
  return
}
