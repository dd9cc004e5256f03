// Two dimensions.
func.func @main() {
  %a = stablehlo.constant dense<[[(-4.0, 1.0), (4.0, 3.0), (0.0, 3.0)], [(-1.0, -3.0), (2.0, 4.0), (-2.0,
      2.0)]]> : tensor<2x3xcomplex<f32>>
  %result = "stablehlo.fft"(%a) <{fft_type = #stablehlo<fft_type FFT>, fft_length = array<i64: 2, 3>}>
      : (tensor<2x3xcomplex<f32>>) -> tensor<2x3xcomplex<f32>>
  check.expect_almost_eq_const %result, dense<[[(-1.0, 10.0), (-5.267949, -14.928203), (-8.732051, -1.071797)], [(1.0,
      4.0), (-6.732051, 4.0), (-3.267949, 4.0)]]> : tensor<2x3xcomplex<f32>>
  return
}

// -----

// The inverse, on a batch.
func.func @main() {
  %a = stablehlo.constant dense<[[(2.0, 1.0), (-3.0, -1.0), (4.0, 4.0), (-1.0, 4.0)], [(4.0, -4.0), (-2.0, 1.0),
      (-4.0, 3.0), (3.0, 2.0)]]> : tensor<2x4xcomplex<f32>>
  %result = "stablehlo.fft"(%a) <{fft_type = #stablehlo<fft_type IFFT>, fft_length = array<i64: 4>}>
      : (tensor<2x4xcomplex<f32>>) -> tensor<2x4xcomplex<f32>>
  check.expect_almost_eq_const %result, dense<[[(0.5, 2.0), (0.75, -1.25), (2.5, 0.5), (-1.75, -0.25)], [(0.25, 0.5),
      (2.25, -3.0), (-0.25, -1.0), (1.75, -0.5)]]> : tensor<2x4xcomplex<f32>>
  return
}

// -----

// A real line of odd length.
func.func @main() {
  %a = stablehlo.constant dense<[[1.0, 0.0, 0.0, -2.0, -3.0], [-1.0, 2.0, 4.0, 4.0, -3.0]]> : tensor<2x5xf32>
  %result = "stablehlo.fft"(%a) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 2, 5>}>
      : (tensor<2x5xf32>) -> tensor<2x3xcomplex<f32>>
  check.expect_almost_eq_const %result, dense<[[(2.0, 0.0), (-6.09017, -8.784023), (5.09017, -2.800169)], [(-10.0,
      0.0), (9.472136, 0.726543), (0.527864, 3.077684)]]> : tensor<2x3xcomplex<f32>>
  return
}

// -----

// An even length ignores two imaginary parts.
func.func @main() {
  %a = stablehlo.constant dense<[(-4.0, 2.0), (4.0, 3.0), (2.0, -1.0)]> : tensor<3xcomplex<f32>>
  %result = "stablehlo.fft"(%a) <{fft_type = #stablehlo<fft_type IRFFT>, fft_length = array<i64: 4>}>
      : (tensor<3xcomplex<f32>>) -> tensor<4xf32>
  check.expect_almost_eq_const %result, dense<[1.5, -3.0, -2.5, 0.0]> : tensor<4xf32>
  return
}

// -----

// An odd length from as many numbers.
func.func @main() {
  %a = stablehlo.constant dense<[[(3.0, 2.0), (1.0, 0.0), (1.0, -4.0)], [(-1.0, -4.0), (-1.0, -3.0), (-1.0,
      0.0)]]> : tensor<2x3xcomplex<f32>>
  %a_dynamic = stablehlo.convert %a : (tensor<2x3xcomplex<f32>>) -> tensor<?x?xcomplex<f32>>
  %result = "stablehlo.fft"(%a_dynamic) <{fft_type = #stablehlo<fft_type IRFFT>, fft_length = array<i64: 2, 5>}>
      : (tensor<?x?xcomplex<f32>>) -> tensor<?x?xf32>
  %static0 = stablehlo.convert %result : (tensor<?x?xf32>) -> tensor<2x5xf32>
  check.expect_almost_eq_const %static0, dense<[[0.2, 1.240862, -0.208174, 0.608174, -0.840862], [1.2, 0.099594,
      -0.913516, 1.313516, 0.300406]]> : tensor<2x5xf32>
  return
}

// -----

// An empty line.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<2x0xf32>
  %result = "stablehlo.fft"(%a) <{fft_type = #stablehlo<fft_type RFFT>, fft_length = array<i64: 0>}>
      : (tensor<2x0xf32>) -> tensor<2x0xcomplex<f32>>
  check.expect_eq_const %result, dense<> : tensor<2x0xcomplex<f32>>
  return
}
