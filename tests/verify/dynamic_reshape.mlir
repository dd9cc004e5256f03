func.func @valid(%a: tensor<2x3xf32>, %b: tensor<2xi64>) {
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @index_shape(%a: tensor<2x3xf32>, %b: tensor<2xindex>) {
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xindex>) -> tensor<?x?xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_reshape.I1}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (!stablehlo.token, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @dynamic_length(%a: tensor<2x3xf32>, %b: tensor<?xi64>) {
  // expected-error @+1 {{dynamic_reshape.I2}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<?xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x3xf32>, %b: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_reshape.C1}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x?xi32>
  return
}

// -----

func.func @quantized_result(%a: tensor<2x3xf32>, %b: tensor<2xi64>) {
  // expected-warning @+1 {{dynamic_reshape.C1}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b)
    : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x?x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @other_count(%a: tensor<2x3xf32>, %b: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_reshape.C2}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<4x2xf32>
  return
}

// -----

func.func @other_constant_count(%a: tensor<2x3xf32>) {
  %b = stablehlo.constant dense<[4, 2]> : tensor<2xi64>
  // expected-error @+1 {{dynamic_reshape.C2}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @scales_move(%a: tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %b: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_reshape.C3}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b)
    : (tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2xi64>) -> tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @other_rank(%a: tensor<2x3xf32>, %b: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_reshape.C4}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?xf32>
  return
}

// -----

func.func @negative_size(%a: tensor<2x3xf32>) {
  %b = stablehlo.constant dense<[-1, 6]> : tensor<2xi64>
  // expected-error @+1 {{dynamic_reshape.output_shape}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<2x3xf32>) {
  %b = stablehlo.constant dense<[3, 2]> : tensor<2xi64>
  // expected-error @+1 {{dynamic_reshape.output_shape}}
  %0 = "stablehlo.dynamic_reshape"(%a, %b) : (tensor<2x3xf32>, tensor<2xi64>) -> tensor<2x?xf32>
  return
}
