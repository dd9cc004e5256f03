func.func @valid(%a: tensor<2x3xf32>) {
  %0 = "stablehlo.reshape"(%a) : (tensor<2x3xf32>) -> tensor<6xf32>
  return
}

// -----

func.func @bounded(%a: tensor<?x1xf32, #stablehlo.bounds<4, ?>>) {
  %0 = "stablehlo.reshape"(%a) : (tensor<?x1xf32, #stablehlo.bounds<4, ?>>) -> tensor<?xf32, #stablehlo.bounds<4>>
  return
}

// -----

func.func @empty(%a: tensor<0x3xf32>) {
  %0 = "stablehlo.reshape"(%a) : (tensor<0x3xf32>) -> tensor<5x0xf32>
  return
}

// -----

func.func @per_axis(%a: tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  %0 = "stablehlo.reshape"(%a)
    : (tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<1x2x3x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{reshape.I1}}
  %0 = "stablehlo.reshape"(%a) : (!stablehlo.token) -> tensor<6xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reshape.C1}}
  %0 = "stablehlo.reshape"(%a) : (tensor<2x3xf32>) -> tensor<6xi32>
  return
}

// -----

func.func @other_scale(%a: tensor<2x3x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{reshape.C1}}
  %0 = "stablehlo.reshape"(%a) : (tensor<2x3x!quant.uniform<i8:f32, 0.5>>) -> tensor<6x!quant.uniform<i8:f32, 0.25>>
  return
}

// -----

func.func @other_scale_of_dynamic_operand(%a: tensor<?x3x!quant.uniform<i8:f32, 0.5>>) {
  // expected-warning @+1 {{reshape.C1}}
  %0 = "stablehlo.reshape"(%a) : (tensor<?x3x!quant.uniform<i8:f32, 0.5>>) -> tensor<6x!quant.uniform<i8:f32, 0.25>>
  return
}

// -----

func.func @other_count(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reshape.C2}}
  %0 = "stablehlo.reshape"(%a) : (tensor<2x3xf32>) -> tensor<7xf32>
  return
}

// -----

func.func @scales_move(%a: tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{reshape.C3}}
  %0 = "stablehlo.reshape"(%a)
    : (tensor<2x3x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<3x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  return
}

// -----

func.func @unbounded_result(%a: tensor<2x3xf32>) {
  // expected-error @+1 {{reshape.static_result}}
  %0 = "stablehlo.reshape"(%a) : (tensor<2x3xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @counts_agree_only_after_wrapping(%a: tensor<1099511627776x16777216xi8>) {
  // expected-error @+1 {{limit.elements}}
  %0 = stablehlo.reshape %a : (tensor<1099511627776x16777216xi8>) -> tensor<0xi8>
  // expected-error @+1 {{limit.elements}}
  %1 = stablehlo.reshape %a : (tensor<1099511627776x16777216xi8>) -> tensor<1099511627776x33554432xi8>
  return
}
