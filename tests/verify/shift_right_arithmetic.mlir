func.func @valid(%a: tensor<2x?xi32>, %b: tensor<?x3xi32>) {
  %0 = "stablehlo.shift_right_arithmetic"(%a, %b) : (tensor<2x?xi32>, tensor<?x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @bad_lhs(%a: tensor<2xi1>, %b: tensor<2xi32>) {
  // expected-error @+1 {{shift_right_arithmetic.I1}}
  %0 = "stablehlo.shift_right_arithmetic"(%a, %b) : (tensor<2xi1>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @bad_rhs(%a: tensor<2xi32>, %b: tensor<2xi1>) {
  // expected-error @+1 {{shift_right_arithmetic.I2}}
  %0 = "stablehlo.shift_right_arithmetic"(%a, %b) : (tensor<2xi32>, tensor<2xi1>) -> tensor<2xi32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2xi32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{shift_right_arithmetic.C1}}
  %0 = "stablehlo.shift_right_arithmetic"(%a, %b) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xui32>
  return
}

// -----

func.func @other_shape(%a: tensor<2xi32>, %b: tensor<3xi32>) {
  // expected-error @+1 {{shift_right_arithmetic.C1}}
  %0 = "stablehlo.shift_right_arithmetic"(%a, %b) : (tensor<2xi32>, tensor<3xi32>) -> tensor<2xi32>
  return
}
