func.func @valid(%x: tensor<?xcomplex<f32>>) {
  %0 = "stablehlo.abs"(%x) : (tensor<?xcomplex<f32>>) -> tensor<2xf32>
  return
}

// -----

func.func @unsigned(%x: tensor<2xui8>) {
  // expected-error @+1 {{abs.I1}}
  %0 = "stablehlo.abs"(%x) : (tensor<2xui8>) -> tensor<2xi8>
  return
}

// -----

func.func @other_shape(%x: tensor<2xf32>) {
  // expected-error @+1 {{abs.C1}}
  %0 = "stablehlo.abs"(%x) : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @other_element_type(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{abs.C2}}
  %0 = "stablehlo.abs"(%x) : (tensor<2xcomplex<f32>>) -> tensor<2xf64>
  return
}
