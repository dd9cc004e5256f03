func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{collective_permute.I1}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>
  } : (!stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @flat_pairs(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.I2}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[0, 1]> : tensor<2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @channel(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.I3}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>,
    channel_handle = 1 : i64
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @triples(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.C1}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1, 2]]> : tensor<1x3xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @source_twice(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.C2}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1], [0, 2]]> : tensor<2x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @target_twice(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.C3}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1], [2, 1]]> : tensor<2x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @negative(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.C4}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, -1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @shape(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.C5}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>
  } : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @element(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_permute.C5}}
  %r = "stablehlo.collective_permute"(%a0) {
    source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf64>
  return
}
