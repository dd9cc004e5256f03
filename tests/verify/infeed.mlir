func.func @valid(%a0: !stablehlo.token) {
  %r:2 = "stablehlo.infeed"(%a0) {layout = [[0]], infeed_config = "a"} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}

// -----

func.func @only_a_token(%a0: !stablehlo.token) {
  %r = "stablehlo.infeed"(%a0) : (!stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @per_axis(%a0: !stablehlo.token) {
  %r:2 = "stablehlo.infeed"(%a0) : (!stablehlo.token) -> (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>, !stablehlo.token)
  return
}

// -----

func.func @tensor_for_token(%a0: tensor<f32>) {
  // expected-error @+1 {{infeed.I1}}
  %r:2 = "stablehlo.infeed"(%a0) : (tensor<f32>) -> (tensor<2xf32>, !stablehlo.token)
  return
}

// -----

func.func @config_is_a_number(%a0: !stablehlo.token) {
  // expected-error @+1 {{infeed.I2}}
  %r:2 = "stablehlo.infeed"(%a0) {infeed_config = 1 : i64} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}

// -----

func.func @no_results(%a0: !stablehlo.token) {
  // expected-error @+1 {{infeed.C1}}
  "stablehlo.infeed"(%a0) : (!stablehlo.token) -> ()
  return
}

// -----

func.func @token_in_payload(%a0: !stablehlo.token) {
  // expected-error @+1 {{infeed.C2}}
  %r:2 = "stablehlo.infeed"(%a0) : (!stablehlo.token) -> (!stablehlo.token, !stablehlo.token)
  return
}

// -----

func.func @no_token(%a0: !stablehlo.token) {
  // expected-error @+1 {{infeed.C3}}
  %r = "stablehlo.infeed"(%a0) : (!stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @token_first(%a0: !stablehlo.token) {
  // expected-error @+2 {{infeed.C2}}
  // expected-error @+1 {{infeed.C3}}
  %r:2 = "stablehlo.infeed"(%a0) : (!stablehlo.token) -> (!stablehlo.token, tensor<f32>)
  return
}

// -----

func.func @dynamic_payload(%a0: !stablehlo.token) {
  // expected-error @+1 {{signature.result_type}}
  %r:2 = "stablehlo.infeed"(%a0) : (!stablehlo.token) -> (tensor<?xf32>, !stablehlo.token)
  return
}

// -----

func.func @two_layouts(%a0: !stablehlo.token) {
  // expected-error @+1 {{infeed.layout}}
  %r:2 = "stablehlo.infeed"(%a0) {layout = [[0], [0]]} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}

// -----

func.func @flat_layout(%a0: !stablehlo.token) {
  // expected-error @+1 {{infeed.layout}}
  %r:2 = "stablehlo.infeed"(%a0) {layout = [0]} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}

// -----

func.func @layout_of_strings(%a0: !stablehlo.token) {
  // expected-error @+1 {{infeed.layout}}
  %r:2 = "stablehlo.infeed"(%a0) {layout = [["0"]]} : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)
  return
}
