func.func @valid(%a: tensor<2x?xf32>, %b: tensor<?x3xf32>) {
  %0 = "stablehlo.maximum"(%a, %b) : (tensor<2x?xf32>, tensor<?x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_scale(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %0 = "stablehlo.maximum"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 2.0:3>>
  return
}

// -----

func.func @bad_lhs(%a: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %b: tensor<2xf32>) {
  // expected-error @+1 {{maximum.I1}}
  %0 = "stablehlo.maximum"(%a, %b) : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_rhs(%a: tensor<2xf32>, %b: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{maximum.I2}}
  %0 = "stablehlo.maximum"(%a, %b) : (tensor<2xf32>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{maximum.C1}}
  %0 = "stablehlo.maximum"(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @other_shape(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{maximum.C1}}
  %0 = "stablehlo.maximum"(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}
