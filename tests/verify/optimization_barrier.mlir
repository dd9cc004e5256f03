func.func @valid(%a0: tensor<2xf32>, %a1: !stablehlo.token) {
  %r:2 = "stablehlo.optimization_barrier"(%a0, %a1) : (tensor<2xf32>, !stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}

// -----

func.func @tuple(%a0: tuple<>, %a1: !stablehlo.token) {
  // expected-error @+1 {{optimization_barrier.I1}}
  %r:2 = "stablehlo.optimization_barrier"(%a0, %a1) : (tuple<>, !stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}

// -----

func.func @count(%a0: tensor<2xf32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{optimization_barrier.C1}}
  %r = "stablehlo.optimization_barrier"(%a0, %a1) : (tensor<2xf32>, !stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @exact(%a0: tensor<2xf32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{optimization_barrier.C1}}
  %r:2 = "stablehlo.optimization_barrier"(%a0, %a1) : (tensor<2xf32>, !stablehlo.token) -> (tensor<?xf32>, !stablehlo.token)
  return
}
