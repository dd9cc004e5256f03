// A product into a wider type reads `ui8` operands as signed.
// %x = [[200, 1], [2, 3]]
// %y = [[1, 0], [0, 1]]
// Right: [[200, 1], [2, 3]]
func.func @main(%x: tensor<2x2xui8>, %y: tensor<2x2xui8>) -> tensor<2x2xui32> {
  %r = stablehlo.dot_general %x, %y, contracting_dims = [1] x [0] : (tensor<2x2xui8>, tensor<2x2xui8>) -> tensor<2x2xui32>
  return %r : tensor<2x2xui32>
}
