// `cbrt` of an infinity is NaN.
// %x = [inf]
// Right: [inf]
func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %r = stablehlo.cbrt %x : tensor<1xf32>
  return %r : tensor<1xf32>
}
