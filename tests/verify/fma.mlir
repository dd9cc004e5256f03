func.func @valid(%a: tensor<2xf32>, %b: tensor<?xf32>, %c: tensor<2xf32>) {
  %0 = stablehlo.fma %a, %b, %c : (tensor<2xf32>, tensor<?xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_a(%a: tensor<2xi32>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{fma.I1}}
  %0 = stablehlo.fma %a, %b, %c : (tensor<2xi32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_b(%a: tensor<2xf32>, %b: tensor<2xcomplex<f32>>, %c: tensor<2xf32>) {
  // expected-error @+1 {{fma.I2}}
  %0 = stablehlo.fma %a, %b, %c : (tensor<2xf32>, tensor<2xcomplex<f32>>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_c(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{fma.I3}}
  %0 = stablehlo.fma %a, %b, %c : (tensor<2xf32>, tensor<2xf32>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xf16>) {
  // expected-error @+1 {{fma.C1}}
  %0 = stablehlo.fma %a, %b, %c : (tensor<2xf32>, tensor<2xf32>, tensor<2xf16>) -> tensor<2xf32>
  return
}

// -----

func.func @no_broadcast(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<f32>) {
  // expected-error @+1 {{fma.C1}}
  %0 = stablehlo.fma %a, %b, %c : (tensor<2xf32>, tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @past_a_bound(%a: tensor<?xf32>, %b: tensor<2xf32>, %c: tensor<?xf32, #stablehlo.bounds<1>>) {
  // expected-error @+1 {{fma.C1}}
  %0 = stablehlo.fma %a, %b, %c : (tensor<?xf32>, tensor<2xf32>, tensor<?xf32, #stablehlo.bounds<1>>) -> tensor<?xf32>
  return
}
