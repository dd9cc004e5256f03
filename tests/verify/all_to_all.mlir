func.func @valid(%a0: tensor<2x4xf32>) {
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @one_dimension(%a0: tensor<2x4xf32>) {
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 1 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{all_to_all.I1}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (!stablehlo.token) -> tensor<4x2xf32>
  return
}

// -----

func.func @narrow_split(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.I2}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i32,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @narrow_concat(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.I3}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i32,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @narrow_count(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.I4}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i32,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @groups_are_an_array(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.I5}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = array<i64: 0, 1>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @flat_groups(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.I5}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[0, 1]> : tensor<2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @id_twice(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C5}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 0]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @gap(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C7}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 2]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @channel(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.I6}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
    channel_handle = 1 : i64
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @split(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C1}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 2 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @uneven(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{all_to_all.C2}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x3xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @concat(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C3}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = -1 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @count(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C4}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 0 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @group_size(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C8}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0], [1]]> : tensor<2x1xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @shape(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C9}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @element(%a0: tensor<2x4xf32>) {
  // expected-error @+1 {{all_to_all.C9}}
  %r = "stablehlo.all_to_all"(%a0) {
    split_dimension = 1 : i64,
    concat_dimension = 0 : i64,
    split_count = 2 : i64,
    replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>
  } : (tensor<2x4xf32>) -> tensor<4x2xi32>
  return
}
