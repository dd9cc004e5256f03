func.func @none() {
  %r = "stablehlo.after_all"() : () -> !stablehlo.token
  return
}

// -----

func.func @two(%a0: !stablehlo.token, %a1: !stablehlo.token) {
  %r = "stablehlo.after_all"(%a0, %a1) : (!stablehlo.token, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @tensor(%a0: !stablehlo.token, %a1: tensor<f32>) {
  // expected-error @+1 {{after_all.I1}}
  %r = "stablehlo.after_all"(%a0, %a1) : (!stablehlo.token, tensor<f32>) -> !stablehlo.token
  return
}

// -----

func.func @returns_a_tensor() {
  // expected-error @+1 {{signature.result_type}}
  %r = "stablehlo.after_all"() : () -> tensor<f32>
  return
}
