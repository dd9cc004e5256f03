func.func @valid(%x: tensor<2x?xcomplex<f32>>) {
  %0 = "stablehlo.convert"(%x) : (tensor<2x?xcomplex<f32>>) -> tensor<?x3xi1>
  return
}

// -----

func.func @bound_is_left_to_the_run(%x: tensor<?xf32, #stablehlo.bounds<1>>) {
  %0 = "stablehlo.convert"(%x) : (tensor<?xf32, #stablehlo.bounds<1>>) -> tensor<2xi32>
  return
}

// -----

func.func @quantized(%x: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{convert.I1}}
  %0 = "stablehlo.convert"(%x) : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32>
  return
}

// -----

func.func @other_shape(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{convert.C1}}
  %0 = "stablehlo.convert"(%x) : (tensor<2x3xf32>) -> tensor<3x2xi32>
  return
}
