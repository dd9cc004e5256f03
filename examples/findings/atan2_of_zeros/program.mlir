// `atan2` of two zeros is NaN.
// %y = [0.0]
// %x = [0.0]
// Right: [0.0]
func.func @main(%y: tensor<1xf32>, %x: tensor<1xf32>) -> tensor<1xf32> {
  %r = stablehlo.atan2 %y, %x : tensor<1xf32>
  return %r : tensor<1xf32>
}
