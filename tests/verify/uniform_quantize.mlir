func.func @valid(%x: tensor<?xf32>) {
  %0 = "stablehlo.uniform_quantize"(%x) : (tensor<?xf32>) -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @requantize(%x: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  %0 = "stablehlo.uniform_quantize"(%x) : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x!quant.uniform<u4:f32, 2.0:8>>
  return
}

// -----

func.func @integers(%x: tensor<2xi8>) {
  // expected-error @+1 {{uniform_quantize.I1}}
  %0 = "stablehlo.uniform_quantize"(%x) : (tensor<2xi8>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @other_shape(%x: tensor<3xf32>) {
  // expected-error @+1 {{uniform_quantize.C1}}
  %0 = "stablehlo.uniform_quantize"(%x) : (tensor<3xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @other_expressed(%x: tensor<2xf16>) {
  // expected-error @+1 {{uniform_quantize.C2}}
  %0 = "stablehlo.uniform_quantize"(%x) : (tensor<2xf16>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @requantize_other_expressed(%x: tensor<2x!quant.uniform<i8:f64, 0.5>>) {
  // expected-error @+1 {{uniform_quantize.C2}}
  %0 = "stablehlo.uniform_quantize"(%x) : (tensor<2x!quant.uniform<i8:f64, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}
