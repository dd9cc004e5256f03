func.func @valid(%a: tensor<?x3xf32>) {
  %0 = "stablehlo.get_dimension_size"(%a) <{dimension = 1 : i64}> : (tensor<?x3xf32>) -> tensor<i32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{get_dimension_size.I1}}
  %0 = "stablehlo.get_dimension_size"(%a) <{dimension = 1 : i64}> : (!stablehlo.token) -> tensor<i32>
  return
}

// -----

func.func @dimension_is_a_string(%a: tensor<?x3xf32>) {
  // expected-error @+1 {{get_dimension_size.I2}}
  %0 = "stablehlo.get_dimension_size"(%a) <{dimension = "text"}> : (tensor<?x3xf32>) -> tensor<i32>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<?x3xf32>) {
  // expected-error @+1 {{get_dimension_size.C1}}
  %0 = "stablehlo.get_dimension_size"(%a) <{dimension = 2 : i64}> : (tensor<?x3xf32>) -> tensor<i32>
  return
}

// -----

func.func @vector_result(%a: tensor<?x3xf32>) {
  // expected-error @+1 {{get_dimension_size.scalar_result}}
  %0 = "stablehlo.get_dimension_size"(%a) <{dimension = 1 : i64}> : (tensor<?x3xf32>) -> tensor<1xi32>
  return
}

// -----

func.func @wide_result(%a: tensor<?x3xf32>) {
  // expected-error @+1 {{get_dimension_size.scalar_result}}
  %0 = "stablehlo.get_dimension_size"(%a) <{dimension = 1 : i64}> : (tensor<?x3xf32>) -> tensor<i64>
  return
}
