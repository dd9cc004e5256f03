// A vector times a matrix.
func.func @main() {
  %a = stablehlo.constant dense<[-3, -2, 4]> : tensor<3xi32>
  %b = stablehlo.constant dense<[[-1, 0], [-2, -3], [-1, 1]]> : tensor<3x2xi32>
  %result = "stablehlo.dot"(%a, %b) : (tensor<3xi32>, tensor<3x2xi32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[3, 10]> : tensor<2xi32>
  return
}

// -----

// Two vectors.
func.func @main() {
  %a = stablehlo.constant dense<[-3, -2, 4]> : tensor<3xi32>
  %b = stablehlo.constant dense<[-3, -2, 4]> : tensor<3xi32>
  %result = "stablehlo.dot"(%a, %b) : (tensor<3xi32>, tensor<3xi32>) -> tensor<i32>
  check.expect_eq_const %result, dense<29> : tensor<i32>
  return
}
