// Two constant trues add up to false.
// Right: [true, true]
func.func @main() -> tensor<2xi1> {
  %a = stablehlo.constant dense<[true, true]> : tensor<2xi1>
  %b = stablehlo.constant dense<[true, false]> : tensor<2xi1>
  %r = stablehlo.add %a, %b : tensor<2xi1>
  return %r : tensor<2xi1>
}
