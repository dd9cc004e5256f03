func.func @valid(%x: tensor<?xcomplex<f32>>) {
  %0 = "stablehlo.imag"(%x) : (tensor<?xcomplex<f32>>) -> tensor<2xf32>
  return
}

// -----

func.func @of_floats(%x: tensor<2xbf16>) {
  %0 = "stablehlo.imag"(%x) : (tensor<2xbf16>) -> tensor<2xbf16>
  return
}

// -----

func.func @integers(%x: tensor<2xi32>) {
  // expected-error @+1 {{imag.I1}}
  %0 = "stablehlo.imag"(%x) : (tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @other_shape(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{imag.C1}}
  %0 = "stablehlo.imag"(%x) : (tensor<2xcomplex<f32>>) -> tensor<2x2xf32>
  return
}

// -----

func.func @other_element_type(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{imag.C2}}
  %0 = "stablehlo.imag"(%x) : (tensor<2xcomplex<f32>>) -> tensor<2xf64>
  return
}
