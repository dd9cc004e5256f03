func.func @valid(%arg0: tensor<2xui64>) {
  %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xf32>)
  return
}

// -----

func.func @no_algorithm(%arg0: tensor<2xui64>) {
  // expected-error @+1 {{rng_bit_generator.I1}}
  %0:2 = "stablehlo.rng_bit_generator"(%arg0) : (tensor<2xui64>) -> (tensor<2xui64>, tensor<4xf32>)
  return
}

// -----

func.func @boolean_state(%arg0: tensor<2xi1>) {
  // expected-error @+1 {{rng_bit_generator.I2}}
  %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xi1>) -> (tensor<2xui64>, tensor<4xf32>)
  return
}

// -----

func.func @narrow_state(%arg0: tensor<4xui32>) {
  // expected-warning @+1 {{rng_bit_generator.I2}}
  %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<4xui32>) -> (tensor<4xui32>, tensor<4xf32>)
  return
}

// -----

func.func @state_shape(%arg0: tensor<2xui64>) {
  // expected-error @+1 {{rng_bit_generator.C1}}
  %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xui64>) -> (tensor<3xui64>, tensor<4xf32>)
  return
}

// -----

func.func @state_type(%arg0: tensor<2xui64>) {
  // expected-warning @+1 {{rng_bit_generator.C1}}
  %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<2xui64>) -> (tensor<2xi64>, tensor<4xf32>)
  return
}

// -----

func.func @state_size(%arg0: tensor<3xui64>) {
  // expected-warning @+1 {{rng_bit_generator.C2}}
  %0:2 = "stablehlo.rng_bit_generator"(%arg0) <{rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}>
      : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xf32>)
  return
}
