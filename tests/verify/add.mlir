func.func @valid(%a: tensor<2x?xi1>, %b: tensor<?x3xi1>) {
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x?xi1>, tensor<?x3xi1>) -> tensor<2x3xi1>
  return
}

// -----

func.func @per_axis(%a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>, %b: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>, tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
  return
}

// -----

func.func @within_bound(%a: tensor<?xf32, #stablehlo.bounds<4>>, %b: tensor<4xf32>) {
  %0 = "stablehlo.add"(%a, %b) : (tensor<?xf32, #stablehlo.bounds<4>>, tensor<4xf32>) -> tensor<?xf32, #stablehlo.bounds<5>>
  return
}

// -----

func.func @bad_lhs(%a: tensor<2xindex>, %b: tensor<2xi32>) {
  // expected-error @+1 {{add.I1}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2xindex>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @bad_rhs(%a: tensor<2xi32>, %b: tensor<*xi32>) {
  // expected-error @+1 {{add.I2}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2xi32>, tensor<*xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @other_element_type(%a: tensor<2xf32>, %b: tensor<2xf16>) {
  // expected-error @+1 {{add.C1}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2xf32>, tensor<2xf16>) -> tensor<2xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<2xf32>, %b: tensor<f32>) {
  // expected-error @+1 {{add.C1}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @shapes_differ_past_a_dynamic_one(%a: tensor<?xf32>, %b: tensor<2xf32>) {
  // expected-error @+1 {{add.C1}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<?xf32>, tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @over_bound(%a: tensor<?xf32, #stablehlo.bounds<4>>, %b: tensor<5xf32>) {
  // expected-error @+1 {{add.C1}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<?xf32, #stablehlo.bounds<4>>, tensor<5xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @partly_quantized(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2xf32>) {
  // expected-error @+1 {{add.C2}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @other_storage(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x!quant.uniform<i4:f32, 0.5>>) {
  // expected-error @+1 {{add.C3}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i4:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @other_sign(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x!quant.uniform<u8:f32, 0.5>>) {
  // expected-warning @+1 {{add.C3}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<u8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @other_expressed(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x!quant.uniform<i8:f16, 0.5>>) {
  // expected-error @+1 {{add.C4}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f16, 0.5>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @result_per_tensor(
    %a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>,
    %b: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  // expected-error @+1 {{add.C5}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

func.func @result_per_axis(%a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{add.C5}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
  return
}

// -----

func.func @lhs_axis(
    %a: tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>,
    %b: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  // expected-error @+1 {{add.C6}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
  return
}

// -----

func.func @rhs_axis(
    %a: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>,
    %b: tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>) {
  // expected-error @+1 {{add.C7}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>, tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
  return
}

// -----

func.func @only_rhs_per_axis(
    %a: tensor<2x2x!quant.uniform<i8:f32, 0.5>>,
    %b: tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) {
  // expected-error @+1 {{add.result_like_lhs}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x2x!quant.uniform<i8:f32, 0.5>>, tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>) -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
  return
}

// -----

func.func @other_range(%a: tensor<2x!quant.uniform<i8:f32, 0.5>>, %b: tensor<2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{add.result_like_lhs}}
  %0 = "stablehlo.add"(%a, %b) : (tensor<2x!quant.uniform<i8:f32, 0.5>>, tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2x!quant.uniform<i8<-127:127>:f32, 0.5>>
  return
}
