func.func @valid(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @transposing(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 2, 0>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<4x5x2xf32>
  return
}

// -----

func.func @repeated_scale(%a: tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>, %b: tensor<3xi64>) {
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>, tensor<3xi64>) -> tensor<2x5x3x!quant.uniform<i8:f32:2, {0.5, 0.5, 0.5}>>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.I1}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (!stablehlo.token, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C1}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xi32>
  return
}

// -----

func.func @too_few_dimensions(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C2}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C3}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 3>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @repeated_dimension(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C4}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 0>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_size(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C5}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<4x5x3xf32>
  return
}

// -----

func.func @other_quantization_dimension(%a: tensor<2x1x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C6}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<3xi64>) -> tensor<2x2x3x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @scale_not_repeated(%a: tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C6}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1x!quant.uniform<i8:f32:1, {0.5}>>, tensor<3xi64>) -> tensor<2x5x3x!quant.uniform<i8:f32:2, {0.5, 0.5, 0.25}>>
  return
}

// -----

func.func @float_shape(%a: tensor<2x1xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.I2}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<3xf32>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @broadcast_dimensions_is_a_string(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.I3}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = "text"}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @known_expanding_dimensions_is_a_string(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.I4}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{
    broadcast_dimensions = array<i64: 0, 2>,
    known_expanding_dimensions = "text"
  }> : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @known_nonexpanding_dimensions_is_a_string(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.I5}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{
    broadcast_dimensions = array<i64: 0, 2>,
    known_nonexpanding_dimensions = "text"
  }> : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_constant_size(%a: tensor<2x1xf32>) {
  %b = stablehlo.constant dense<[4, 5, 3]> : tensor<3xi64>
  // expected-error @+1 {{dynamic_broadcast_in_dim.C5}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
  return
}

// -----

func.func @other_length(%a: tensor<2x1xf32>, %b: tensor<2xi64>) {
  // expected-warning @+1 {{dynamic_broadcast_in_dim.C7}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<2xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_constant_length(%a: tensor<2x1xf32>) {
  %b = stablehlo.constant dense<[2, 5]> : tensor<2xi64>
  // expected-error @+1 {{dynamic_broadcast_in_dim.C7}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<2xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @contrary_hints(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C8}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{
    broadcast_dimensions = array<i64: 0, 2>,
    known_expanding_dimensions = array<i64: 1>,
    known_nonexpanding_dimensions = array<i64: 1>
  }> : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @hint_out_of_range(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C9}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{
    broadcast_dimensions = array<i64: 0, 2>,
    known_expanding_dimensions = array<i64: 2>
  }> : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @negative_hint(%a: tensor<2x1xf32>, %b: tensor<3xi64>) {
  // expected-error @+1 {{dynamic_broadcast_in_dim.C10}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{
    broadcast_dimensions = array<i64: 0, 2>,
    known_nonexpanding_dimensions = array<i64: -1>
  }> : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<2x1xf32>) {
  %b = stablehlo.constant dense<[2, 6, 3]> : tensor<3xi64>
  // expected-error @+1 {{dynamic_broadcast_in_dim.output_shape}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1xf32>, tensor<3xi64>) -> tensor<2x5x3xf32>
  return
}

// -----

func.func @other_scale(%a: tensor<2x1x!quant.uniform<i8:f32, 0.5>>, %b: tensor<3xi64>) {
  // expected-warning @+1 {{dynamic_broadcast_in_dim.C1}}
  %0 = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 2>}>
    : (tensor<2x1x!quant.uniform<i8:f32, 0.5>>, tensor<3xi64>) -> tensor<2x5x3x!quant.uniform<i8:f32, 0.25>>
  return
}
