func.func @valid() {
  %r = "stablehlo.create_token"() : () -> !stablehlo.token
  return
}

// -----

func.func @returns_a_tensor() {
  // expected-error @+1 {{signature.result_type}}
  %r = "stablehlo.create_token"() : () -> tensor<f32>
  return
}
