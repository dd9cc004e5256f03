// `log(rsqrt(x))` becomes a multiple of `log(x)`, which is no NaN at -0.0.
// %x = [-0.0]
// Right: [NaN]
func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %root = stablehlo.rsqrt %x : tensor<1xf32>
  %r = stablehlo.log %root : tensor<1xf32>
  return %r : tensor<1xf32>
}
