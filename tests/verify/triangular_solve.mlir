func.func @valid(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @a_kind(%arg0: tensor<3x3xi32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.I1}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xi32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @b_kind(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2x!quant.uniform<i8:f32, 0.5>>) {
  // expected-error @+1 {{triangular_solve.I2}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf32>, tensor<3x2x!quant.uniform<i8:f32, 0.5>>) -> tensor<3x2xf32>
  return
}

// -----

func.func @no_side(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.I3}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @no_triangle(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.I4}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @no_diagonal(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.I5}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @no_transpose(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.I6}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @invalid_transpose(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.I6}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose TRANSPOSE_INVALID>}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @types(%arg0: tensor<3x3xf64>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.C1}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf64>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @ranks(%arg0: tensor<1x3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.C2}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<1x3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @not_square(%arg0: tensor<2x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.C3}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @wrong_side(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.C3}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = false, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @batches(%arg0: tensor<4x3x3xf32>, %arg1: tensor<5x3x2xf32>) {
  // expected-error @+1 {{triangular_solve.C3}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<4x3x3xf32>, tensor<5x3x2xf32>) -> tensor<5x3x2xf32>
  return
}

// -----

func.func @result(%arg0: tensor<3x3xf32>, %arg1: tensor<3x2xf32>) {
  // expected-error @+1 {{triangular_solve.C4}}
  %0 = "stablehlo.triangular_solve"(%arg0, %arg1) <{left_side = true, lower = true, unit_diagonal = false, transpose_a = #stablehlo<transpose ADJOINT>}>
      : (tensor<3x3xf32>, tensor<3x2xf32>) -> tensor<2x3xf32>
  return
}
