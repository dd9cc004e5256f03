func.func @valid(%a0: tuple<tensor<f32>, !stablehlo.token>) {
  %r = "stablehlo.get_tuple_element"(%a0) {index = 0 : i32} : (tuple<tensor<f32>, !stablehlo.token>) -> tensor<f32>
  return
}

// -----

func.func @tensor(%a0: tensor<f32>) {
  // expected-error @+1 {{get_tuple_element.I1}}
  %r = "stablehlo.get_tuple_element"(%a0) {index = 0 : i32} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @wide_index(%a0: tuple<tensor<f32>, !stablehlo.token>) {
  // expected-error @+1 {{get_tuple_element.I2}}
  %r = "stablehlo.get_tuple_element"(%a0) {index = 0 : i64} : (tuple<tensor<f32>, !stablehlo.token>) -> tensor<f32>
  return
}

// -----

func.func @negative(%a0: tuple<tensor<f32>, !stablehlo.token>) {
  // expected-error @+1 {{get_tuple_element.C1}}
  %r = "stablehlo.get_tuple_element"(%a0) {index = -1 : i32} : (tuple<tensor<f32>, !stablehlo.token>) -> tensor<f32>
  return
}

// -----

func.func @past_the_end(%a0: tuple<tensor<f32>, !stablehlo.token>) {
  // expected-error @+1 {{get_tuple_element.C1}}
  %r = "stablehlo.get_tuple_element"(%a0) {index = 2 : i32} : (tuple<tensor<f32>, !stablehlo.token>) -> tensor<f32>
  return
}

// -----

func.func @result(%a0: tuple<tensor<f32>, !stablehlo.token>) {
  // expected-error @+1 {{get_tuple_element.C2}}
  %r = "stablehlo.get_tuple_element"(%a0) {index = 1 : i32} : (tuple<tensor<f32>, !stablehlo.token>) -> tensor<f32>
  return
}
