// A constant of `f8E3M4` is rounded to NaN.
// Right: [1.0]
func.func @main() -> tensor<1xf8E3M4> {
  %a = stablehlo.constant dense<[0.71875]> : tensor<1xf8E3M4>
  %r = stablehlo.round_nearest_even %a : tensor<1xf8E3M4>
  return %r : tensor<1xf8E3M4>
}
