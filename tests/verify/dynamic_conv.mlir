func.func @valid(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @dynamic_sizes(%arg0: tensor<?x?x6xf32>, %arg1: tensor<3x?x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<?x?x6xf32>, tensor<3x?x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @wide_result(%arg0: tensor<2x8x6xi8>, %arg1: tensor<3x6x4xi8>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xi8>, tensor<3x6x4xi8>, tensor<1x2xi32>) -> tensor<2x6x4xi32>
  return
}

// -----

func.func @largest_stride(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 9223372036854775807>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x1x4xf32>
  return
}

// -----

func.func @lhs_kind(%arg0: !stablehlo.token, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I1}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (!stablehlo.token, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @rhs_kind(%arg0: tensor<2x8x6xf32>, %arg1: !stablehlo.token) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I2}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, !stablehlo.token, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @strides_kind(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I4}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = "text"}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @lhs_dilation_kind(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I5}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, lhs_dilation = "text"}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @rhs_dilation_kind(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I6}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, rhs_dilation = "text"}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @reversal_kind(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I7}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_reversal = array<i64: 1>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @no_dimensions(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I8}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @no_feature_groups(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I17}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @no_batch_groups(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I18}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @precision_kind(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.I19}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, precision_config = "text"}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @ranks(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C1}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @stride_count(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C2}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 1, 1>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @zero_stride(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C3}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 0>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @lhs_dilation_count(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C5}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, lhs_dilation = array<i64: 1, 1>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @zero_lhs_dilation(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C6}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, lhs_dilation = array<i64: 0>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @rhs_dilation_count(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C7}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, rhs_dilation = array<i64: 1, 1>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @negative_rhs_dilation(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C8}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, rhs_dilation = array<i64: -1>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @reversal_count(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C9}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_reversal = array<i1: true, false>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @uneven_batch(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C10}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 4 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @uneven_features(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C11}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 4 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @too_few_spatial(%arg0: tensor<2x8x6x1xf32>, %arg1: tensor<3x6x4x1xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C12}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6x1xf32>, tensor<3x6x4x1xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @input_twice(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C13}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 0, input_spatial_dimensions = [1], kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2, kernel_spatial_dimensions = [0], output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @kernel_features(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x5x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C14}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x5x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @uneven_batch_groups(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x3xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C15}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 2 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x3xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @uneven_feature_groups(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x2x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C16}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 3 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x2x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @kernel_spatial_count(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C17}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1], kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2, kernel_spatial_dimensions = [0, 0], output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @kernel_range(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C18}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1], kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 3, kernel_spatial_dimensions = [0], output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @output_spatial_count(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C19}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1], kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2, kernel_spatial_dimensions = [0], output_batch_dimension = 0, output_feature_dimension = 2, output_spatial_dimensions = [1, 3]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @output_range(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C20}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1], kernel_input_feature_dimension = 1, kernel_output_feature_dimension = 2, kernel_spatial_dimensions = [0], output_batch_dimension = -1, output_feature_dimension = 2, output_spatial_dimensions = [1]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @zero_feature_groups(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C21}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 0 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @zero_batch_groups(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C22}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 0 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @both_groups(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x3x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C23}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 2 : i64, batch_group_count = 2 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x3x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @three_precisions(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C24}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGH>, #stablehlo<precision HIGH>]}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @result_shape(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-warning @+1 {{dynamic_conv.C25}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x8x4xf32>
  return
}

// -----

func.func @result_rank(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-warning @+1 {{dynamic_conv.C26}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6xf32>
  return
}

// -----

func.func @operand_types(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf16>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C27}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf16>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @narrow_result(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-warning @+1 {{dynamic_conv.C27}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xi8>
  return
}

// -----

func.func @empty_kernel(%arg0: tensor<2x8x6xf32>, %arg1: tensor<0x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.kernel_size}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<0x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @quantized(%arg0: tensor<2x8x6x!quant.uniform<i8:f32, 0.5>>, %arg1: tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6x!quant.uniform<i8:f32, 0.5>>, tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>, tensor<1x2xi32>) -> tensor<2x6x4x!quant.uniform<i32:f32, 0.25>>
  return
}

// -----

func.func @hybrid(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @only_lhs_quantized(%arg0: tensor<2x8x6x!quant.uniform<i8:f32, 0.5>>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C28}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6x!quant.uniform<i8:f32, 0.5>>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @storage_differs(%arg0: tensor<2x8x6x!quant.uniform<i16:f32, 0.5>>, %arg1: tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C31}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6x!quant.uniform<i16:f32, 0.5>>, tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>, tensor<1x2xi32>) -> tensor<2x6x4x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @expressed_differs(%arg0: tensor<2x8x6x!quant.uniform<i8:f32, 0.5>>, %arg1: tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C32}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6x!quant.uniform<i8:f32, 0.5>>, tensor<3x6x4x!quant.uniform<i8:f32, 0.5>>, tensor<1x2xi32>) -> tensor<2x6x4x!quant.uniform<i8:f64, 0.5>>
  return
}

// -----

func.func @hybrid_types_differ(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4x!quant.uniform<i8:f16, 0.5>>) {
  %arg2 = stablehlo.constant dense<0> : tensor<1x2xi32>
  // expected-error @+1 {{dynamic_conv.C34}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4x!quant.uniform<i8:f16, 0.5>>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @padding_kind(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<2xi32>
  // expected-error @+1 {{dynamic_conv.I3}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @padding_shape(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>) {
  %arg2 = stablehlo.constant dense<0> : tensor<2x2xi32>
  // expected-error @+1 {{dynamic_conv.C4}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<2x2xi32>) -> tensor<2x6x4xf32>
  return
}

// -----

func.func @unknown_padding(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>, %arg2: tensor<1x2xi32>) {
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x9x4xf32>
  return
}

// -----

func.func @unchecked_stride(%arg0: tensor<2x8x6xf32>, %arg1: tensor<3x6x4xf32>, %arg2: tensor<1x2xi32>) {
  // expected-warning @+1 {{dynamic_conv.C3}}
  %0 = "stablehlo.dynamic_conv"(%arg0, %arg1, %arg2) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64, window_strides = array<i64: 0>}>
      : (tensor<2x8x6xf32>, tensor<3x6x4xf32>, tensor<1x2xi32>) -> tensor<2x6x4xf32>
  return
}
