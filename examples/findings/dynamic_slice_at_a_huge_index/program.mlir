// A `ui64` index of 2^63 or more is read as negative, and clamped to the near end.
// %x = [1.0, 2.0]
// %at = 9223372036854775808
// Right: [2.0]
func.func @main(%x: tensor<2xf32>, %at: tensor<ui64>) -> tensor<1xf32> {
  %r = stablehlo.dynamic_slice %x, %at, sizes = [1] : (tensor<2xf32>, tensor<ui64>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
