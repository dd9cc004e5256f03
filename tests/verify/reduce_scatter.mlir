func.func @valid(%a0: tensor<4x3xf32>) {
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{reduce_scatter.I1}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> tensor<2x3xf32>
  return
}

// -----

func.func @narrow_dimension(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.I2}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i32,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @groups_are_an_array(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.I3}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = array<i64: 0, 1>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @flat_groups(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.I3}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[0, 1]> : tensor<2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @id_twice(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C3}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 0]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @gap(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C5}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @channel(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.I4}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = 1 : i64
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @flag(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.I5}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    use_global_device_ids = true
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @empty(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.I6}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @uneven(%a0: tensor<3x3xf32>) {
  // expected-warning @+1 {{reduce_scatter.C1}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<3x3xf32>) -> tensor<1x3xf32>
  return
}

// -----

func.func @dimension(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C2}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_channel(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C6}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    use_global_device_ids
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @one_argument(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C7}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_divisor(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C8}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @wrong_divisor(%a0: tensor<4x3xf32>) {
  // expected-warning @+1 {{reduce_scatter.C8}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<1x3xf32>
  return
}

// -----

func.func @other_size(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C8}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @other_size_beside_dynamic(%a0: tensor<4x3xf32>) {
  // expected-warning @+1 {{reduce_scatter.C8}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<?x2xf32>
  return
}

// -----

func.func @element(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.C9}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<2x3xf64>
  return
}

// -----

func.func @empty_result(%a0: tensor<4x3xf32>) {
  // expected-error @+1 {{reduce_scatter.nonempty_dimension}}
  %r = "stablehlo.reduce_scatter"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    scatter_dimension = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<4x3xf32>) -> tensor<0x3xf32>
  return
}
