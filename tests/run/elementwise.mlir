// Booleans add as OR and multiply as AND.
func.func @main() {
  %0 = stablehlo.constant dense<[true, true, false]> : tensor<3xi1>
  %1 = stablehlo.constant dense<[true, false, false]> : tensor<3xi1>
  %2 = stablehlo.add %0, %1 : tensor<3xi1>
  check.expect_eq_const %2, dense<[true, true, false]> : tensor<3xi1>
  %3 = stablehlo.multiply %0, %1 : tensor<3xi1>
  check.expect_eq_const %3, dense<[true, false, false]> : tensor<3xi1>
  %4 = stablehlo.xor %0, %1 : tensor<3xi1>
  check.expect_eq_const %4, dense<[false, true, false]> : tensor<3xi1>
  %5 = stablehlo.minimum %0, %1 : tensor<3xi1>
  check.expect_eq_const %5, dense<[true, false, false]> : tensor<3xi1>
  return
}

// -----

// Narrow integers wrap at their own width.
func.func @main() {
  %0 = stablehlo.constant dense<[7, -8, 5]> : tensor<3xi4>
  %1 = stablehlo.constant dense<[1, -1, 3]> : tensor<3xi4>
  %2 = stablehlo.add %0, %1 : tensor<3xi4>
  check.expect_eq_const %2, dense<[-8, 7, -8]> : tensor<3xi4>
  %3 = stablehlo.multiply %0, %1 : tensor<3xi4>
  check.expect_eq_const %3, dense<[7, -8, -1]> : tensor<3xi4>
  %4 = stablehlo.divide %0, %1 : tensor<3xi4>
  check.expect_eq_const %4, dense<[7, -8, 1]> : tensor<3xi4>
  %5 = stablehlo.shift_left %0, %1 : tensor<3xi4>
  check.expect_eq_const %5, dense<[-2, 0, -8]> : tensor<3xi4>
  %6 = stablehlo.shift_right_logical %0, %1 : tensor<3xi4>
  check.expect_eq_const %6, dense<[3, 0, 0]> : tensor<3xi4>
  return
}

// -----

// Bits are counted at the width of the type.
func.func @main() {
  %0 = stablehlo.constant dense<[-1, 0, 2]> : tensor<3xi4>
  %1 = stablehlo.popcnt %0 : tensor<3xi4>
  check.expect_eq_const %1, dense<[4, 0, 1]> : tensor<3xi4>
  %2 = stablehlo.count_leading_zeros %0 : tensor<3xi4>
  check.expect_eq_const %2, dense<[0, 4, 2]> : tensor<3xi4>
  %3 = stablehlo.not %0 : tensor<3xi4>
  check.expect_eq_const %3, dense<[0, -1, -3]> : tensor<3xi4>
  return
}

// -----

// Division never traps.
func.func @main() {
  %0 = stablehlo.constant dense<[-9223372036854775808, 9, -9]> : tensor<3xi64>
  %1 = stablehlo.constant dense<[-1, 0, 4]> : tensor<3xi64>
  %2 = stablehlo.divide %0, %1 : tensor<3xi64>
  check.expect_eq_const %2, dense<[-9223372036854775808, -1, -2]> : tensor<3xi64>
  %3 = stablehlo.remainder %0, %1 : tensor<3xi64>
  check.expect_eq_const %3, dense<[0, 9, -1]> : tensor<3xi64>
  return
}

// -----

// Unsigned integers with the top bit set.
func.func @main() {
  %0 = stablehlo.constant dense<[200, 128]> : tensor<2xui8>
  %1 = stablehlo.constant dense<[0, 3]> : tensor<2xui8>
  %2 = stablehlo.divide %0, %1 : tensor<2xui8>
  check.expect_eq_const %2, dense<[255, 42]> : tensor<2xui8>
  %3 = stablehlo.maximum %0, %1 : tensor<2xui8>
  check.expect_eq_const %3, dense<[200, 128]> : tensor<2xui8>
  %4 = stablehlo.shift_right_arithmetic %0, %1 : tensor<2xui8>
  check.expect_eq_const %4, dense<[200, 240]> : tensor<2xui8>
  return
}

// -----

// Integer powers.
func.func @main() {
  %0 = stablehlo.constant dense<[3, 2, -1, 1, 0]> : tensor<5xi32>
  %1 = stablehlo.constant dense<[4, -1, -3, -8, 0]> : tensor<5xi32>
  %2 = stablehlo.power %0, %1 : tensor<5xi32>
  check.expect_eq_const %2, dense<[81, 0, -1, 1, 1]> : tensor<5xi32>
  return
}

// -----

// Each op rounds to its own type, with ties to even.
func.func @main() {
  %0 = stablehlo.constant dense<[256.0, 258.0]> : tensor<2xbf16>
  %1 = stablehlo.constant dense<[1.0, 1.0]> : tensor<2xbf16>
  %2 = stablehlo.add %0, %1 : tensor<2xbf16>
  check.expect_eq_const %2, dense<[256.0, 260.0]> : tensor<2xbf16>
  return
}

// -----

// The two zeros and NaN, bit for bit.
func.func @main() {
  %0 = stablehlo.constant dense<[-0.0, 0.0, 0x7FC00001]> : tensor<3xf32>
  %1 = stablehlo.constant dense<[0.0, -0.0, 1.0]> : tensor<3xf32>
  %2 = stablehlo.maximum %0, %1 : tensor<3xf32>
  %3 = stablehlo.bitcast_convert %2 : (tensor<3xf32>) -> tensor<3xui32>
  check.expect_eq_const %3, dense<[0, 0, 0x7FC00000]> : tensor<3xui32>
  %4 = stablehlo.minimum %0, %1 : tensor<3xf32>
  %5 = stablehlo.bitcast_convert %4 : (tensor<3xf32>) -> tensor<3xui32>
  check.expect_eq_const %5, dense<[0x80000000, 0x80000000, 0x7FC00000]> : tensor<3xui32>
  %6 = stablehlo.negate %0 : tensor<3xf32>
  %7 = stablehlo.bitcast_convert %6 : (tensor<3xf32>) -> tensor<3xui32>
  check.expect_eq_const %7, dense<[0, 0x80000000, 0xFFC00001]> : tensor<3xui32>
  return
}

// -----

// Complex arithmetic and order.
func.func @main() {
  %0 = stablehlo.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %1 = stablehlo.constant dense<[(1.0, -1.0), (0.0, 2.0)]> : tensor<2xcomplex<f32>>
  %2 = stablehlo.multiply %0, %1 : tensor<2xcomplex<f32>>
  check.expect_eq_const %2, dense<[(3.0, 1.0), (-8.0, 6.0)]> : tensor<2xcomplex<f32>>
  %3 = stablehlo.divide %0, %1 : tensor<2xcomplex<f32>>
  check.expect_eq_const %3, dense<[(-0.5, 1.5), (2.0, -1.5)]> : tensor<2xcomplex<f32>>
  %4 = stablehlo.minimum %0, %1 : tensor<2xcomplex<f32>>
  check.expect_eq_const %4, dense<[(1.0, -1.0), (0.0, 2.0)]> : tensor<2xcomplex<f32>>
  %5 = stablehlo.imag %0 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %6 = stablehlo.real %0 : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
  %7 = stablehlo.complex %5, %6 : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xcomplex<f32>>
  check.expect_eq_const %7, dense<[(2.0, 1.0), (4.0, 3.0)]> : tensor<2xcomplex<f32>>
  return
}

// -----

// A float is its own real part.
func.func @main() {
  %0 = stablehlo.constant dense<[1.5, -2.0]> : tensor<2xf16>
  %1 = stablehlo.real %0 : tensor<2xf16>
  check.expect_eq_const %1, dense<[1.5, -2.0]> : tensor<2xf16>
  %2 = stablehlo.imag %0 : tensor<2xf16>
  check.expect_eq_const %2, dense<0.0> : tensor<2xf16>
  return
}

// -----

// Comparison with and without the total order.
func.func @main() {
  %0 = stablehlo.constant dense<[0x7FC00000, -0.0, 0xFFC00000]> : tensor<3xf32>
  %1 = stablehlo.constant dense<[0x7FC00000, 0.0, 0xFF800000]> : tensor<3xf32>
  %2 = stablehlo.compare EQ, %0, %1, FLOAT : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %2, dense<[false, true, false]> : tensor<3xi1>
  %3 = stablehlo.compare NE, %0, %1 : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %3, dense<[true, false, true]> : tensor<3xi1>
  %4 = stablehlo.compare EQ, %0, %1, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %4, dense<[true, false, false]> : tensor<3xi1>
  %5 = stablehlo.compare LT, %0, %1, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %5, dense<[false, true, true]> : tensor<3xi1>
  %6 = stablehlo.compare GE, %0, %1, TOTALORDER : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %6, dense<[true, false, false]> : tensor<3xi1>
  return
}

// -----

// Operands of rank 0 serve every element, and `max` wins over `min`.
func.func @main() {
  %0 = stablehlo.constant dense<[1, 5, 9]> : tensor<3xi16>
  %1 = stablehlo.constant dense<[0, 7, 8]> : tensor<3xi16>
  %2 = stablehlo.constant dense<4> : tensor<i16>
  %3 = stablehlo.clamp %2, %0, %1 : (tensor<i16>, tensor<3xi16>, tensor<3xi16>) -> tensor<3xi16>
  check.expect_eq_const %3, dense<[0, 5, 8]> : tensor<3xi16>
  %4 = stablehlo.constant dense<false> : tensor<i1>
  %5 = stablehlo.select %4, %0, %1 : (tensor<i1>, tensor<3xi16>, tensor<3xi16>) -> tensor<3xi16>
  check.expect_eq_const %5, dense<[0, 7, 8]> : tensor<3xi16>
  return
}

// -----

// Tensors without elements.
func.func @main() {
  %0 = stablehlo.constant dense<> : tensor<0x3xf32>
  %1 = stablehlo.constant dense<1.0> : tensor<f32>
  %2 = stablehlo.tanh %0 : tensor<0x3xf32>
  %3 = stablehlo.clamp %1, %2, %1 : (tensor<f32>, tensor<0x3xf32>, tensor<f32>) -> tensor<0x3xf32>
  check.expect_eq_const %3, dense<> : tensor<0x3xf32>
  %4 = stablehlo.bitcast_convert %0 : (tensor<0x3xf32>) -> tensor<0x3x8xi4>
  check.expect_eq_const %4, dense<> : tensor<0x3x8xi4>
  %5 = "stablehlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<0x1000000000000xi8>
  check.expect_eq_const %5, dense<> : tensor<0x1000000000000xi8>
  return
}

// -----

// An index wraps in a narrow type.
func.func @main() {
  %0 = "stablehlo.iota"() {iota_dimension = 0 : i64} : () -> tensor<5x1xui2>
  check.expect_eq_const %0, dense<[[0], [1], [2], [3], [0]]> : tensor<5x1xui2>
  %1 = "stablehlo.iota"() {iota_dimension = 0 : i64} : () -> tensor<2xcomplex<f32>>
  check.expect_eq_const %1, dense<[(0.0, 0.0), (1.0, 0.0)]> : tensor<2xcomplex<f32>>
  return
}

// -----

// Dynamic sizes come from the operands.
func.func @main() {
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %1 = stablehlo.convert %0 : (tensor<2xi32>) -> tensor<?xf32>
  %2 = stablehlo.multiply %1, %1 : tensor<?xf32>
  %3 = stablehlo.add %2, %1 : (tensor<?xf32>, tensor<?xf32>) -> tensor<2xf32>
  check.expect_eq_const %3, dense<[2.0, 6.0]> : tensor<2xf32>
  return
}

// -----

// NaN needs a mantissa.
func.func @main() {
  %0 = stablehlo.constant dense<0x7FC00000> : tensor<f32>
  %1 = "stablehlo.reduce_precision"(%0) {exponent_bits = 5 : i32, mantissa_bits = 0 : i32} : (tensor<f32>) -> tensor<f32>
  %2 = stablehlo.bitcast_convert %1 : (tensor<f32>) -> tensor<ui32>
  check.expect_eq_const %2, dense<0x7F800000> : tensor<ui32>
  %3 = "stablehlo.reduce_precision"(%0) {exponent_bits = 5 : i32, mantissa_bits = 1 : i32} : (tensor<f32>) -> tensor<f32>
  %4 = stablehlo.bitcast_convert %3 : (tensor<f32>) -> tensor<ui32>
  check.expect_eq_const %4, dense<0x7FC00000> : tensor<ui32>
  return
}
