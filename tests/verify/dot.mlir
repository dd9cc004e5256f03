func.func @valid(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
  %0 = "stablehlo.dot"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @lhs_kind(%arg0: !stablehlo.token, %arg1: tensor<3xf32>) {
  // expected-error @+1 {{dot.I1}}
  %0 = "stablehlo.dot"(%arg0, %arg1) : (!stablehlo.token, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @rhs_kind(%arg0: tensor<2x3xf32>, %arg1: !stablehlo.token) {
  // expected-error @+1 {{dot.I2}}
  %0 = "stablehlo.dot"(%arg0, %arg1) : (tensor<2x3xf32>, !stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @precision_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
  // expected-error @+1 {{dot.I3}}
  %0 = "stablehlo.dot"(%arg0, %arg1) <{precision_config = "text"}> : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @rank_three(%arg0: tensor<1x2x3xf32>, %arg1: tensor<3xf32>) {
  // expected-error @+1 {{dot.rank}}
  %0 = "stablehlo.dot"(%arg0, %arg1) : (tensor<1x2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @sizes(%arg0: tensor<2x3xf32>, %arg1: tensor<4xf32>) {
  // expected-error @+1 {{dot.contracted_size}}
  %0 = "stablehlo.dot"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<4xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @three_precisions(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
  // expected-error @+1 {{dot.precision_count}}
  %0 = "stablehlo.dot"(%arg0, %arg1) <{precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision HIGH>, #stablehlo<precision HIGH>]}>
      : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @shape(%arg0: tensor<2x3xf32>, %arg1: tensor<3xf32>) {
  // expected-error @+1 {{dot.result_shape}}
  %0 = "stablehlo.dot"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<3xf32>
  return
}
