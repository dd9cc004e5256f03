// The mean and variance of a uniform distribution.
func.func @main() {
  %a = stablehlo.constant dense<2.0> : tensor<f32>
  %b = stablehlo.constant dense<8.0> : tensor<f32>
  %shape = stablehlo.constant dense<4000> : tensor<1xi64>
  %x = stablehlo.rng %a, %b, %shape, distribution = UNIFORM : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4000xf32>
  %one = stablehlo.constant dense<1.0> : tensor<1xf32>
  %column = stablehlo.reshape %x : (tensor<4000xf32>) -> tensor<4000x1xf32>
  %statistics:3 = "stablehlo.batch_norm_training"(%column, %one, %one) {epsilon = 0.0 : f32, feature_index = 1 : i64}
      : (tensor<4000x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<4000x1xf32>, tensor<1xf32>, tensor<1xf32>)
  check.expect_almost_eq_const %statistics#1, dense<5.0> : tensor<1xf32> {tolerance = 0.1 : f64}
  check.expect_almost_eq_const %statistics#2, dense<3.0> : tensor<1xf32> {tolerance = 0.2 : f64}
  return
}

// -----

// Those of a normal one.
func.func @main() {
  %a = stablehlo.constant dense<-3.0> : tensor<f32>
  %b = stablehlo.constant dense<1.5> : tensor<f32>
  %shape = stablehlo.constant dense<4000> : tensor<1xi64>
  %x = stablehlo.rng %a, %b, %shape, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> tensor<4000xf32>
  %one = stablehlo.constant dense<1.0> : tensor<1xf32>
  %column = stablehlo.reshape %x : (tensor<4000xf32>) -> tensor<4000x1xf32>
  %statistics:3 = "stablehlo.batch_norm_training"(%column, %one, %one) {epsilon = 0.0 : f32, feature_index = 1 : i64}
      : (tensor<4000x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<4000x1xf32>, tensor<1xf32>, tensor<1xf32>)
  check.expect_almost_eq_const %statistics#1, dense<-3.0> : tensor<1xf32> {tolerance = 0.1 : f64}
  check.expect_almost_eq_const %statistics#2, dense<2.25> : tensor<1xf32> {tolerance = 0.2 : f64}
  return
}

// -----

// The upper end never comes, though rounding would reach it.
func.func @main() {
  %a = stablehlo.constant dense<256.0> : tensor<bf16>
  %b = stablehlo.constant dense<258.0> : tensor<bf16>
  %c = stablehlo.constant dense<[64]> : tensor<1xi32>
  %result = "stablehlo.rng"(%a, %b, %c) <{rng_distribution = #stablehlo<rng_distribution UNIFORM>}>
      : (tensor<bf16>, tensor<bf16>, tensor<1xi32>) -> tensor<64xbf16>
  check.expect_eq_const %result, dense<256.0> : tensor<64xbf16>
  return
}

// -----

// An empty range gives its lower end.
func.func @main() {
  %a = stablehlo.constant dense<5> : tensor<i32>
  %b = stablehlo.constant dense<-5> : tensor<i32>
  %c = stablehlo.constant dense<[2]> : tensor<1xi32>
  %result = "stablehlo.rng"(%a, %b, %c) <{rng_distribution = #stablehlo<rng_distribution UNIFORM>}>
      : (tensor<i32>, tensor<i32>, tensor<1xi32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[5, 5]> : tensor<2xi32>
  return
}
