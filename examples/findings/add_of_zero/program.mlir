// `x + 0.0` is taken for `x`, though it turns -0.0 into 0.0.
// %x = [-0.0]
// Right: [inf]
func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<1xf32>
  %one = stablehlo.constant dense<1.0> : tensor<1xf32>
  %sum = stablehlo.add %x, %zero : tensor<1xf32>
  %r = stablehlo.divide %one, %sum : tensor<1xf32>
  return %r : tensor<1xf32>
}
