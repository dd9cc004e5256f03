func.func @valid(%a0: !stablehlo.token) {
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @from_host(%a0: !stablehlo.token) {
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 3>,
    is_host_transfer = true
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @no_token(%a0: tensor<f32>) {
  // expected-error @+1 {{recv.I1}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>
  } : (tensor<f32>) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @channel(%a0: !stablehlo.token) {
  // expected-error @+1 {{recv.I2}}
  %r:2 = "stablehlo.recv"(%a0) {channel_handle = 1 : i64} : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @flag(%a0: !stablehlo.token) {
  // expected-error @+1 {{recv.I4}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    is_host_transfer = 1 : i64
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @narrow_pairs(%a0: !stablehlo.token) {
  // expected-error @+1 {{recv.I5}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<0> : tensor<1x2xi32>
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @triples(%a0: !stablehlo.token) {
  // expected-warning @+1 {{recv.C1}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1, 2]]> : tensor<1x3xi64>
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @source_twice(%a0: !stablehlo.token) {
  // expected-warning @+1 {{recv.C2}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1], [0, 2]]> : tensor<2x2xi64>
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @target_twice(%a0: !stablehlo.token) {
  // expected-warning @+1 {{recv.C3}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1], [2, 1]]> : tensor<2x2xi64>
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @negative(%a0: !stablehlo.token) {
  // expected-warning @+1 {{recv.C4}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, -1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @wrong_direction(%a0: !stablehlo.token) {
  // expected-error @+1 {{recv.C5}}
  %r:2 = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>,
    is_host_transfer = true
  } : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return
}

// -----

func.func @no_results(%a0: !stablehlo.token) {
  // expected-error @+1 {{recv.payload_then_token}}
  "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>
  } : (!stablehlo.token) -> ()
  return
}

// -----

func.func @returns_no_token(%a0: !stablehlo.token) {
  // expected-error @+1 {{recv.payload_then_token}}
  %r = "stablehlo.recv"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>
  } : (!stablehlo.token) -> tensor<f32>
  return
}
