func.func @valid(%a0: tensor<?xf32>, %a1: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, %a2: !stablehlo.token) {
  %r = "stablehlo.outfeed"(%a0, %a1, %a2) : (tensor<?xf32>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @nothing(%a0: !stablehlo.token) {
  %r = "stablehlo.outfeed"(%a0) : (!stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @tuple(%a0: tuple<>, %a1: !stablehlo.token) {
  // expected-error @+1 {{outfeed.I1}}
  %r = "stablehlo.outfeed"(%a0, %a1) : (tuple<>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @no_token(%a0: tensor<f32>, %a1: tensor<f32>) {
  // expected-error @+1 {{outfeed.I2}}
  %r = "stablehlo.outfeed"(%a0, %a1) : (tensor<f32>, tensor<f32>) -> !stablehlo.token
  return
}

// -----

func.func @config_is_a_number(%a0: tensor<2xf32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{outfeed.I3}}
  %r = "stablehlo.outfeed"(%a0, %a1) {outfeed_config = 1 : i64} : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @returns_a_tensor(%a0: tensor<2xf32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{signature.result_type}}
  %r = "stablehlo.outfeed"(%a0, %a1) : (tensor<2xf32>, !stablehlo.token) -> tensor<f32>
  return
}
