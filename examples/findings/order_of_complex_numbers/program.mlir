// Of two complex numbers with one real part, `minimum` ignores the imaginary parts.
// %x = [(1.0, 2.0)]
// %y = [(1.0, -1.0)]
// Right: [(1.0, -1.0)]
func.func @main(%x: tensor<1xcomplex<f32>>, %y: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %r = stablehlo.minimum %x, %y : tensor<1xcomplex<f32>>
  return %r : tensor<1xcomplex<f32>>
}
