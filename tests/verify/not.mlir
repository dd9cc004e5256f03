func.func @valid(%x: tensor<2x?xi32>) {
  %0 = "stablehlo.not"(%x) : (tensor<2x?xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @bad_operand(%x: tensor<2xf32>) {
  // expected-error @+1 {{not.I1}}
  %0 = "stablehlo.not"(%x) : (tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @other_element_type(%x: tensor<2xi32>) {
  // expected-error @+1 {{not.C1}}
  %0 = "stablehlo.not"(%x) : (tensor<2xi32>) -> tensor<2xui32>
  return
}

// -----

func.func @other_shape(%x: tensor<3xi32>) {
  // expected-error @+1 {{not.C1}}
  %0 = "stablehlo.not"(%x) : (tensor<3xi32>) -> tensor<2xi32>
  return
}
