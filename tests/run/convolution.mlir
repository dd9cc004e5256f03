// Strides, padding and both dilations.
func.func @main() {
  %a = stablehlo.constant dense<[[[4, 3], [0, 3], [-4, 1], [-2, -2]]]> : tensor<1x4x2xi32>
  %b = stablehlo.constant dense<[[[2, 2], [3, -3]], [[3, 3], [-2, -4]]]> : tensor<2x2x2xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 2>,
      lhs_dilation = array<i64: 2>, rhs_dilation = array<i64: 3>, padding = dense<[[2, -1]]> : tensor<1x2xi64>}>
      : (tensor<1x4x2xi32>, tensor<2x2x2xi32>) -> tensor<1x3x2xi32>
  check.expect_eq_const %result, dense<[[[0, 0], [17, -1], [9, -9]]]> : tensor<1x3x2xi32>
  return
}

// -----

// Dimensions in any order, and a reversed kernel.
func.func @main() {
  %a = stablehlo.constant dense<[[[[2, 3, 0]], [[-3, -3, -1]]], [[[2, -2, -4]], [[2, 2, -3]]], [[[1, -1, 0]], [[-4, 1,
      -2]]]]> : tensor<3x2x1x3xi32>
  %b = stablehlo.constant dense<[[[[0, -1], [1, -4]], [[-1, 1], [2, -1]]], [[[-4, 2], [0, 1]], [[-3, -1], [3,
      3]]]]> : tensor<2x2x2x2xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[1, f, b, 0]x[o, 0, i, 1]->[f, 1, 0,
      b]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_reversal = array<i1: false, true>}>
      : (tensor<3x2x1x3xi32>, tensor<2x2x2x2xi32>) -> tensor<2x2x2x1xi32>
  check.expect_eq_const %result, dense<[[[[24], [10]], [[-15], [-10]]], [[[-7], [11]], [[16],
      [-9]]]]> : tensor<2x2x2x1xi32>
  return
}

// -----

// Feature groups.
func.func @main() {
  %a = stablehlo.constant dense<[[[-2, 1, -4, 3], [-2, -1, 4, 0], [3, -3, 2, 4]]]> : tensor<1x3x4xi32>
  %b = stablehlo.constant dense<[[[-4, -2, -3, -2], [-2, -4, 4, -2]], [[4, 2, -3, 2], [2, -3, -3,
      -1]]]> : tensor<2x2x4xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      feature_group_count = 2 : i64, batch_group_count = 1 : i64}>
      : (tensor<1x3x4xi32>, tensor<2x2x4xi32>) -> tensor<1x2x4xi32>
  check.expect_eq_const %result, dense<[[[-4, -1, 12, 10], [16, 23, -30, -8]]]> : tensor<1x2x4xi32>
  return
}

// -----

// Batch groups.
func.func @main() {
  %a = stablehlo.constant dense<[[[-4], [-1]], [[0], [1]], [[1], [0]], [[-3], [1]]]> : tensor<4x2x1xi32>
  %b = stablehlo.constant dense<[[[0, 3, 2, 2]], [[1, -1, -2, 0]]]> : tensor<2x1x4xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      feature_group_count = 1 : i64, batch_group_count = 2 : i64}>
      : (tensor<4x2x1xi32>, tensor<2x1x4xi32>) -> tensor<2x1x4xi32>
  check.expect_eq_const %result, dense<[[[-1, -11, 2, 2]], [[1, -1, -8, -6]]]> : tensor<2x1x4xi32>
  return
}

// -----

// No spatial dimensions.
func.func @main() {
  %a = stablehlo.constant dense<[[1, -1, -3], [-4, -4, -3]]> : tensor<2x3xi32>
  %b = stablehlo.constant dense<[[-1, -2], [-3, -2], [2, -2]]> : tensor<3x2xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, f]x[i, o]->[b, f]>,
      feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x3xi32>, tensor<3x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %result, dense<[[-4, 6], [10, 22]]> : tensor<2x2xi32>
  return
}

// -----

// Padding is multiplied.
func.func @main() {
  %a = stablehlo.constant dense<[[[1.0]]]> : tensor<1x1x1xf32>
  %b = stablehlo.constant dense<[[[0x7F800000]], [[1.0]]]> : tensor<2x1x1xf32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      feature_group_count = 1 : i64, batch_group_count = 1 : i64, padding = dense<[[1, 0]]> : tensor<1x2xi64>}>
      : (tensor<1x1x1xf32>, tensor<2x1x1xf32>) -> tensor<1x1x1xf32>
  check.expect_almost_eq_const %result, dense<[[[0x7FC00000]]]> : tensor<1x1x1xf32>
  return
}

// -----

// An empty input is all padding.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<1x0x1xi32>
  %b = stablehlo.constant dense<[[[4]]]> : tensor<1x1x1xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      feature_group_count = 1 : i64, batch_group_count = 1 : i64, padding = dense<[[1, 1]]> : tensor<1x2xi64>}>
      : (tensor<1x0x1xi32>, tensor<1x1x1xi32>) -> tensor<1x2x1xi32>
  check.expect_eq_const %result, dense<[[[0], [0]]]> : tensor<1x2x1xi32>
  return
}

// -----

// No features.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<1x2x0xi32>
  %b = stablehlo.constant dense<> : tensor<1x0x1xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<1x2x0xi32>, tensor<1x0x1xi32>) -> tensor<1x2x1xi32>
  check.expect_eq_const %result, dense<[[[0], [0]]]> : tensor<1x2x1xi32>
  return
}

// -----

// The largest strides and dilations.
func.func @main() {
  %a = stablehlo.constant dense<[[[2], [3], [4]]]> : tensor<1x3x1xi32>
  %b = stablehlo.constant dense<[[[10]]]> : tensor<1x1x1xi32>
  %result = "stablehlo.convolution"(%a, %b) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>,
      feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 9223372036854775807>,
      lhs_dilation = array<i64: 9223372036854775807>, padding = dense<[[-9223372036854775807,
      0]]> : tensor<1x2xi64>}> : (tensor<1x3x1xi32>, tensor<1x1x1xi32>) -> tensor<1x2x1xi32>
  check.expect_eq_const %result, dense<[[[30], [40]]]> : tensor<1x2x1xi32>
  return
}

// -----

// Dynamic shapes.
func.func @main() {
  %a = stablehlo.constant dense<[[[1], [-3], [4], [3]]]> : tensor<1x4x1xi32>
  %b = stablehlo.constant dense<[[[2]], [[-3]]]> : tensor<2x1x1xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<1x4x1xi32>) -> tensor<?x?x?xi32>
  %b_dynamic = stablehlo.convert %b : (tensor<2x1x1xi32>) -> tensor<?x?x?xi32>
  %result = "stablehlo.convolution"(%a_dynamic, %b_dynamic) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i,
      o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<?x?x?xi32>, tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
  %static0 = stablehlo.convert %result : (tensor<?x?x?xi32>) -> tensor<1x3x1xi32>
  check.expect_eq_const %static0, dense<[[[11], [-18], [-1]]]> : tensor<1x3x1xi32>
  return
}
