// No `f8E4M3FN` is finite.
// %x = [1.0]
// Right: [true]
func.func @main(%x: tensor<1xf8E4M3FN>) -> tensor<1xi1> {
  %r = stablehlo.is_finite %x : (tensor<1xf8E4M3FN>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}
