// `add` on `i1` is exclusive OR.
// %x = [true]
// %y = [true]
// Right: [true]
func.func @main(%x: tensor<1xi1>, %y: tensor<1xi1>) -> tensor<1xi1> {
  %r = stablehlo.add %x, %y : tensor<1xi1>
  return %r : tensor<1xi1>
}
