// Row-major order is kept.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %result = "stablehlo.reshape"(%a) : (tensor<3x4xi32>) -> tensor<2x3x2xi32>
  check.expect_eq_const %result, dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : tensor<2x3x2xi32>
  return
}

// -----

// An empty tensor.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<0x3xi32>
  %result = "stablehlo.reshape"(%a) : (tensor<0x3xi32>) -> tensor<5x0xi32>
  check.expect_eq_const %result, dense<> : tensor<5x0xi32>
  return
}

// -----

// A bounded dimension takes the size that fits.
func.func @main() {
  %static_a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %a = tensor.cast %static_a : tensor<3x4xi32> to tensor<?x4xi32, #stablehlo.bounds<5, ?>>
  %result = "stablehlo.reshape"(%a)
    : (tensor<?x4xi32, #stablehlo.bounds<5, ?>>) -> tensor<?x2xi32, #stablehlo.bounds<10, ?>>
  %static = tensor.cast %result : tensor<?x2xi32, #stablehlo.bounds<10, ?>> to tensor<6x2xi32>
  check.expect_eq_const %static, dense<[[1, 2], [3, 4], [5, 6], [7, 8], [9, 10], [11, 12]]> : tensor<6x2xi32>
  return
}

// -----

// A complex scalar.
func.func @main() {
  %a = stablehlo.constant dense<[[(1.0, 2.0)]]> : tensor<1x1xcomplex<f64>>
  %result = "stablehlo.reshape"(%a) : (tensor<1x1xcomplex<f64>>) -> tensor<complex<f64>>
  check.expect_eq_const %result, dense<(1.0, 2.0)> : tensor<complex<f64>>
  return
}
