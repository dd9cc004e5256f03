// A folded `minimum` does not put -0.0 below 0.0.
// Right: [-0.0, -0.0]
func.func @main() -> tensor<2xf32> {
  %a = stablehlo.constant dense<[0.0, -0.0]> : tensor<2xf32>
  %b = stablehlo.constant dense<[-0.0, 0.0]> : tensor<2xf32>
  %c = stablehlo.floor %b : tensor<2xf32>
  %r = stablehlo.minimum %a, %c : tensor<2xf32>
  return %r : tensor<2xf32>
}
