// Strides.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<[0, 1]> : tensor<2xi64>
  %c = stablehlo.constant dense<[3, 4]> : tensor<2xi64>
  %d = stablehlo.constant dense<[2, 2]> : tensor<2xi64>
  %result = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<3x4xi32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xi32>
  %static = tensor.cast %result : tensor<?x?xi32> to tensor<2x2xi32>
  check.expect_eq_const %static, dense<[[2, 4], [10, 12]]> : tensor<2x2xi32>
  return
}

// -----

// A box with unit strides is moved inside.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<[2, -1]> : tensor<2xi64>
  %c = stablehlo.constant dense<[4, 1]> : tensor<2xi64>
  %d = stablehlo.constant dense<[1, 1]> : tensor<2xi64>
  %result = "stablehlo.real_dynamic_slice"(%a, %b, %c, %d)
    : (tensor<3x4xi32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<?x?xi32>
  %static = tensor.cast %result : tensor<?x?xi32> to tensor<2x2xi32>
  check.expect_eq_const %static, dense<[[5, 6], [9, 10]]> : tensor<2x2xi32>
  return
}
