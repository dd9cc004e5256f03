// `power(x, 0.5)` becomes `sqrt(x)`, which differs at minus infinity.
// %x = [-inf]
// Right: [inf]
func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %half = stablehlo.constant dense<0.5> : tensor<1xf32>
  %r = stablehlo.power %x, %half : tensor<1xf32>
  return %r : tensor<1xf32>
}
