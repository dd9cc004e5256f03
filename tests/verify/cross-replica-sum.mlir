func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.cross-replica-sum"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{cross-replica-sum.I1}}
  %r = "stablehlo.cross-replica-sum"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @groups(%a0: tensor<2xf32>) {
  // expected-error @+1 {{cross-replica-sum.I2}}
  %r = "stablehlo.cross-replica-sum"(%a0) {replica_groups = [0, 1]} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @shape(%a0: tensor<2xf32>) {
  // expected-error @+1 {{cross-replica-sum.same_type}}
  %r = "stablehlo.cross-replica-sum"(%a0) {
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @flat_groups(%a0: tensor<2xf32>) {
  // expected-warning @+1 {{cross-replica-sum.groups}}
  %r = "stablehlo.cross-replica-sum"(%a0) {replica_groups = dense<[0, 1]> : tensor<2xi64>} : (tensor<2xf32>) -> tensor<2xf32>
  return
}
