// Empty inputs add nothing.
func.func @main() {
  %a = stablehlo.constant dense<[[1], [2]]> : tensor<2x1xi32>
  %b = stablehlo.constant dense<> : tensor<2x0xi32>
  %c = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %result = "stablehlo.concatenate"(%a, %b, %c) <{dimension = 1 : i64}>
    : (tensor<2x1xi32>, tensor<2x0xi32>, tensor<2x2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %result, dense<[[1, 1, 2], [2, 3, 4]]> : tensor<2x3xi32>
  return
}

// -----

// Dynamic sizes add up.
func.func @main() {
  %static_a = stablehlo.constant dense<[1.5]> : tensor<1xbf16>
  %a = tensor.cast %static_a : tensor<1xbf16> to tensor<?xbf16>
  %b = stablehlo.constant dense<[2.0, 3.0]> : tensor<2xbf16>
  %result = "stablehlo.concatenate"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<?xbf16>, tensor<2xbf16>) -> tensor<?xbf16>
  %static = tensor.cast %result : tensor<?xbf16> to tensor<3xbf16>
  check.expect_eq_const %static, dense<[1.5, 2.0, 3.0]> : tensor<3xbf16>
  return
}
