// A constant `compare` ignores `TOTALORDER`.
// Right: [true]
func.func @main() -> tensor<1xi1> {
  %a = stablehlo.constant dense<-0.0> : tensor<1xf32>
  %b = stablehlo.constant dense<0.0> : tensor<1xf32>
  %r = stablehlo.compare LT, %a, %b, TOTALORDER : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}
