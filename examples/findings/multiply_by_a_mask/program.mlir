// A product with a converted boolean becomes a `select`, which loses NaN.
// %x = [inf]
// %p = [false]
// Right: [NaN]
func.func @main(%x: tensor<1xf32>, %p: tensor<1xi1>) -> tensor<1xf32> {
  %mask = stablehlo.convert %p : (tensor<1xi1>) -> tensor<1xf32>
  %r = stablehlo.multiply %x, %mask : tensor<1xf32>
  return %r : tensor<1xf32>
}
