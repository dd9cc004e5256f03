func.func @valid() {
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  return
}

// -----

func.func @quantized() {
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi8>} : () -> tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  return
}

// -----

func.func @unsigned_storage() {
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi8>} : () -> tensor<2x!quant.uniform<u8:f32, 0.5>>
  return
}

// -----

func.func @not_a_tensor() {
  // expected-error @+1 {{constant.I1}}
  %0 = "stablehlo.constant"() {value = 1 : i32} : () -> tensor<i32>
  return
}

// -----

func.func @other_shape() {
  // expected-error @+1 {{constant.C1}}
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi32>} : () -> tensor<3xi32>
  return
}

// -----

func.func @other_element_type() {
  // expected-error @+1 {{constant.C1}}
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xui32>
  return
}

// -----

func.func @other_storage() {
  // expected-error @+1 {{constant.C1}}
  %0 = "stablehlo.constant"() {value = dense<1> : tensor<2xi16>} : () -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  return
}

// -----

// expected-warning @+1 {{syntax.packed_booleans}}
%0 = stablehlo.constant dense<"0x0502"> : tensor<10xi1>

// -----

// expected-error @+1 {{syntax.number}}
%0 = stablehlo.constant dense<-1.0> : tensor<f8E5M3FNU>
