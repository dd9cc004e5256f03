func.func @valid(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @bounded_batch(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x?x2xi32, #stablehlo.bounds<?, ?, 9, ?>>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }>
    : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x?x2xi32, #stablehlo.bounds<?, ?, 9, ?>>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.I1}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (!stablehlo.token, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @float_indices(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xf32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.I2}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xf32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @unknown_sizes(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<6xi64>) {
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @index_sizes(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<6xindex>) {
  // expected-error @+1 {{dynamic_gather.I3}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xindex>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @dimension_numbers_is_a_string(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.I4}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{dimension_numbers = "text"}>
    : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @indices_are_sorted_is_a_string(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.I8}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>,
    indices_are_sorted = "text"
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @other_scale(%a: tensor<2x3x4x5x6x7x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-warning @+1 {{dynamic_gather.C14}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }>
    : (tensor<2x3x4x5x6x7x!quant.uniform<i8:f32, 0.5>>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3x!quant.uniform<i8:f32, 0.25>>
  return
}

// -----

func.func @dimension_unaccounted_for(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C1}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @vector_dimension_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C2}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 5>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @short_map(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C3}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @unsorted_offsets(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C4}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [4, 3], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @repeated_offset(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C4}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 3], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @offset_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C5}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 5], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @collapsed_and_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C6}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [1, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @unsorted_collapsed(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C6}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [3, 2], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @collapsed_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C7}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 6], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @thick_collapsed(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 2, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C8}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @unsorted_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [1, 0], start_indices_batching_dims = [1, 0], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @batching_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 6], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @thick_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[2, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @repeated_index_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 0], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @index_batching_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 4], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @vector_dimension_is_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [3, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @unpaired_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @other_batch_size(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.batching}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 2], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @mapped_and_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C9}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [1, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @map_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C10}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 6], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @too_few_sizes(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1]> : tensor<3xi64>
  // expected-error @+1 {{dynamic_gather.C11}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<3xi64>) -> tensor<2x3x9x2x3xf32>
  return
}

// -----

func.func @too_large(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 8]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C12}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x8xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C13}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x3x2xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>) {
  %c = stablehlo.constant dense<[1, 1, 1, 1, 2, 3]> : tensor<6xi64>
  // expected-error @+1 {{dynamic_gather.C14}}
  %0 = "stablehlo.dynamic_gather"(%a, %b, %c) <{
    dimension_numbers = #stablehlo.gather<offset_dims = [3, 4], collapsed_slice_dims = [2, 3], operand_batching_dims = [0, 1], start_indices_batching_dims = [0, 1], start_index_map = [2, 4], index_vector_dim = 3>
  }> : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<6xi64>) -> tensor<2x3x9x2x3xi32>
  return
}
