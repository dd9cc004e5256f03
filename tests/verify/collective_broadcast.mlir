func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[3, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @roots(%a0: tensor<2xf32>, %a1: tensor<1xi32>) {
  %r = "stablehlo.collective_broadcast"(%a0, %a1) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    has_dynamic_root
  } : (tensor<2xf32>, tensor<1xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{collective_broadcast.I1}}
  %r = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @groups_are_an_array(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.I2}}
  %r = "stablehlo.collective_broadcast"(%a0) {replica_groups = array<i64: 0, 1>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @flat_groups(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.I2}}
  %r = "stablehlo.collective_broadcast"(%a0) {replica_groups = dense<[0, 1]> : tensor<2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @id_twice(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.C1}}
  %r = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[0, 0]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @channel(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.I3}}
  %r = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = 1 : i64
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @flag(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.I4}}
  %r = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    has_dynamic_root = true
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @negative(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.C2}}
  %r = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[0, -1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @nothing() {
  // expected-error @+1 {{collective_broadcast.C3}}
  "stablehlo.collective_broadcast"() {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : () -> ()
  return
}

// -----

func.func @result(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.C3}}
  %r = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @too_many_roots(%a0: tensor<2xf32>, %a1: tensor<2xi32>) {
  // expected-error @+1 {{collective_broadcast.C4}}
  %r = "stablehlo.collective_broadcast"(%a0, %a1) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    has_dynamic_root
  } : (tensor<2xf32>, tensor<2xi32>) -> tensor<2xf32>
  return
}

// -----

func.func @count(%a0: tensor<2xf32>) {
  // expected-error @+1 {{collective_broadcast.C5}}
  %r:2 = "stablehlo.collective_broadcast"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}
