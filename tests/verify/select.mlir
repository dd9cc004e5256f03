func.func @valid(%a: tensor<2xi1>, %b: tensor<?xf32>, %c: tensor<2xf32>) {
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<2xi1>, tensor<?xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @scalar_pred(
    %a: tensor<i1>,
    %b: tensor<2x!quant.uniform<i8:f32, 0.5>>,
    %c: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<i1>, tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 2.0>>
  return
}

// -----

func.func @bad_pred(%a: tensor<2xi8>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{select.I1}}
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<2xi8>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_on_true(
    %a: tensor<2xi1>,
    %b: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>,
    %c: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{select.I2}}
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<2xi1>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @bad_on_false(
    %a: tensor<2xi1>,
    %b: tensor<2x!quant.uniform<i8:f32, 0.5>>,
    %c: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{select.I3}}
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<2xi1>, tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @pred_shape(%a: tensor<1xi1>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{select.C1}}
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<1xi1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @branch_types(%a: tensor<2xi1>, %b: tensor<2xf32>, %c: tensor<2xf16>) {
  // expected-error @+1 {{select.C2}}
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<2xi1>, tensor<2xf32>, tensor<2xf16>) -> tensor<2xf32>
  return
}

// -----

func.func @result_shape(%a: tensor<i1>, %b: tensor<?xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{select.C2}}
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<i1>, tensor<?xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @branch_scales(
    %a: tensor<2xi1>,
    %b: tensor<2x!quant.uniform<i8:f32, 0.5>>,
    %c: tensor<2x!quant.uniform<i8:f32, 2.0>>) {
  // expected-error @+1 {{select.same_quantization}}
  %0 = "stablehlo.select"(%a, %b, %c) : (tensor<2xi1>, tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 2.0>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}
