func.func @valid(%a0: tensor<f32>, %a1: !stablehlo.token) {
  %r = "stablehlo.tuple"(%a0, %a1) : (tensor<f32>, !stablehlo.token) -> tuple<tensor<f32>, !stablehlo.token>
  return
}

// -----

func.func @future(%a0: !stablehlo.future<tensor<f32>>) {
  // expected-error @+1 {{tuple.I1}}
  %r = "stablehlo.tuple"(%a0) : (!stablehlo.future<tensor<f32>>) -> tuple<tensor<f32>, !stablehlo.token>
  return
}

// -----

func.func @order(%a0: !stablehlo.token, %a1: tensor<f32>) {
  // expected-error @+1 {{tuple.C1}}
  %r = "stablehlo.tuple"(%a0, %a1) : (!stablehlo.token, tensor<f32>) -> tuple<tensor<f32>, !stablehlo.token>
  return
}

// -----

func.func @count(%a0: tensor<f32>) {
  // expected-error @+1 {{tuple.C1}}
  %r = "stablehlo.tuple"(%a0) : (tensor<f32>) -> tuple<tensor<f32>, !stablehlo.token>
  return
}

// -----

func.func @exact(%a0: tensor<2xf32>) {
  // expected-error @+1 {{tuple.C1}}
  %r = "stablehlo.tuple"(%a0) : (tensor<2xf32>) -> tuple<tensor<?xf32>>
  return
}
