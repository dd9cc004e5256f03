func.func @valid(%a: tensor<2xi64>) {
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 1 : i64}> : (tensor<2xi64>) -> tensor<?x?xi32>
  return
}

// -----

func.func @shape_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{dynamic_iota.I1}}
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 1 : i64}> : (!stablehlo.token) -> tensor<?x?xi32>
  return
}

// -----

func.func @iota_dimension_is_a_string(%a: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_iota.I2}}
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = "text"}> : (tensor<2xi64>) -> tensor<?x?xi32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_iota.C1}}
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 2 : i64}> : (tensor<2xi64>) -> tensor<?x?xi32>
  return
}

// -----

func.func @other_length(%a: tensor<3xi64>) {
  // expected-warning @+1 {{dynamic_iota.C2}}
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 1 : i64}> : (tensor<3xi64>) -> tensor<?x?xi32>
  return
}

// -----

func.func @other_constant_length() {
  %a = stablehlo.constant dense<[4]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_iota.C2}}
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 1 : i64}> : (tensor<1xi64>) -> tensor<?x?xi32>
  return
}

// -----

func.func @above_the_bound() {
  %a = stablehlo.constant dense<[5, 2]> : tensor<2xi64>
  // expected-error @+1 {{dynamic_iota.output_shape}}
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 1 : i64}>
    : (tensor<2xi64>) -> tensor<?x2xi32, #stablehlo.bounds<4, ?>>
  return
}

// -----

func.func @booleans(%a: tensor<2xi64>) {
  // expected-warning @+1 {{dynamic_iota.numeric_result}}
  %0 = "stablehlo.dynamic_iota"(%a) <{iota_dimension = 1 : i64}> : (tensor<2xi64>) -> tensor<?x?xi1>
  return
}
