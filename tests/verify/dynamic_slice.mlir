func.func @valid(%a: tensor<3x4xf32>, %b: tensor<i32>, %c: tensor<i32>) {
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2, 2>}>
    : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<i32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.I1}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2, 2>}>
    : (!stablehlo.token, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @slice_sizes_is_a_string(%a: tensor<3x4xf32>, %b: tensor<i32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.I3}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = "text"}>
    : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @float_index(%a: tensor<3x4xf32>, %b: tensor<f32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.I2}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2, 2>}>
    : (tensor<3x4xf32>, tensor<f32>, tensor<i32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<3x4xf32>, %b: tensor<i32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.C1}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2, 2>}>
    : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xi32>
  return
}

// -----

func.func @too_few_indices(%a: tensor<3x4xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.C2}}
  %0 = "stablehlo.dynamic_slice"(%a, %b) <{slice_sizes = array<i64: 2, 2>}>
    : (tensor<3x4xf32>, tensor<i32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @too_few_sizes(%a: tensor<3x4xf32>, %b: tensor<i32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.C2}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2>}>
    : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @mixed_index_types(%a: tensor<3x4xf32>, %b: tensor<i32>, %c: tensor<i64>) {
  // expected-error @+1 {{dynamic_slice.C3}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2, 2>}>
    : (tensor<3x4xf32>, tensor<i32>, tensor<i64>) -> tensor<2x2xf32>
  return
}

// -----

func.func @too_large(%a: tensor<3x4xf32>, %b: tensor<i32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.C4}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 4, 2>}>
    : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<4x2xf32>
  return
}

// -----

func.func @other_shape(%a: tensor<3x4xf32>, %b: tensor<i32>, %c: tensor<i32>) {
  // expected-error @+1 {{dynamic_slice.C5}}
  %0 = "stablehlo.dynamic_slice"(%a, %b, %c) <{slice_sizes = array<i64: 2, 2>}>
    : (tensor<3x4xf32>, tensor<i32>, tensor<i32>) -> tensor<2x3xf32>
  return
}
