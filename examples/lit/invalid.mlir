// RUN: stablehlo-verify --split-input-file --verify-diagnostics %s

func.func @wrong_shape(%x: tensor<2x3xf32>) {
  // expected-error @+1 {{transpose.C3}}
  %y = stablehlo.transpose %x, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_token(%token: !stablehlo.token) {
  // expected-error @+1 {{infeed.C3}}
  %x = "stablehlo.infeed"(%token) : (!stablehlo.token) -> tensor<f32>
  return
}
