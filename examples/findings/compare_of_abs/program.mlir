// `abs(x) >= 0` is taken for true, though it is false for NaN.
// %x = [NaN]
// Right: [false]
func.func @main(%x: tensor<1xf32>) -> tensor<1xi1> {
  %zero = stablehlo.constant dense<0.0> : tensor<1xf32>
  %size = stablehlo.abs %x : tensor<1xf32>
  %r = stablehlo.compare GE, %size, %zero : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}
