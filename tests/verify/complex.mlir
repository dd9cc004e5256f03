func.func @valid(%a: tensor<2xf32>, %b: tensor<?xf32>) {
  %0 = "stablehlo.complex"(%a, %b) : (tensor<2xf32>, tensor<?xf32>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @bad_lhs(%a: tensor<2xf8E5M2>, %b: tensor<2xf32>) {
  // expected-error @+1 {{complex.I1}}
  %0 = "stablehlo.complex"(%a, %b) : (tensor<2xf8E5M2>, tensor<2xf32>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @bad_rhs(%a: tensor<2xf32>, %b: tensor<2xi32>) {
  // expected-error @+1 {{complex.I2}}
  %0 = "stablehlo.complex"(%a, %b) : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @operand_types(%a: tensor<2xf32>, %b: tensor<2xf64>) {
  // expected-error @+1 {{complex.C1}}
  %0 = "stablehlo.complex"(%a, %b) : (tensor<2xf32>, tensor<2xf64>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @operand_shapes(%a: tensor<2xf32>, %b: tensor<3xf32>) {
  // expected-error @+1 {{complex.C1}}
  %0 = "stablehlo.complex"(%a, %b) : (tensor<2xf32>, tensor<3xf32>) -> tensor<2xcomplex<f32>>
  return
}

// -----

func.func @result_shape(%a: tensor<2xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{complex.C2}}
  %0 = "stablehlo.complex"(%a, %b) : (tensor<2xf32>, tensor<2xf32>) -> tensor<3xcomplex<f32>>
  return
}

// -----

func.func @result_parts(%a: tensor<2xf64>, %b: tensor<2xf64>) {
  // expected-error @+1 {{complex.C3}}
  %0 = "stablehlo.complex"(%a, %b) : (tensor<2xf64>, tensor<2xf64>) -> tensor<2xcomplex<f32>>
  return
}
