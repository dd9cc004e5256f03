func.func @valid(%a: tensor<2xf32>) {
  %0 = "stablehlo.broadcast"(%a) <{broadcast_sizes = array<i64: 3>}> : (tensor<2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{broadcast.I1}}
  %0 = "stablehlo.broadcast"(%a) <{broadcast_sizes = array<i64: 3>}> : (!stablehlo.token) -> tensor<3x2xf32>
  return
}

// -----

func.func @broadcast_sizes_is_a_string(%a: tensor<2xf32>) {
  // expected-error @+1 {{broadcast.I2}}
  %0 = "stablehlo.broadcast"(%a) <{broadcast_sizes = "text"}> : (tensor<2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2xf32>) {
  // expected-error @+1 {{broadcast.element_type}}
  %0 = "stablehlo.broadcast"(%a) <{broadcast_sizes = array<i64: 3>}> : (tensor<2xf32>) -> tensor<3x2xi32>
  return
}

// -----

func.func @negative_size(%a: tensor<2xf32>) {
  // expected-error @+1 {{broadcast.sizes}}
  %0 = "stablehlo.broadcast"(%a) <{broadcast_sizes = array<i64: -3>}> : (tensor<2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @sizes_at_the_end(%a: tensor<2xf32>) {
  // expected-error @+1 {{broadcast.result_shape}}
  %0 = "stablehlo.broadcast"(%a) <{broadcast_sizes = array<i64: 3>}> : (tensor<2xf32>) -> tensor<2x3xf32>
  return
}
