// When constants are folded, a `ui64` index of 2^63 or more is clamped to the near end.
// Right: [1.0, 9.0]
func.func @main() -> tensor<2xf32> {
  %x = stablehlo.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %update = stablehlo.constant dense<9.0> : tensor<1xf32>
  %at = stablehlo.constant dense<9223372036854775808> : tensor<ui64>
  %r = stablehlo.dynamic_update_slice %x, %update, %at : (tensor<2xf32>, tensor<1xf32>, tensor<ui64>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
