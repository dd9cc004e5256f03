// A negative `i8` index is read as unsigned, and clamped to the far end.
// %x = [1.0, 2.0, 3.0]
// %at = -1
// Right: [1.0]
func.func @main(%x: tensor<3xf32>, %at: tensor<i8>) -> tensor<1xf32> {
  %r = stablehlo.dynamic_slice %x, %at, sizes = [1] : (tensor<3xf32>, tensor<i8>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
