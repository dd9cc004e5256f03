// Floats count too.
func.func @main() {
  %a = stablehlo.constant dense<[3, 2]> : tensor<2xi64>
  %result = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 0 : i64}> : (tensor<2xi64>) -> tensor<?x?xf16>
  %static = tensor.cast %result : tensor<?x?xf16> to tensor<3x2xf16>
  check.expect_eq_const %static, dense<[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]> : tensor<3x2xf16>
  return
}

// -----

// An empty result.
func.func @main() {
  %a = stablehlo.constant dense<[0, 2]> : tensor<2xi64>
  %result = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 1 : i64}> : (tensor<2xi64>) -> tensor<?x?xi32>
  %static = tensor.cast %result : tensor<?x?xi32> to tensor<0x2xi32>
  check.expect_eq_const %static, dense<> : tensor<0x2xi32>
  return
}
