// Starts are clamped at both ends.
func.func @main() {
  %a = stablehlo.constant dense<[[0, 0, 0], [0, 0, 0], [0, 0, 0]]> : tensor<3x3xi32>
  %b = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %c = stablehlo.constant dense<9223372036854775807> : tensor<i64>
  %d = stablehlo.constant dense<-9223372036854775808> : tensor<i64>
  %result = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x3xi32>, tensor<2x2xi32>, tensor<i64>, tensor<i64>) -> tensor<3x3xi32>
  check.expect_eq_const %result, dense<[[0, 0, 0], [1, 2, 0], [3, 4, 0]]> : tensor<3x3xi32>
  return
}

// -----

// A large unsigned start is not negative.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<[9]> : tensor<1xi32>
  %c = stablehlo.constant dense<200> : tensor<ui8>
  %result = "stablehlo.dynamic_update_slice"(%a, %b, %c) : (tensor<3xi32>, tensor<1xi32>, tensor<ui8>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[1, 2, 9]> : tensor<3xi32>
  return
}

// -----

// An empty update.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<> : tensor<0xi32>
  %c = stablehlo.constant dense<5> : tensor<i32>
  %result = "stablehlo.dynamic_update_slice"(%a, %b, %c) : (tensor<3xi32>, tensor<0xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[1, 2, 3]> : tensor<3xi32>
  return
}

// -----

// A scalar is replaced.
func.func @main() {
  %a = stablehlo.constant dense<1> : tensor<i32>
  %b = stablehlo.constant dense<2> : tensor<i32>
  %result = "stablehlo.dynamic_update_slice"(%a, %b) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %result, dense<2> : tensor<i32>
  return
}
