func.func @quantize(%x: tensor<2xf32>) {
  %0 = "quant.qcast"(%x) : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @dequantize(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %0 = "quant.dcast"(%x) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32>
  return
}

// -----

func.func @storage(%x: tensor<2x!quant.uniform<u8:f32, 0.5>>) {
  %0 = "quant.scast"(%x) : (tensor<2x!quant.uniform<u8:f32, 0.5>>) -> tensor<2xi8>
  return
}

// -----

func.func @from_storage(%x: tensor<2xi8>) {
  %0 = "quant.scast"(%x) : (tensor<2xi8>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @from_integers(%x: tensor<2xi8>) {
  // expected-error @+1 {{quant.types}}
  %0 = "quant.qcast"(%x) : (tensor<2xi8>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @both_quantized(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{quant.types}}
  %0 = "quant.scast"(%x) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @dynamic(%x: tensor<?xf32>) {
  // expected-error @+1 {{quant.same_shape}}
  %0 = "quant.qcast"(%x) : (tensor<?xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @other_float(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{quant.expressed_type}}
  %0 = "quant.dcast"(%x) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf16>
  return
}

// -----

func.func @other_integer(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{quant.storage_type}}
  %0 = "quant.scast"(%x) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xi16>
  return
}

// -----

func.func @too_few_scales(%x: tensor<2x!quant.uniform<i8:f32:0, {0.5}>>) {
  // expected-error @+1 {{quant.per_axis}}
  %0 = "quant.dcast"(%x) : (tensor<2x!quant.uniform<i8:f32:0, {0.5}>>) -> tensor<2xf32>
  return
}
