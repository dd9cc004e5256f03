func.func @unary(%x: tensor<?xf32>) {
  %0 = "chlo.erf"(%x) : (tensor<?xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @unranked(%x: tensor<*xf32>) {
  %0 = "chlo.acos"(%x) : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @binary_half_ranked(%a: tensor<*xf32>, %b: tensor<2xf32>) {
  %0 = "chlo.zeta"(%a, %b) : (tensor<*xf32>, tensor<2xf32>) -> tensor<*xf32>
  return
}

// -----

func.func @like_numpy(%a: tensor<2x1x4xf32>, %b: tensor<3x1xf32>) {
  %0 = "chlo.broadcast_add"(%a, %b) : (tensor<2x1x4xf32>, tensor<3x1xf32>) -> tensor<2x3x4xf32>
  return
}

// -----

func.func @dynamic(%a: tensor<?x1xf32>, %b: tensor<1x?xf32>) {
  %0 = "chlo.broadcast_multiply"(%a, %b) : (tensor<?x1xf32>, tensor<1x?xf32>) -> tensor<5x7xf32>
  return
}

// -----

func.func @placed(%a: tensor<2xf32>, %b: tensor<2x3xf32>) {
  %0 = "chlo.broadcast_subtract"(%a, %b) {broadcast_dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_scale(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x!quant.uniform<i8:f32, 2.0>>) {
  %0 = "chlo.broadcast_add"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 2.0>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @select(%a: tensor<3x1xi1>, %b: tensor<2xf32>, %c: tensor<f32>) {
  %0 = "chlo.broadcast_select"(%a, %b, %c) : (tensor<3x1xi1>, tensor<2xf32>, tensor<f32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @like(%x: tensor<2xi64>) {
  %0 = "chlo.constant_like"(%x) {value = 1.5 : f32} : (tensor<2xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @complex_erf(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{chlo.operand_type}}
  %0 = "chlo.erf"(%x) : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  return
}

// -----

func.func @float_mulhi(%a: tensor<2xi32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{chlo.operand_type}}
  %0 = "chlo.mulhi"(%a, %b) : (tensor<2xi32>, tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @dimensions_as_list(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{chlo.attribute_kind}}
  %0 = "chlo.broadcast_add"(%a, %b) {broadcast_dimensions = [0]} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @enum_of_stablehlo(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{chlo.attribute_kind}}
  %0 = "chlo.broadcast_compare"(%a, %b) {comparison_direction = #stablehlo<comparison_direction LT>} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return
}

// -----

func.func @other_shape(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{chlo.same_shape}}
  %0 = "chlo.next_after"(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @half_ranked(%x: tensor<*xf32>) {
  // expected-error @+1 {{chlo.same_shape}}
  %0 = "chlo.acos"(%x) : (tensor<*xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @mixed(%a: tensor<2xf32>, %b: tensor<2xf16>) {
  // expected-error @+1 {{chlo.same_element_type}}
  %0 = "chlo.broadcast_add"(%a, %b) : (tensor<2xf32>, tensor<2xf16>) -> tensor<2xf32>
  return
}

// -----

func.func @scales(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x!quant.uniform<i8:f32, 2.0>>) {
  // expected-error @+1 {{chlo.same_element_type}}
  %0 = "chlo.broadcast_multiply"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 2.0>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @wider(%x: tensor<2xf32>) {
  // expected-error @+1 {{chlo.result_element_type}}
  %0 = "chlo.erf"(%x) : (tensor<2xf32>) -> tensor<2xf64>
  return
}

// -----

func.func @wider_complex(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{chlo.result_element_type}}
  %0 = "chlo.broadcast_complex"(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xcomplex<f64>>
  return
}

// -----

func.func @select_result(%a: tensor<2xi1>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-warning @+1 {{chlo.result_element_type}}
  %0 = "chlo.broadcast_select"(%a, %b, %c) : (tensor<2xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @fill_type(%x: tensor<2xf32>) {
  // expected-error @+1 {{chlo.value_type}}
  %0 = "chlo.constant_like"(%x) {value = 1.5 : f32} : (tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @constant_type() {
  // expected-error @+1 {{chlo.value_type}}
  %0 = "chlo.constant"() {value = dense<1> : tensor<2xi32>} : () -> tensor<3xi32>
  return
}

// -----

func.func @result_shape(%a: tensor<?xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{chlo.broadcast_shape}}
  %0 = "chlo.broadcast_add"(%a, %b) : (tensor<?xf32>, tensor<3xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @result_over_bound(%a: tensor<?xf32, #stablehlo.bounds<4>>, %b: tensor<f32>) {
  // expected-error @+1 {{chlo.broadcast_shape}}
  %0 = "chlo.broadcast_add"(%a, %b) : (tensor<?xf32, #stablehlo.bounds<4>>, tensor<f32>) -> tensor<5xf32>
  return
}

// -----

func.func @sizes_clash(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-warning @+1 {{chlo.broadcastable}}
  %0 = "chlo.broadcast_add"(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<2xf32>, %b: tensor<2x3xf32>) {
  // expected-warning @+1 {{chlo.broadcastable}}
  %0 = "chlo.broadcast_add"(%a, %b) {broadcast_dimensions = array<i64: 2>} : (tensor<2xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dimension_twice(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-warning @+1 {{chlo.broadcastable}}
  %0 = "chlo.broadcast_add"(%a, %b) {broadcast_dimensions = array<i64: 0, 0>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dimension_twice_and_wrong_rank(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) {
  // expected-warning @+2 {{chlo.broadcastable}}
  // expected-error @+1 {{chlo.broadcast_shape}}
  %0 = "chlo.broadcast_add"(%a, %b) {broadcast_dimensions = array<i64: 0, 0>} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @shifted_floats(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-warning @+1 {{chlo.defined_for_elements}}
  %0 = "chlo.broadcast_shift_left"(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @signed_floats(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-warning @+1 {{chlo.compare_type}}
  %0 = "chlo.broadcast_compare"(%a, %b) {comparison_direction = #chlo<comparison_direction LT>, compare_type = #chlo<comparison_type SIGNED>} : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  return
}
