func.func @floats_without_a_sign() {
  %x = stablehlo.constant dense<[0.0, -0.0, -1.0, 1.0625, 114688.0, 1.0e9]> : tensor<6xf32>
  %0 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E5M3FNU>
  %1 = stablehlo.bitcast_convert %0 : (tensor<6xf8E5M3FNU>) -> tensor<6xui8>
  check.expect_eq_const %1, dense<[0, 0, 0xFF, 0x78, 0xFE, 0xFF]> : tensor<6xui8>
  %2 = stablehlo.convert %x : (tensor<6xf32>) -> tensor<6xf8E8M0FNU>
  %3 = stablehlo.bitcast_convert %2 : (tensor<6xf8E8M0FNU>) -> tensor<6xui8>
  check.expect_eq_const %3, dense<[0xFF, 0xFF, 0xFF, 127, 144, 157]> : tensor<6xui8>
  return
}

// -----

func.func @complex_halves() {
  %re = stablehlo.constant dense<[3.0, 1.0]> : tensor<2xf16>
  %im = stablehlo.constant dense<[4.0, 0.0]> : tensor<2xf16>
  %z = stablehlo.complex %re, %im : tensor<2xcomplex<f16>>
  %square = stablehlo.multiply %z, %z : tensor<2xcomplex<f16>>
  check.expect_eq_const %square, dense<[(-7.0, 24.0), (1.0, 0.0)]> : tensor<2xcomplex<f16>>
  %size = stablehlo.abs %square : (tensor<2xcomplex<f16>>) -> tensor<2xf16>
  check.expect_eq_const %size, dense<[25.0, 1.0]> : tensor<2xf16>
  %w = stablehlo.convert %z : (tensor<2xcomplex<f16>>) -> tensor<2xcomplex<bf16>>
  %dot = stablehlo.dot_general %w, %w, contracting_dims = [0] x [0]
      : (tensor<2xcomplex<bf16>>, tensor<2xcomplex<bf16>>) -> tensor<complex<bf16>>
  check.expect_eq_const %dot, dense<(-6.0, 24.0)> : tensor<complex<bf16>>
  %spectrum = stablehlo.fft %re, type = RFFT, length = [2] : (tensor<2xf16>) -> tensor<2xcomplex<f16>>
  check.expect_eq_const %spectrum, dense<[(4.0, 0.0), (2.0, 0.0)]> : tensor<2xcomplex<f16>>
  return
}

// -----

// Long enough that the tensors share the resource's bytes.
func.func @narrow_data_of_a_resource() {
  %signed = stablehlo.constant dense_resource<bytes> : tensor<2x10xi4>
  %0 = stablehlo.convert %signed : (tensor<2x10xi4>) -> tensor<2x10xi32>
  check.expect_eq_const %0, dense<[[-1, -8, 7, 2, 0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, -1]]> : tensor<2x10xi32>
  %booleans = stablehlo.constant dense_resource<bytes> : tensor<2x10xi1>
  %1 = stablehlo.convert %booleans : (tensor<2x10xi1>) -> tensor<2x10xi32>
  check.expect_eq_const %1, dense<[[1, 1, 1, 1, 1, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]]> : tensor<2x10xi32>
  return
}

{-# dialect_resources: { builtin: { bytes: "0x010000000F080702F00000000000000000000000000000FF" } } #-}

// -----

func.func @packed_booleans() {
  %0 = stablehlo.constant dense<"0x0502"> : tensor<10xi1>
  check.expect_eq_const %0, dense<[1, 0, 1, 0, 0, 0, 0, 0, 0, 1]> : tensor<10xi1>
  return
}
