// `atan2` has the wrong sign where `y / x` is zero and both are negative.
// %y = [-1.0]
// %x = [-inf]
// Right: [-3.1415927]
func.func @main(%y: tensor<1xf32>, %x: tensor<1xf32>) -> tensor<1xf32> {
  %r = stablehlo.atan2 %y, %x : tensor<1xf32>
  return %r : tensor<1xf32>
}
