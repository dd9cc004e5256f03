// Floats saturate in an integer type, and integers wrap.
func.func @main() {
  %0 = stablehlo.constant dense<[-1.5, 300.0, 0x7FC00000, 0x7F800000]> : tensor<4xf32>
  %1 = stablehlo.convert %0 : (tensor<4xf32>) -> tensor<4xui8>
  check.expect_eq_const %1, dense<[0, 255, 0, 255]> : tensor<4xui8>
  %2 = stablehlo.constant dense<[1.0e30, -1.0e30]> : tensor<2xf64>
  %3 = stablehlo.convert %2 : (tensor<2xf64>) -> tensor<2xi64>
  check.expect_eq_const %3, dense<[9223372036854775807, -9223372036854775808]> : tensor<2xi64>
  %4 = stablehlo.constant dense<[300, -1]> : tensor<2xi32>
  %5 = stablehlo.convert %4 : (tensor<2xi32>) -> tensor<2xui4>
  check.expect_eq_const %5, dense<[12, 15]> : tensor<2xui4>
  return
}

// -----

// Anything other than zero is true.
func.func @main() {
  %0 = stablehlo.constant dense<[0.25, -0.0, 0x7FC00000]> : tensor<3xf32>
  %1 = stablehlo.convert %0 : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %1, dense<[true, false, true]> : tensor<3xi1>
  %2 = stablehlo.constant dense<[2, 0]> : tensor<2xi32>
  %3 = stablehlo.convert %2 : (tensor<2xi32>) -> tensor<2xi1>
  check.expect_eq_const %3, dense<[true, false]> : tensor<2xi1>
  %4 = stablehlo.constant dense<[true, false]> : tensor<2xi1>
  %5 = stablehlo.convert %4 : (tensor<2xi1>) -> tensor<2xcomplex<f32>>
  check.expect_eq_const %5, dense<[(1.0, 0.0), (0.0, 0.0)]> : tensor<2xcomplex<f32>>
  return
}

// -----

// A conversion rounds once: a step through f32 or f64 would round these down.
func.func @main() {
  %0 = stablehlo.constant dense<1.00390625001> : tensor<f64>
  %1 = stablehlo.convert %0 : (tensor<f64>) -> tensor<bf16>
  check.expect_eq_const %1, dense<1.0078125> : tensor<bf16>
  %2 = stablehlo.constant dense<1152921573326323713> : tensor<i64>
  %3 = stablehlo.convert %2 : (tensor<i64>) -> tensor<f32>
  check.expect_eq_const %3, dense<0x5D800001> : tensor<f32>
  return
}

// -----

// Pieces narrower than a byte go lowest first, and keep their sign.
func.func @main() {
  %0 = stablehlo.constant dense<0x8F> : tensor<ui8>
  %1 = stablehlo.bitcast_convert %0 : (tensor<ui8>) -> tensor<2xi4>
  check.expect_eq_const %1, dense<[-1, -8]> : tensor<2xi4>
  %2 = stablehlo.constant dense<[-1, 2]> : tensor<2xi4>
  %3 = stablehlo.bitcast_convert %2 : (tensor<2xi4>) -> tensor<ui8>
  check.expect_eq_const %3, dense<47> : tensor<ui8>
  %4 = stablehlo.constant dense<[true, false, true, true]> : tensor<4xi1>
  %5 = stablehlo.bitcast_convert %4 : (tensor<4xi1>) -> tensor<i4>
  check.expect_eq_const %5, dense<-3> : tensor<i4>
  %6 = stablehlo.constant dense<[1.0, -6.0]> : tensor<2xf4E2M1FN>
  %7 = stablehlo.bitcast_convert %6 : (tensor<2xf4E2M1FN>) -> tensor<2xui4>
  check.expect_eq_const %7, dense<[2, 15]> : tensor<2xui4>
  return
}

// -----

// A complex number starts with its real part.
func.func @main() {
  %0 = stablehlo.constant dense<[(0x00000000, 0x3FF00000), (0x00000000, 0xC0000000)]> : tensor<2xcomplex<f32>>
  %1 = stablehlo.bitcast_convert %0 : (tensor<2xcomplex<f32>>) -> tensor<complex<f64>>
  check.expect_eq_const %1, dense<(1.0, -2.0)> : tensor<complex<f64>>
  return
}
