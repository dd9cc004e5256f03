func.func @valid() {
  %0 = "stablehlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<2x3xcomplex<f32>>
  return
}

// -----

func.func @narrow_attribute() {
  // expected-error @+1 {{iota.I1}}
  %0 = "stablehlo.iota"() {iota_dimension = 0 : i32} : () -> tensor<2xf32>
  return
}

// -----

func.func @negative() {
  // expected-error @+1 {{iota.C1}}
  %0 = "stablehlo.iota"() {iota_dimension = -1 : i64} : () -> tensor<2xf32>
  return
}

// -----

func.func @past_the_rank() {
  // expected-error @+1 {{iota.C1}}
  %0 = "stablehlo.iota"() {iota_dimension = 1 : i64} : () -> tensor<2xf32>
  return
}

// -----

func.func @scalar() {
  // expected-error @+1 {{iota.C1}}
  %0 = "stablehlo.iota"() {iota_dimension = 0 : i64} : () -> tensor<f32>
  return
}
