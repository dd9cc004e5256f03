func.func @valid(%arg0: tensor<2x8xf32>) {
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 8>}>
      : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @empty(%arg0: tensor<2x0xf32>) {
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 0>}>
      : (tensor<2x0xf32>) -> tensor<2x0xcomplex<f32>>
  return
}

// -----

func.func @odd_inverse(%arg0: tensor<2x5xcomplex<f32>>) {
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type IRFFT>, fft_length = array<i64: 9>}>
      : (tensor<2x5xcomplex<f32>>) -> tensor<2x9xf32>
  return
}

// -----

func.func @integers(%arg0: tensor<2x8xi32>) {
  // expected-error @+1 {{fft.I1}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 8>}>
      : (tensor<2x8xi32>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @no_type(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.I2}}
  %0 = "stablehlo.fft"(%arg0) <{fft_length = array<i64: 8>}> : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @no_length(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.I3}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>}> : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @too_long(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.C1}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 1, 2, 8>}>
      : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @real_operand(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.C2}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type FFT>, fft_length = array<i64: 8>}>
      : (tensor<2x8xf32>) -> tensor<2x8xcomplex<f32>>
  return
}

// -----

func.func @half(%arg0: tensor<2x8xf16>) {
  // expected-error @+1 {{fft.C2}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 8>}>
      : (tensor<2x8xf16>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @result_type(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.C2}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 8>}>
      : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f64>>
  return
}

// -----

func.func @no_lengths(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.C3}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64>}>
      : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @negative_length(%arg0: tensor<2x?xf32>) {
  // expected-warning @+1 {{fft.C4}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: -1>}>
      : (tensor<2x?xf32>) -> tensor<2x1xcomplex<f32>>
  return
}

// -----

func.func @length(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.C4}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 9>}>
      : (tensor<2x8xf32>) -> tensor<2x5xcomplex<f32>>
  return
}

// -----

func.func @result_shape(%arg0: tensor<2x8xf32>) {
  // expected-error @+1 {{fft.C5}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 8>}>
      : (tensor<2x8xf32>) -> tensor<2x8xcomplex<f32>>
  return
}

// -----

func.func @inverse_operand(%arg0: tensor<2x5xcomplex<f32>>) {
  // expected-error @+1 {{fft.C5}}
  %0 = "stablehlo.fft"(%arg0) <{fft_type = #stablehlo<fft_type IRFFT>, fft_length = array<i64: 4>}>
      : (tensor<2x5xcomplex<f32>>) -> tensor<2x4xf32>
  return
}
