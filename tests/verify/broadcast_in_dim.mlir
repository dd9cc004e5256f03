func.func @valid(%a: tensor<2x1xf32>) {
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @transposing(%a: tensor<2x1xf32>) {
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 2, 0>}>
    : (tensor<2x1xf32>) -> tensor<4x5x2xf32>
  return
}

// -----

func.func @repeated_scale(%a: tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>) {
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>) -> tensor<2x5x3x!quant.uniform<i8:f32:2, {0.5, 0.5, 0.5}>>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{broadcast_in_dim.I1}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (!stablehlo.token) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.C1}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>) -> tensor<2x5x3xi32>
  return
}

// -----

func.func @too_few_dimensions(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.C2}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0>}>
    : (tensor<2x1xf32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.C3}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 3>}>
    : (tensor<2x1xf32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @repeated_dimension(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.C4}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 0>}>
    : (tensor<2x1xf32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_size(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.C5}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>) -> tensor<4x5x3xf32>
  return
}

// -----

func.func @other_quantization_dimension(%a: tensor<2x1x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{broadcast_in_dim.C6}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x3x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @scale_not_repeated(%a: tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>) {
  // expected-error @+1 {{broadcast_in_dim.C6}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>) -> tensor<2x5x3x!quant.uniform<i8:f32:2, {0.5, 0.5, 0.25}>>
  return
}

// -----

func.func @broadcast_dimensions_is_a_string(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.I2}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = "text"}> : (tensor<2x1xf32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @unbounded_result(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.static_result}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>) -> tensor<2x?x3xf32>
  return
}

// -----

func.func @static_size_to_bounded(%a: tensor<2x1xf32>) {
  // expected-error @+1 {{broadcast_in_dim.C5}}
  %0 = "stablehlo.broadcast_in_dim"(%a) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>) -> tensor<?x5x3xf32, #stablehlo.bounds<4, ?, ?>>
  return
}
