// A loop whose `ui16` counter falls stops after one trip.
// %zero = 0
// Right: 6
func.func @main(%zero: tensor<ui16>) -> tensor<ui16> {
  %first = stablehlo.constant dense<6> : tensor<ui16>
  %left, %r = stablehlo.while(%i = %first, %trips = %zero) : tensor<ui16>, tensor<ui16> cond {
    %one = stablehlo.constant dense<1> : tensor<ui16>
    %go = stablehlo.compare GE, %i, %one : (tensor<ui16>, tensor<ui16>) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<ui16>
    %next = stablehlo.subtract %i, %one : tensor<ui16>
    %more = stablehlo.add %trips, %one : tensor<ui16>
    stablehlo.return %next, %more : tensor<ui16>, tensor<ui16>
  }
  return %r : tensor<ui16>
}
