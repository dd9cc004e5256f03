// `power` is NaN for an infinite operand, and for a negative base to the power of 0.
// %x = [-inf, -1.5]
// %y = [-0.5, -0.0]
// Right: [0.0, 1.0]
func.func @main(%x: tensor<2xbf16>, %y: tensor<2xbf16>) -> tensor<2xbf16> {
  %r = stablehlo.power %x, %y : tensor<2xbf16>
  return %r : tensor<2xbf16>
}
