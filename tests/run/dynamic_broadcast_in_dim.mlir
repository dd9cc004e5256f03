// A dynamic size that turns out to be 1 is stretched.
func.func @main() {
  %static_a = stablehlo.constant dense<[[4], [5]]> : tensor<2x1xi32>
  %a = tensor.cast %static_a : tensor<2x1xi32> to tensor<?x?xi32>
  %b = stablehlo.constant dense<[2, 3]> : tensor<2xui8>
  %result = "stablehlo.dynamic_broadcast_in_dim"(%a, %b) <{broadcast_dimensions = array<i64: 0, 1>}>
    : (tensor<?x?xi32>, tensor<2xui8>) -> tensor<?x?xi32>
  %static = tensor.cast %result : tensor<?x?xi32> to tensor<2x3xi32>
  check.expect_eq_const %static, dense<[[4, 4, 4], [5, 5, 5]]> : tensor<2x3xi32>
  return
}
