func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @roots(%a0: tensor<2xf32>, %a1: tensor<1xi32>) {
  %r = "stablehlo.collective_reduce"(%a0, %a1) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    has_dynamic_root
  } : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{collective_reduce.I1}}
  %r = "stablehlo.collective_reduce"(%a0) ({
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
  // expected-error @+1 {{collective_reduce.I2}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {replica_groups = array<i64: 0, 1>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @flat_groups(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_reduce.I2}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {replica_groups = dense<[0, 1]> : tensor<2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @id_twice(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_reduce.C1}}
  %r = "stablehlo.collective_reduce"(%a0) ({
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
  // expected-error @+1 {{collective_reduce.C2}}
  %r = "stablehlo.collective_reduce"(%a0) ({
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
  // expected-error @+1 {{collective_reduce.I3}}
  %r = "stablehlo.collective_reduce"(%a0) ({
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
  // expected-error @+1 {{collective_reduce.I4}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    has_dynamic_root = true
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @empty(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_reduce.I5}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @shape(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_reduce.C3}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @wide_roots(%a0: tensor<2xf32>, %a1: tensor<1xi64>) {
  // expected-error @+1 {{collective_reduce.C3}}
  %r = "stablehlo.collective_reduce"(%a0, %a1) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    has_dynamic_root
  } : (tensor<2xf32>, tensor<1xi64>) -> tensor<2xf32>
  return
}

// -----

func.func @one_argument(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_reduce.C4}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @element(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_reduce.C4}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf64>
  return
}

// -----

func.func @no_channel(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_reduce.global_ids}}
  %r = "stablehlo.collective_reduce"(%a0) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %y = stablehlo.add %x0, %x1 : tensor<f32>
    stablehlo.return %y : tensor<f32>
  }) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    use_global_device_ids
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}
