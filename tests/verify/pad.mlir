func.func @valid(%a: tensor<3xf32>, %b: tensor<f32>) {
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @huge_amounts_cancel(%a: tensor<3xf32>, %b: tensor<f32>) {
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 9223372036854775807>,
    edge_padding_high = array<i64: -9223372036854775806>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<f32>) {
  // expected-error @+1 {{pad.I1}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (!stablehlo.token, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @edge_padding_low_is_a_string(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.I3}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = "text",
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @edge_padding_high_is_a_string(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.I4}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = "text",
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @interior_padding_is_a_string(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.I5}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: -1>,
    interior_padding = "text"
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @vector_value(%a: tensor<3xf32>, %b: tensor<1xf32>) {
  // expected-error @+1 {{pad.I2}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<1xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @other_value_type(%a: tensor<3xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{pad.C1}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<i32>) -> tensor<6xf32>
  return
}

// -----

func.func @too_many_amounts(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.C2}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: 0, 0>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @negative_interior(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.C3}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: -1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @other_size(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.C4}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 2>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<7xf32>
  return
}

// -----

func.func @negative_size(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.C4}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: -9>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<6xf32>
  return
}

// -----

func.func @negative_bound(%a: tensor<?xf32, #stablehlo.bounds<3>>, %b: tensor<f32>) {
  // expected-error @+1 {{pad.C4}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: -9>,
    edge_padding_high = array<i64: -1>,
    interior_padding = array<i64: 1>
  }> : (tensor<?xf32, #stablehlo.bounds<3>>, tensor<f32>) -> tensor<?xf32>
  return
}

// -----

func.func @size_wraps(%a: tensor<3xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{limit.elements}}
  %0 = "stablehlo.pad"(%a, %b) <{
    edge_padding_low = array<i64: 9223372036854775807>,
    edge_padding_high = array<i64: 9223372036854775807>,
    interior_padding = array<i64: 1>
  }> : (tensor<3xf32>, tensor<f32>) -> tensor<3xf32>
  return
}
