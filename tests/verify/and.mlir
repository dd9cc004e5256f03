func.func @valid(%a: tensor<2x?xi32>, %b: tensor<?x3xi32>) {
  %0 = "stablehlo.and"(%a, %b) : (tensor<2x?xi32>, tensor<?x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @bad_lhs(%a: tensor<2xf32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{and.I1}}
  %0 = "stablehlo.and"(%a, %b) : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @bad_rhs(%a: tensor<2xi32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{and.I2}}
  %0 = "stablehlo.and"(%a, %b) : (tensor<2xi32>, tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2xi32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{and.C1}}
  %0 = "stablehlo.and"(%a, %b) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xui32>
  return
}

// -----

func.func @other_shape(%a: tensor<2xi32>, %b: tensor<3xi32>) {
  // expected-error @+1 {{and.C1}}
  %0 = "stablehlo.and"(%a, %b) : (tensor<2xi32>, tensor<3xi32>) -> tensor<2xi32>
  return
}
