func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @uneven_groups(%a0: tensor<2xf32>) {
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 2], [1, -1]]> : tensor<2x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @operand_bound_is_ignored(%a0: tensor<?xf32, #stablehlo.bounds<1>>) {
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<?xf32, #stablehlo.bounds<1>>) -> tensor<2xf32>
  return
}

// -----

func.func @promoted(%a0: tensor<2xf32>) {
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f64>, %x1: tensor<f64>):
    %y = stablehlo.add %x0, %x1 : tensor<f64>
    stablehlo.return %y : tensor<f64>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf64>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{all_reduce.I1}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @groups_are_an_array(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.I2}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {replica_groups = array<i64: 0, 1>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @flat_groups(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.I2}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {replica_groups = dense<[0, 1]> : tensor<2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @id_twice(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C1}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 0]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @gap(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C3}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @channel(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.I3}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = 1 : i64
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @flag(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.I4}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    use_global_device_ids = true
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @empty(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.I5}}
  %r = "stablehlo.all_reduce"(%a0) ({
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @no_channel(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C4}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    use_global_device_ids
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @no_ids(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C4}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<> : tensor<0x0xi64>,
    use_global_device_ids,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 0>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @one_argument(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C5}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @integer_body(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C5}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<i32>):
    %y = stablehlo.add %x0, %x1 : tensor<i32>
    stablehlo.return %y : tensor<i32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @shape(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C6}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @element(%a0: tensor<2xf32>) {
  // expected-error @+1 {{all_reduce.C7}}
  %r = "stablehlo.all_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf64>
  return
}
