func.func @valid(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @counted_from_the_end(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = -2 : i64, batch_dims = -1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<2x4xi32>) {
  // expected-error @+1 {{torch_index_select.I1}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (!stablehlo.token, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @index_is_a_token(%a: tensor<2x5x3xf32>, %b: !stablehlo.token) {
  // expected-error @+1 {{torch_index_select.I2}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, !stablehlo.token) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @dim_is_a_string(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  // expected-error @+1 {{torch_index_select.I3}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = "text", batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @batch_dims_is_a_string(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  // expected-error @+1 {{torch_index_select.I4}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = "text"}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @float_index(%a: tensor<2x5x3xf32>, %b: tensor<2x4xf32>) {
  // expected-warning @+1 {{torch_index_select.integer_index}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xf32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  // expected-warning @+1 {{torch_index_select.dimensions}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 3 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @batch_after_dimension(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  // expected-warning @+1 {{torch_index_select.dimensions}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 0 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @other_batch_size(%a: tensor<2x5x3xf32>, %b: tensor<7x4xi32>) {
  // expected-warning @+1 {{torch_index_select.batch_sizes}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<7x4xi32>) -> tensor<2x4x3xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  // expected-warning @+1 {{torch_index_select.element_type}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x4x3xi32>
  return
}

// -----

func.func @other_shape(%a: tensor<2x5x3xf32>, %b: tensor<2x4xi32>) {
  // expected-warning @+1 {{torch_index_select.result_shape}}
  %0 = "stablehlo.torch_index_select"(%a, %b) <{dim = 1 : i64, batch_dims = 1 : i64}>
    : (tensor<2x5x3xf32>, tensor<2x4xi32>) -> tensor<2x5x3xf32>
  return
}
