func.func @valid(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<3xi32>) {
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<3xi32>) -> tensor<9x5xf32>
  return
}

// -----

func.func @contracting(%arg0: tensor<9x4xf32>, %arg1: tensor<4x5xf32>, %arg2: tensor<3xi32>) {
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0], lhs_ragged_dimensions = [1]>}>
      : (tensor<9x4xf32>, tensor<4x5xf32>, tensor<3xi32>) -> tensor<3x9x5xf32>
  return
}

// -----

func.func @float_sizes(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<3xf32>) {
  // expected-error @+1 {{ragged_dot.inputs}}
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<3xf32>) -> tensor<9x5xf32>
  return
}

// -----

func.func @contracted_sizes(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<3xi32>) {
  // expected-error @+1 {{ragged_dot.dimensions}}
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [2], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<3xi32>) -> tensor<9x5xf32>
  return
}

// -----

func.func @two_ragged(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<3xi32>) {
  // expected-error @+1 {{ragged_dot.ragged_dimension}}
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0, 1], rhs_group_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<3xi32>) -> tensor<9x5xf32>
  return
}

// -----

func.func @sizes_rank(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<2x3xi32>) {
  // expected-error @+1 {{ragged_dot.group_sizes}}
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<2x3xi32>) -> tensor<9x5xf32>
  return
}

// -----

func.func @no_group(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<3xi32>) {
  // expected-error @+1 {{ragged_dot.group_dimension}}
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<3xi32>) -> tensor<9x5xf32>
  return
}

// -----

func.func @group_count(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<2xi32>) {
  // expected-error @+1 {{ragged_dot.group_dimension}}
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<2xi32>) -> tensor<9x5xf32>
  return
}

// -----

func.func @shape(%arg0: tensor<9x4xf32>, %arg1: tensor<3x4x5xf32>, %arg2: tensor<3xi32>) {
  // expected-error @+1 {{ragged_dot.result_shape}}
  %0 = "chlo.ragged_dot"(%arg0, %arg1, %arg2) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<9x4xf32>, tensor<3x4x5xf32>, tensor<3xi32>) -> tensor<3x9x5xf32>
  return
}
