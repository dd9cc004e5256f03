func.func @valid(%a0: tensor<2x3xf32>) {
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @all_partitions(%a0: tensor<2x3xf32>) {
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>
  } : (tensor<2x3xf32>) -> tensor<12x3xf32>
  return
}

// -----

func.func @mesh(%a0: tensor<2x3xf32>) {
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = #stablehlo.replica_group_mesh_axes<
      mesh = #stablehlo.mesh<axes = [#stablehlo.mesh_axis<name = "x", size = 2>]>,
      axes = [#stablehlo.axis_ref<name = "x">]>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{all_gather.I1}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> tensor<4x3xf32>
  return
}

// -----

func.func @narrow_dimension(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.I2}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i32,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @groups_are_an_array(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.I3}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = array<i64: 0, 1>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @flat_groups(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.I3}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[0, 1]> : tensor<2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @id_twice(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C2}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 0]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @gap(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C4}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @channel(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.I4}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = 1 : i64
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @flag(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.I5}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    use_global_device_ids = true
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @dimension(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C1}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @padding(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C4}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, -1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @negative_channel(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C5}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = #stablehlo.channel_handle<handle = -1, type = 0>,
    use_global_device_ids
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @no_channel(%a0: tensor<2x3xf32>) {
  // expected-warning @+1 {{all_gather.C5}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    use_global_device_ids
  } : (tensor<2x3xf32>) -> tensor<4x3xf32>
  return
}

// -----

func.func @no_multiple(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C6}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<5x3xf32>
  return
}

// -----

func.func @wrong_multiple(%a0: tensor<2x3xf32>) {
  // expected-warning @+1 {{all_gather.C6}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<6x3xf32>
  return
}

// -----

func.func @other_size(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C6}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x4xf32>
  return
}

// -----

func.func @element(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C6}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x3xf64>
  return
}

// -----

func.func @count(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_gather.C6}}
  "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @empty(%a0: tensor<0x3xf32>) {
  // expected-error @+1 {{all_gather.nonempty_dimension}}
  %r = "stablehlo.all_gather"(%a0) {
    all_gather_dim = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<0x3xf32>) -> tensor<0x3xf32>
  return
}
