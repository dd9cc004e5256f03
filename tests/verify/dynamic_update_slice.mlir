func.func @valid(%a: tensor<3x4xf32>, %b: tensor<2x2xf32>, %c: tensor<i32>, %d: tensor<i32>) {
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<2x2xf32>, %c: tensor<i32>, %d: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.I1}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (!stablehlo.token, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @update_is_a_token(%a: tensor<3x4xf32>, %b: !stablehlo.token, %c: tensor<i32>, %d: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.I2}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, !stablehlo.token, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @vector_index(%a: tensor<3x4xf32>, %b: tensor<2x2xf32>, %c: tensor<1xi32>, %d: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.I3}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, tensor<2x2xf32>, tensor<1xi32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<3x4xf32>, %b: tensor<2x2xf32>, %c: tensor<i32>, %d: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.C1}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, tensor<2x2xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @other_update_type(%a: tensor<3x4xf32>, %b: tensor<2x2xi32>, %c: tensor<i32>, %d: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.C2}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, tensor<2x2xi32>, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @other_update_rank(%a: tensor<3x4xf32>, %b: tensor<2xf32>, %c: tensor<i32>, %d: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.C3}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, tensor<2xf32>, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @too_few_indices(%a: tensor<3x4xf32>, %b: tensor<2x2xf32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.C4}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c)
    : (tensor<3x4xf32>, tensor<2x2xf32>, tensor<i32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @mixed_index_types(%a: tensor<3x4xf32>, %b: tensor<2x2xf32>, %c: tensor<i32>, %d: tensor<ui32>) {
  // expected-error @+1 {{dynamic_update_slice.C5}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, tensor<2x2xf32>, tensor<i32>, tensor<ui32>) -> tensor<3x4xf32>
  return
}

// -----

func.func @too_large(%a: tensor<3x4xf32>, %b: tensor<2x5xf32>, %c: tensor<i32>, %d: tensor<i32>) {
  // expected-error @+1 {{dynamic_update_slice.C6}}
  %0 = "stablehlo.dynamic_update_slice"(%a, %b, %c, %d)
    : (tensor<3x4xf32>, tensor<2x5xf32>, tensor<i32>, tensor<i32>) -> tensor<3x4xf32>
  return
}
