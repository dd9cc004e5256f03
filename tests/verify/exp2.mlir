func.func @valid(%x: tensor<2x?xf32>) {
  %0 = "stablehlo.exp2"(%x) : (tensor<2x?xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @other_scale(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %0 = "stablehlo.exp2"(%x) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 2.0:3>>
  return
}

// -----

func.func @bad_operand(%x: tensor<2xi32>) {
  // expected-error @+1 {{exp2.I1}}
  %0 = "stablehlo.exp2"(%x) : (tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @other_element_type(%x: tensor<2xf32>) {
  // expected-error @+1 {{exp2.C1}}
  %0 = "stablehlo.exp2"(%x) : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @other_shape(%x: tensor<3xf32>) {
  // expected-error @+1 {{exp2.C1}}
  %0 = "stablehlo.exp2"(%x) : (tensor<3xf32>) -> tensor<2xf32>
  return
}
