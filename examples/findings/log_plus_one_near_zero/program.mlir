// `log_plus_one` of `f64` is computed as `log(1 + x)`.
// %x = [2.857758303773306e-06]
// Right: [2.857754220389824e-06]
func.func @main(%x: tensor<1xf64>) -> tensor<1xf64> {
  %r = stablehlo.log_plus_one %x : tensor<1xf64>
  return %r : tensor<1xf64>
}
