func.func @valid(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) {
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij,jk->ik"}>
      : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @implicit_result(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) {
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "...j,jk"}>
      : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @lhs_kind(%arg0: !stablehlo.token, %arg1: tensor<3x4xf32>) {
  // expected-error @+1 {{einsum.I1}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij,jk->ik"}>
      : (!stablehlo.token, tensor<3x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @rhs_kind(%arg0: tensor<2x3xf32>, %arg1: !stablehlo.token) {
  // expected-error @+1 {{einsum.I2}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij,jk->ik"}>
      : (tensor<2x3xf32>, !stablehlo.token) -> tensor<2x4xf32>
  return
}

// -----

func.func @no_config(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) {
  // expected-error @+1 {{einsum.I3}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @one_term(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) {
  // expected-warning @+1 {{einsum.config}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij->i"}>
      : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @too_few_letters(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) {
  // expected-warning @+1 {{einsum.config}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "i,jk->ik"}>
      : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @new_letter(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) {
  // expected-warning @+1 {{einsum.config}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij,jk->iz"}>
      : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @sizes(%arg0: tensor<2x3xf32>, %arg1: tensor<5x4xf32>) {
  // expected-warning @+1 {{einsum.sizes}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij,jk->ik"}>
      : (tensor<2x3xf32>, tensor<5x4xf32>) -> tensor<2x4xf32>
  return
}

// -----

func.func @shape(%arg0: tensor<2x3xf32>, %arg1: tensor<3x4xf32>) {
  // expected-warning @+1 {{einsum.result_shape}}
  %0 = "stablehlo.einsum"(%arg0, %arg1) <{einsum_config = "ij,jk->ik"}>
      : (tensor<2x3xf32>, tensor<3x4xf32>) -> tensor<4x2xf32>
  return
}
