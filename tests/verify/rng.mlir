func.func @valid(%arg0: tensor<f32>, %arg1: tensor<f32>) {
  %arg2 = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @unknown_shape(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<2xi64>) {
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<5x?xf32>
  return
}

// -----

func.func @a_rank(%arg0: tensor<1xf32>, %arg1: tensor<f32>) {
  %arg2 = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  // expected-error @+1 {{rng.I1}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<1xf32>, tensor<f32>, tensor<2xi64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @b_rank(%arg0: tensor<f32>, %arg1: tensor<1xf32>) {
  %arg2 = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  // expected-error @+1 {{rng.I2}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<f32>, tensor<1xf32>, tensor<2xi64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dynamic_length(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<?xi64>) {
  // expected-error @+1 {{rng.I3}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<f32>, tensor<f32>, tensor<?xi64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_distribution(%arg0: tensor<f32>, %arg1: tensor<f32>) {
  %arg2 = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  // expected-error @+1 {{rng.I4}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @types(%arg0: tensor<f32>, %arg1: tensor<f64>) {
  %arg2 = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  // expected-error @+1 {{rng.C1}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<f32>, tensor<f64>, tensor<2xi64>) -> tensor<2x3xf32>
  return
}

// -----

func.func @normal_integers(%arg0: tensor<i32>, %arg1: tensor<i32>) {
  %arg2 = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  // expected-error @+1 {{rng.C2}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<i32>, tensor<i32>, tensor<2xi64>) -> tensor<2x3xi32>
  return
}

// -----

func.func @shape(%arg0: tensor<f32>, %arg1: tensor<f32>) {
  %arg2 = stablehlo.constant dense<[2, 3]> : tensor<2xi64>
  // expected-error @+1 {{rng.C3}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<3x2xf32>
  return
}

// -----

func.func @rank(%arg0: tensor<f32>, %arg1: tensor<f32>, %arg2: tensor<2xi64>) {
  // expected-error @+1 {{rng.C3}}
  %0 = "stablehlo.rng"(%arg0, %arg1, %arg2) <{rng_distribution = #stablehlo<rng_distribution NORMAL>}>
      : (tensor<f32>, tensor<f32>, tensor<2xi64>) -> tensor<6xf32>
  return
}
