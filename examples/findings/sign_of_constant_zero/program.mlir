// A constant `sign` loses the sign of -0.0.
// Right: [-0.0]
func.func @main() -> tensor<1xf32> {
  %a = stablehlo.constant dense<-0.0> : tensor<1xf32>
  %r = stablehlo.sign %a : tensor<1xf32>
  return %r : tensor<1xf32>
}
