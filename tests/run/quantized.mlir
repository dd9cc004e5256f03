// Ties go to even, the storage range clamps, and NaN is stored as 0.
func.func @main() {
  %0 = stablehlo.constant dense<[0.25, 0.75, -900.0, 0x7F800000, 0x7FC00000]> : tensor<5xf32>
  %1 = stablehlo.uniform_quantize %0 : (tensor<5xf32>) -> tensor<5x!quant.uniform<i8<-100:100>:f32, 0.5:2>>
  %2 = stablehlo.bitcast_convert %1 : (tensor<5x!quant.uniform<i8<-100:100>:f32, 0.5:2>>) -> tensor<5xi8>
  check.expect_eq_const %2, dense<[2, 4, -100, 100, 0]> : tensor<5xi8>
  return
}

// -----

// The top of a 32-bit range, which f32 cannot hold.
func.func @main() {
  %0 = stablehlo.constant dense<[1.0e20, -1.0e20]> : tensor<2xf32>
  %1 = stablehlo.uniform_quantize %0 : (tensor<2xf32>) -> tensor<2x!quant.uniform<i32:f32, 1.0>>
  %2 = stablehlo.bitcast_convert %1 : (tensor<2x!quant.uniform<i32:f32, 1.0>>) -> tensor<2xi32>
  check.expect_eq_const %2, dense<[2147483647, -2147483648]> : tensor<2xi32>
  return
}

// -----

// The distance to the zero point may be more than the storage type holds.
func.func @main() {
  %0 = stablehlo.constant dense<[127, -128]> : tensor<2xi8>
  %1 = stablehlo.bitcast_convert %0 : (tensor<2xi8>) -> tensor<2x!quant.uniform<i8:f32, 0.5:-128>>
  %2 = stablehlo.uniform_dequantize %1 : (tensor<2x!quant.uniform<i8:f32, 0.5:-128>>) -> tensor<2xf32>
  check.expect_eq_const %2, dense<[127.5, 0.0]> : tensor<2xf32>
  return
}

// -----

// Each index along the quantization dimension has its own scale.
func.func @main() {
  %0 = stablehlo.constant dense<8.0> : tensor<2x2x2xf32>
  %1 = stablehlo.uniform_quantize %0 : (tensor<2x2x2xf32>) -> tensor<2x2x2x!quant.uniform<i8:f32:1, {1.0, 4.0:1}>>
  %2 = stablehlo.bitcast_convert %1 : (tensor<2x2x2x!quant.uniform<i8:f32:1, {1.0, 4.0:1}>>) -> tensor<2x2x2xi8>
  check.expect_eq_const %2, dense<[[[8, 8], [3, 3]], [[8, 8], [3, 3]]]> : tensor<2x2x2xi8>
  %3 = stablehlo.uniform_quantize %1 : (tensor<2x2x2x!quant.uniform<i8:f32:1, {1.0, 4.0:1}>>) -> tensor<2x2x2x!quant.uniform<i8:f32, 2.0>>
  %4 = stablehlo.add %1, %3 : (tensor<2x2x2x!quant.uniform<i8:f32:1, {1.0, 4.0:1}>>, tensor<2x2x2x!quant.uniform<i8:f32, 2.0>>) -> tensor<2x2x2x!quant.uniform<i8:f32:1, {1.0, 4.0:1}>>
  %5 = stablehlo.bitcast_convert %4 : (tensor<2x2x2x!quant.uniform<i8:f32:1, {1.0, 4.0:1}>>) -> tensor<2x2x2xi8>
  check.expect_eq_const %5, dense<[[[16, 16], [5, 5]], [[16, 16], [5, 5]]]> : tensor<2x2x2xi8>
  return
}

// -----

// A constant with `u4` storage is written with signless integers.
func.func @main() {
  %0 = "stablehlo.constant"() {value = dense<[-1, 3]> : tensor<2xi4>} : () -> tensor<2x!quant.uniform<u4:f32, 1.0>>
  %1 = stablehlo.uniform_dequantize %0 : (tensor<2x!quant.uniform<u4:f32, 1.0>>) -> tensor<2xf32>
  check.expect_eq_const %1, dense<[15.0, 3.0]> : tensor<2xf32>
  return
}

// -----

// Ops work on the floats, whatever the scales.
func.func @main() {
  %0 = stablehlo.constant dense<[1.0, 4.0]> : tensor<2xf32>
  %1 = stablehlo.uniform_quantize %0 : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.25>>
  %2 = stablehlo.constant dense<[2.0, 3.0]> : tensor<2xf32>
  %3 = stablehlo.uniform_quantize %2 : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 1.0:-5>>
  %4 = stablehlo.compare LT, %1, %3 : (tensor<2x!quant.uniform<i8:f32, 0.25>>, tensor<2x!quant.uniform<i8:f32, 1.0:-5>>) -> tensor<2xi1>
  check.expect_eq_const %4, dense<[true, false]> : tensor<2xi1>
  %5 = stablehlo.multiply %1, %3 : (tensor<2x!quant.uniform<i8:f32, 0.25>>, tensor<2x!quant.uniform<i8:f32, 1.0:-5>>) -> tensor<2x!quant.uniform<i8:f32, 2.0>>
  %6 = stablehlo.bitcast_convert %5 : (tensor<2x!quant.uniform<i8:f32, 2.0>>) -> tensor<2xi8>
  check.expect_eq_const %6, dense<[1, 6]> : tensor<2xi8>
  %7 = stablehlo.negate %1 : tensor<2x!quant.uniform<i8:f32, 0.25>>
  %8 = stablehlo.select %4, %1, %7 : (tensor<2xi1>, tensor<2x!quant.uniform<i8:f32, 0.25>>, tensor<2x!quant.uniform<i8:f32, 0.25>>) -> tensor<2x!quant.uniform<i8:f32, 0.5>>
  %9 = stablehlo.bitcast_convert %8 : (tensor<2x!quant.uniform<i8:f32, 0.5>>) -> tensor<2xi8>
  check.expect_eq_const %9, dense<[2, -8]> : tensor<2xi8>
  %10 = "stablehlo.iota"() {iota_dimension = 0 : i64} : () -> tensor<3x!quant.uniform<i8:f32, 0.5:1>>
  %11 = stablehlo.bitcast_convert %10 : (tensor<3x!quant.uniform<i8:f32, 0.5:1>>) -> tensor<3xi8>
  check.expect_eq_const %11, dense<[1, 3, 5]> : tensor<3xi8>
  return
}

// -----

// A quantized value is finite even where its float is not.
func.func @main() {
  %0 = stablehlo.constant dense<100> : tensor<1xi8>
  %1 = stablehlo.bitcast_convert %0 : (tensor<1xi8>) -> tensor<1x!quant.uniform<i8:f16, 1000.0>>
  %2 = stablehlo.is_finite %1 : (tensor<1x!quant.uniform<i8:f16, 1000.0>>) -> tensor<1xi1>
  check.expect_eq_const %2, dense<true> : tensor<1xi1>
  return
}

// -----

// The casts of the `quant` dialect.
func.func @main() {
  %0 = stablehlo.constant dense<[1.0, 100.0]> : tensor<2xf32>
  %1 = "quant.qcast"(%0) : (tensor<2xf32>) -> tensor<2x!quant.uniform<u8:f32, 0.5>>
  %2 = "quant.scast"(%1) : (tensor<2x!quant.uniform<u8:f32, 0.5>>) -> tensor<2xi8>
  check.expect_eq_const %2, dense<[2, -56]> : tensor<2xi8>
  %3 = "quant.dcast"(%1) : (tensor<2x!quant.uniform<u8:f32, 0.5>>) -> tensor<2xf32>
  check.expect_eq_const %3, dense<[1.0, 100.0]> : tensor<2xf32>
  return
}
