func.func @valid(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @promoting(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f64>, %new0: tensor<f64>):
    stablehlo.return %new0 : tensor<f64>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf64>
  return
}

// -----

func.func @index_elements(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xindex>, %c: tensor<2x3x9x2x3xf32>) {
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xindex>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @input_is_a_token(%a: !stablehlo.token, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.I1}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (!stablehlo.token, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @update_is_a_token(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: !stablehlo.token) {
  // expected-error @+1 {{scatter.I3}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, !stablehlo.token) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @scatter_dimension_numbers_is_a_string(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.I4}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{scatter_dimension_numbers = "text"}> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @indices_are_sorted_is_a_string(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.I10}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>,
    indices_are_sorted = "text"
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @unique_indices_is_a_string(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.I11}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>,
    unique_indices = "text"
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @float_indices(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xf32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.I2}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xf32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @mixed_input_shapes(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x4x5x6x8xf32>, %c: tensor<2x3x9x2xi32>, %d: tensor<2x3x9x2x3xf32>, %e: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C1}}
  %0:2 = "stablehlo.scatter"(%a, %b, %c, %d, %e) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %old1: tensor<f32>, %new0: tensor<f32>, %new1: tensor<f32>):
    stablehlo.return %new0, %new1 : tensor<f32>, tensor<f32>
  })
    : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x4x5x6x8xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>, tensor<2x3x9x2x3xf32>) -> (tensor<2x3x4x5x6x7xf32>, tensor<2x3x4x5x6x8xf32>)
  return
}

// -----

func.func @dimension_unaccounted_for(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C2}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @mixed_update_shapes(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x4x5x6x7xf32>, %c: tensor<2x3x9x2xi32>, %d: tensor<2x3x9x2x3xf32>, %e: tensor<2x3x9x2x2xf32>) {
  // expected-error @+1 {{scatter.C3}}
  %0:2 = "stablehlo.scatter"(%a, %b, %c, %d, %e) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %old1: tensor<f32>, %new0: tensor<f32>, %new1: tensor<f32>):
    stablehlo.return %new0, %new1 : tensor<f32>, tensor<f32>
  })
    : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>, tensor<2x3x9x2x2xf32>) -> (tensor<2x3x4x5x6x7xf32>, tensor<2x3x4x5x6x7xf32>)
  return
}

// -----

func.func @window_too_large(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x8xf32>) {
  // expected-error @+1 {{scatter.C4}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x8xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @other_number_of_windows(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x8x2x3xf32>) {
  // expected-error @+1 {{scatter.C4}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x8x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @other_update_rank(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3x1xf32>) {
  // expected-error @+1 {{scatter.C4}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3x1xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @no_inputs(%a: tensor<2x3x9x2xi32>) {
  // expected-error @+1 {{scatter.C5}}
  "stablehlo.scatter"(%a) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x9x2xi32>) -> ()
  return
}

// -----

func.func @operand_left_over(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>, %d: tensor<2x3x9x2x3xf32>) {
  // expected-warning @+1 {{scatter.C5}}
  %0 = "stablehlo.scatter"(%a, %b, %c, %d) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  })
    : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @integer_updates(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xi32>) {
  // expected-error @+1 {{scatter.C6}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xi32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @narrower_updates(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf16>) {
  // expected-warning @+1 {{scatter.C6}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf16>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @unsorted_window(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C7}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [4, 3], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @window_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C8}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 5], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @inserted_and_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C9}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [1, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @unsorted_inserted(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C10}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [3, 2], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @inserted_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C11}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 6], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @unsorted_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C12}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [1, 0], scatter_indices_batching_dims = [1, 0], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @batching_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C13}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 6], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @repeated_index_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C14}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 0], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @index_batching_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C15}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 4], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @vector_dimension_is_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C16}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [3, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @unpaired_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C17}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @other_batch_size(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C18}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 2], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @short_map(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C19}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @mapped_and_batching(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C20}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [1, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @map_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C21}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 6], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @vector_dimension_out_of_range(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C22}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 5>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf32>
  return
}

// -----

func.func @integer_body(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C23}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<i32>, %new0: tensor<i32>):
    stablehlo.return %new0 : tensor<i32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xi32>
  return
}

// -----

func.func @narrower_body(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-warning @+1 {{scatter.C23}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f16>, %new0: tensor<f16>):
    stablehlo.return %new0 : tensor<f16>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf16>
  return
}

// -----

func.func @other_shape(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C24}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x8xf32>
  return
}

// -----

func.func @too_many_results(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C24}}
  %0:2 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  })
    : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> (tensor<2x3x4x5x6x7xf32>, tensor<2x3x4x5x6x7xf32>)
  return
}

// -----

func.func @other_element_type(%a: tensor<2x3x4x5x6x7xf32>, %b: tensor<2x3x9x2xi32>, %c: tensor<2x3x9x2x3xf32>) {
  // expected-error @+1 {{scatter.C25}}
  %0 = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [3, 4], inserted_window_dims = [2, 3], input_batching_dims = [0, 1], scatter_indices_batching_dims = [0, 1], scatter_dims_to_operand_dims = [2, 4], index_vector_dim = 3>
  }> ({
  ^bb0(%old0: tensor<f32>, %new0: tensor<f32>):
    stablehlo.return %new0 : tensor<f32>
  }) : (tensor<2x3x4x5x6x7xf32>, tensor<2x3x9x2xi32>, tensor<2x3x9x2x3xf32>) -> tensor<2x3x4x5x6x7xf64>
  return
}
