// Pairs along the first even dimension, and a counter that wraps. All values here are XLA's.
func.func @main() {
  %a = stablehlo.constant dense<[81985529216486895, 18446744073709551614]> : tensor<2xui64>
  %result:2 = "stablehlo.rng_bit_generator"(%a) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x2x2xui32>)
  check.expect_eq_const %result#0, dense<[81985529216486895, 4]> : tensor<2xui64>
  check.expect_eq_const %result#1, dense<[[[2968789339, 188576916], [3784990900, 2901984476]], [[2862930057,
      1973758215], [1798685940, 3554510355]], [[902882801, 2083461592], [2396094436, 42261475]]]> : tensor<3x2x2xui32>
  return
}

// -----

// Pairs along the largest dimension, of which the last is cut.
func.func @main() {
  %a = stablehlo.constant dense<[81985529216486895, 18446744073709551614]> : tensor<2xui64>
  %result:2 = "stablehlo.rng_bit_generator"(%a) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3x5xui8>)
  check.expect_eq_const %result#0, dense<[81985529216486895, 7]> : tensor<2xui64>
  check.expect_eq_const %result#1, dense<[[91, 180, 148, 220, 137], [7, 19, 241, 228, 216], [189, 24, 158, 65,
      50]]> : tensor<3x5xui8>
  return
}

// -----

// A scalar.
func.func @main() {
  %a = stablehlo.constant dense<[81985529216486895, 18446744073709551614]> : tensor<2xui64>
  %result:2 = "stablehlo.rng_bit_generator"(%a) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<ui16>)
  check.expect_eq_const %result#0, dense<[81985529216486895, 18446744073709551615]> : tensor<2xui64>
  check.expect_eq_const %result#1, dense<8539> : tensor<ui16>
  return
}

// -----

// Wide elements.
func.func @main() {
  %a = stablehlo.constant dense<[81985529216486895, 18446744073709551614]> : tensor<2xui64>
  %result:2 = "stablehlo.rng_bit_generator"(%a) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui64>)
  check.expect_eq_const %result#0, dense<[81985529216486895, 1]> : tensor<2xui64>
  check.expect_eq_const %result#1, dense<[16256412134126395739, 12463928418108273812,
      7725297290937948297]> : tensor<3xui64>
  return
}

// -----

// Philox, with a carry into the high half of the counter.
func.func @main() {
  %a = stablehlo.constant dense<[81985529216486895, 18446744073709551614]> : tensor<2xui64>
  %result:2 = "stablehlo.rng_bit_generator"(%a) <{rng_algorithm = #stablehlo<rng_algorithm PHILOX>}>
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<9xui32>)
  check.expect_eq_const %result#0, dense<[81985529216486895, 1]> : tensor<2xui64>
  check.expect_eq_const %result#1, dense<[172511636, 1103493126, 3598856174, 948282324, 1105943027, 812877280,
      1535849353, 2724394620, 1879495268]> : tensor<9xui32>
  return
}

// -----

// The default, with wide elements.
func.func @main() {
  %a = stablehlo.constant dense<[81985529216486895, 18446744073709551614]> : tensor<2xui64>
  %result:2 = "stablehlo.rng_bit_generator"(%a) <{rng_algorithm = #stablehlo<rng_algorithm DEFAULT>}>
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<3xui64>)
  check.expect_eq_const %result#0, dense<[81985529216486895, 0]> : tensor<2xui64>
  check.expect_eq_const %result#1, dense<[4739466887703318932, 4072841572553732078,
      3491281334367377907]> : tensor<3xui64>
  return
}
