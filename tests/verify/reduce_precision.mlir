func.func @valid(%x: tensor<2xf32>) {
  %0 = "stablehlo.reduce_precision"(%x) {exponent_bits = 1 : i32, mantissa_bits = 0 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @integers(%x: tensor<2xi32>) {
  // expected-error @+1 {{reduce_precision.I1}}
  %0 = "stablehlo.reduce_precision"(%x) {exponent_bits = 5 : i32, mantissa_bits = 2 : i32} : (tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @wide_exponent_bits(%x: tensor<2xf32>) {
  // expected-error @+1 {{reduce_precision.I2}}
  %0 = "stablehlo.reduce_precision"(%x) {exponent_bits = 5 : i64, mantissa_bits = 2 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @float_mantissa_bits(%x: tensor<2xf32>) {
  // expected-error @+1 {{reduce_precision.I3}}
  %0 = "stablehlo.reduce_precision"(%x) {exponent_bits = 5 : i32, mantissa_bits = 2.0 : f32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @other_type(%x: tensor<2xf32>) {
  // expected-error @+1 {{reduce_precision.C1}}
  %0 = "stablehlo.reduce_precision"(%x) {exponent_bits = 5 : i32, mantissa_bits = 2 : i32} : (tensor<2xf32>) -> tensor<2xf16>
  return
}

// -----

func.func @no_format(%x: tensor<2xf32>) {
  // expected-error @+2 {{reduce_precision.C2}}
  // expected-error @+1 {{reduce_precision.C3}}
  %0 = "stablehlo.reduce_precision"(%x) {exponent_bits = 0 : i32, mantissa_bits = -1 : i32} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
