func.func @valid(%a0: tensor<2xf32>, %a1: tensor<2xf32>) {
  "check.expect_eq"(%a0, %a1) : (tensor<2xf32>, tensor<2xf32>) -> ()
  return
}

// -----

func.func @tokens(%a0: tensor<2xf32>, %a1: !stablehlo.token) {
  // expected-error @+1 {{check.operands}}
  "check.expect_eq"(%a0, %a1) : (tensor<2xf32>, !stablehlo.token) -> ()
  return
}

// -----

func.func @shapes(%a0: tensor<2xf32>, %a1: tensor<3xf32>) {
  // expected-error @+1 {{check.operands}}
  "check.expect_eq"(%a0, %a1) : (tensor<2xf32>, tensor<3xf32>) -> ()
  return
}

// -----

func.func @constant(%a0: tensor<2xf32>) {
  "check.expect_almost_eq_const"(%a0) {value = dense<1.0> : tensor<2xf32>} : (tensor<2xf32>) -> ()
  return
}

// -----

func.func @literal_type(%a0: tensor<2xf64>) {
  // expected-error @+1 {{check.operands}}
  "check.expect_almost_eq_const"(%a0) {value = dense<1.0> : tensor<2xf32>} : (tensor<2xf64>) -> ()
  return
}

// -----

func.func @tolerance(%a0: tensor<2xf32>) {
  // expected-error @+1 {{check.attributes}}
  "check.expect_almost_eq_const"(%a0) {
    value = dense<1.0> : tensor<2xf32>,
    tolerance = "loose"
  } : (tensor<2xf32>) -> ()
  return
}
