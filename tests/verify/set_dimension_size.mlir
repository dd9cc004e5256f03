func.func @valid(%a: tensor<4x2xf32>, %b: tensor<i32>) {
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<4x2xf32>, tensor<i32>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>>
  return
}

// -----

func.func @static_result(%a: tensor<4x2xf32>, %b: tensor<i32>) {
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<4x2xf32>, tensor<i32>) -> tensor<3x2xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<i32>) {
  // expected-error @+1 {{set_dimension_size.I1}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (!stablehlo.token, tensor<i32>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>>
  return
}

// -----

func.func @dimension_is_a_string(%a: tensor<4x2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{set_dimension_size.I3}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = "text"}>
    : (tensor<4x2xf32>, tensor<i32>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>>
  return
}

// -----

func.func @wide_size(%a: tensor<4x2xf32>, %b: tensor<i64>) {
  // expected-error @+1 {{set_dimension_size.I2}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<4x2xf32>, tensor<i64>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>>
  return
}

// -----

func.func @vector_size(%a: tensor<4x2xf32>, %b: tensor<1xi32>) {
  // expected-error @+1 {{set_dimension_size.I2}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<4x2xf32>, tensor<1xi32>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>>
  return
}

// -----

func.func @dimension_out_of_range(%a: tensor<4x2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{set_dimension_size.dimension}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 2 : i64}>
    : (tensor<4x2xf32>, tensor<i32>) -> tensor<?x2xf32, #stablehlo.bounds<4, ?>>
  return
}

// -----

func.func @other_element_type(%a: tensor<4x2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{set_dimension_size.element_type}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<4x2xf32>, tensor<i32>) -> tensor<?x2xi32>
  return
}

// -----

func.func @above_the_bound(%a: tensor<4x2xf32>, %b: tensor<i32>) {
  // expected-error @+1 {{set_dimension_size.result_shape}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<4x2xf32>, tensor<i32>) -> tensor<5x2xf32>
  return
}

// -----

func.func @constant_full_size(%a: tensor<4x2xf32>) {
  %b = stablehlo.constant dense<4> : tensor<i32>
  // expected-error @+1 {{set_dimension_size.result_shape}}
  %0 = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<4x2xf32>, tensor<i32>) -> tensor<3x2xf32>
  return
}
