func.func @valid(%a: tensor<7xf32>, %b: tensor<1xi64>, %c: tensor<1xi64>, %d: tensor<1xi64>) {
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<1xi64>, %c: tensor<1xi64>, %d: tensor<1xi64>) {
  // expected-error @+1 {{real_dynamic_slice.I1}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (!stablehlo.token, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @start_is_a_token(%a: tensor<7xf32>, %b: !stablehlo.token, %c: tensor<1xi64>, %d: tensor<1xi64>) {
  // expected-error @+1 {{real_dynamic_slice.I2}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, !stablehlo.token, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @limit_is_a_token(%a: tensor<7xf32>, %b: tensor<1xi64>, %c: !stablehlo.token, %d: tensor<1xi64>) {
  // expected-error @+1 {{real_dynamic_slice.I3}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, tensor<1xi64>, !stablehlo.token, tensor<1xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @strides_is_a_token(%a: tensor<7xf32>, %b: tensor<1xi64>, %c: tensor<1xi64>, %d: !stablehlo.token) {
  // expected-error @+1 {{real_dynamic_slice.I4}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, tensor<1xi64>, tensor<1xi64>, !stablehlo.token) -> tensor<?xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<7xf32>, %b: tensor<1xi64>, %c: tensor<1xi64>, %d: tensor<1xi64>) {
  // expected-error @+1 {{real_dynamic_slice.element_type}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xi32>
  return
}

// -----

func.func @mixed_index_types(%a: tensor<7xf32>, %b: tensor<1xi64>, %c: tensor<1xi64>, %d: tensor<1xindex>) {
  // expected-error @+1 {{real_dynamic_slice.index_types}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xindex>) -> tensor<?xf32>
  return
}

// -----

func.func @too_many_indices(%a: tensor<7xf32>, %b: tensor<2xi64>, %c: tensor<2xi64>, %d: tensor<2xi64>) {
  // expected-error @+1 {{real_dynamic_slice.index_count}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @other_rank(%a: tensor<7xf32>, %b: tensor<1xi64>, %c: tensor<1xi64>, %d: tensor<1xi64>) {
  // expected-warning @+1 {{real_dynamic_slice.result_shape}}
  %0 = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<7xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?x?xf32>
  return
}
