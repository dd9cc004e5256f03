func.func @valid(%arg0: tensor<2x3x3xf32>) {
  %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  return
}

// -----

func.func @dynamic(%arg0: tensor<?x?x3xf32>) {
  %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<?x?x3xf32>) -> tensor<2x3x3xf32>
  return
}

// -----

func.func @integers(%arg0: tensor<2x3x3xi32>) {
  // expected-error @+1 {{cholesky.I1}}
  %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<2x3x3xi32>) -> tensor<2x3x3xf32>
  return
}

// -----

func.func @lower_kind(%arg0: tensor<2x3x3xf32>) {
  // expected-error @+1 {{cholesky.I2}}
  %0 = "stablehlo.cholesky"(%arg0) <{lower = "text"}> : (tensor<2x3x3xf32>) -> tensor<2x3x3xf32>
  return
}

// -----

func.func @result_type(%arg0: tensor<2x3x3xf32>) {
  // expected-error @+1 {{cholesky.C1}}
  %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<2x3x3xf32>) -> tensor<2x3x3xf64>
  return
}

// -----

func.func @result_shape(%arg0: tensor<2x3x3xf32>) {
  // expected-error @+1 {{cholesky.C1}}
  %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<2x3x3xf32>) -> tensor<3x3xf32>
  return
}

// -----

func.func @vector(%arg0: tensor<3xf32>) {
  // expected-error @+1 {{cholesky.C2}}
  %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<3xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @not_square(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{cholesky.C3}}
  %0 = "stablehlo.cholesky"(%arg0) <{lower = true}> : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
