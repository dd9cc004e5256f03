// Starts are clamped at both ends.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<-9223372036854775808> : tensor<i64>
  %c = stablehlo.constant dense<9223372036854775807> : tensor<i64>
  %result = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2, 2>}>
    : (tensor<3x4xi32>, tensor<i64>, tensor<i64>) -> tensor<2x2xi32>
  check.expect_eq_const %result, dense<[[3, 4], [7, 8]]> : tensor<2x2xi32>
  return
}

// -----

// A large unsigned start is not negative.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<18446744073709551615> : tensor<ui64>
  %result = "stablehlo.dynamic_slice"(%a, %b) <{slice_sizes = array<i64: 1>}>
    : (tensor<3xi32>, tensor<ui64>) -> tensor<1xi32>
  check.expect_eq_const %result, dense<[3]> : tensor<1xi32>
  return
}

// -----

// An empty slice.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<7> : tensor<i4>
  %result = "stablehlo.dynamic_slice"(%a, %b) <{slice_sizes = array<i64: 0>}>
    : (tensor<3xi32>, tensor<i4>) -> tensor<0xi32>
  check.expect_eq_const %result, dense<> : tensor<0xi32>
  return
}
