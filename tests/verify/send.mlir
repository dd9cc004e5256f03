func.func @valid(%a0: tensor<f32>, %a1: !stablehlo.token) {
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @to_host(%a0: tensor<f32>, %a1: !stablehlo.token) {
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>,
    is_host_transfer = true
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @token_as_data(%a0: !stablehlo.token, %a1: !stablehlo.token) {
  // expected-error @+1 {{send.I1}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>
  } : (!stablehlo.token, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @no_token(%a0: tensor<f32>) {
  // expected-error @+1 {{send.I2}}
  %r = "stablehlo.send"(%a0) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>
  } : (tensor<f32>) -> !stablehlo.token
  return
}

// -----

func.func @channel(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{send.I3}}
  %r = "stablehlo.send"(%a0, %a1) {channel_handle = 1 : i64} : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @flag(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{send.I5}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    is_host_transfer = 1 : i64
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @narrow_pairs(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{send.I6}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<0> : tensor<1x2xi32>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @flat_pairs(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-warning @+1 {{send.I6}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[0, 1]> : tensor<2xi64>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @triples(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-warning @+1 {{send.C1}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1, 2]]> : tensor<1x3xi64>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @source_twice(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-warning @+1 {{send.C2}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1], [0, 2]]> : tensor<2x2xi64>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @target_twice(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-warning @+1 {{send.C3}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, 1], [2, 1]]> : tensor<2x2xi64>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @negative(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-warning @+1 {{send.C4}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    source_target_pairs = dense<[[0, -1]]> : tensor<1x2xi64>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @host_on_device_channel(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{send.C5}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
    is_host_transfer = true
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}

// -----

func.func @device_on_host_channel(%a0: tensor<f32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{send.C5}}
  %r = "stablehlo.send"(%a0, %a1) {
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>
  } : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
  return
}
