func.func @valid(%x: tensor<2x?xi32>) {
  %0 = "stablehlo.count_leading_zeros"(%x) : (tensor<2x?xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @bad_operand(%x: tensor<2xi1>) {
  // expected-error @+1 {{count_leading_zeros.I1}}
  %0 = "stablehlo.count_leading_zeros"(%x) : (tensor<2xi1>) -> tensor<2xi32>
  return
}

// -----

func.func @other_element_type(%x: tensor<2xi32>) {
  // expected-error @+1 {{count_leading_zeros.C1}}
  %0 = "stablehlo.count_leading_zeros"(%x) : (tensor<2xi32>) -> tensor<2xui32>
  return
}

// -----

func.func @other_shape(%x: tensor<3xi32>) {
  // expected-error @+1 {{count_leading_zeros.C1}}
  %0 = "stablehlo.count_leading_zeros"(%x) : (tensor<3xi32>) -> tensor<2xi32>
  return
}
