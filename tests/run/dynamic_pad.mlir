// Amounts may be negative.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %c = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %d = stablehlo.constant dense<[1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  %result = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xi32>, tensor<i32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xi32>
  %static = tensor.cast %result : tensor<?xi32> to tensor<5xi32>
  check.expect_eq_const %static, dense<[9, 2, 9, 3, 9]> : tensor<5xi32>
  return
}
