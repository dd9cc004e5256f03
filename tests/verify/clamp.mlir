func.func @valid(%a: tensor<f32>, %b: tensor<2xf32>, %c: tensor<?xf32>) {
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<f32>, tensor<2xf32>, tensor<?xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @result_past_a_bound(%a: tensor<f32>, %b: tensor<?xf32, #stablehlo.bounds<1>>, %c: tensor<f32>) {
  // expected-error @+1 {{clamp.C4}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<f32>, tensor<?xf32, #stablehlo.bounds<1>>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @bad_min(
    %a: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>,
    %b: tensor<2x!quant.uniform<i8:f32, 0.5>>,
    %c: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{clamp.I1}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @bad_operand(
    %a: tensor<2x!quant.uniform<i8:f32, 0.5>>,
    %b: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>,
    %c: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{clamp.I2}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @bad_max(
    %a: tensor<2x!quant.uniform<i8:f32, 0.5>>,
    %b: tensor<2x!quant.uniform<i8:f32, 0.5>>,
    %c: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  // expected-error @+1 {{clamp.I3}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @limit_shapes(%a: tensor<1xf32>, %b: tensor<2xf32>, %c: tensor<2x1xf32>) {
  // expected-error @+2 {{clamp.C1}}
  // expected-error @+1 {{clamp.C2}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<1xf32>, tensor<2xf32>, tensor<2x1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @limit_type(%a: tensor<f16>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{clamp.C3}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<f16>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @result_shape(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{clamp.C4}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @result_type(%a: tensor<2xf32>, %b: tensor<2xf32>, %c: tensor<2xf32>) {
  // expected-error @+1 {{clamp.C4}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf64>
  return
}

// -----

func.func @limits_of_two_sizes(%a: tensor<2xf32>, %b: tensor<?xf32>, %c: tensor<3xf32>) {
  // expected-error @+1 {{clamp.C2}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<2xf32>, tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @result_unlike_a_limit(%a: tensor<f32>, %b: tensor<?xf32>, %c: tensor<3xf32>) {
  // expected-error @+1 {{clamp.C4}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<f32>, tensor<?xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @size_against_bound(%a: tensor<2xf32>, %b: tensor<?xf32, #stablehlo.bounds<4>>, %c: tensor<f32>) {
  // expected-error @+1 {{clamp.C1}}
  %0 = "stablehlo.clamp"(%a, %b, %c) : (tensor<2xf32>, tensor<?xf32, #stablehlo.bounds<4>>, tensor<f32>) -> tensor<?xf32>
  return
}
