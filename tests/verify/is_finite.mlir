func.func @valid(%x: tensor<2xf16>) {
  %0 = "stablehlo.is_finite"(%x) : (tensor<2xf16>) -> tensor<?xi1>
  return
}

// -----

func.func @integers(%x: tensor<2xi32>) {
  // expected-error @+1 {{is_finite.I1}}
  %0 = "stablehlo.is_finite"(%x) : (tensor<2xi32>) -> tensor<2xi1>
  return
}

// -----

func.func @other_shape(%x: tensor<2xf32>) {
  // expected-error @+1 {{is_finite.C1}}
  %0 = "stablehlo.is_finite"(%x) : (tensor<2xf32>) -> tensor<i1>
  return
}
