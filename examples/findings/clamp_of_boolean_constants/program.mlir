// A constant `clamp` puts true below false.
// Right: [false]
func.func @main() -> tensor<1xi1> {
  %no = stablehlo.constant dense<false> : tensor<1xi1>
  %yes = stablehlo.constant dense<true> : tensor<1xi1>
  %r = stablehlo.clamp %no, %no, %yes : tensor<1xi1>
  return %r : tensor<1xi1>
}
