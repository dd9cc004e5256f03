// `cosine` is far from accurate near its zeros.
// %x = [1.5707]
// Right: [9.627739e-05]
func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %r = stablehlo.cosine %x : tensor<1xf32>
  return %r : tensor<1xf32>
}
