func.func @valid(%a: tensor<3xf32>, %b: tensor<f32>) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @unknown_amount(%a: tensor<3xf32>, %b: tensor<f32>, %c: tensor<1xi64>) {
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<9xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token, %b: tensor<f32>) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.I1}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (!stablehlo.token, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @low_is_a_token(%a: tensor<3xf32>, %b: tensor<f32>, %c: !stablehlo.token) {
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.I3}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, !stablehlo.token, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @high_is_a_token(%a: tensor<3xf32>, %b: tensor<f32>, %d: !stablehlo.token) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.I4}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, !stablehlo.token, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @interior_is_a_token(%a: tensor<3xf32>, %b: tensor<f32>, %e: !stablehlo.token) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.I5}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, !stablehlo.token) -> tensor<6xf32>
  return
}

// -----

func.func @vector_value(%a: tensor<3xf32>, %b: tensor<1xf32>) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.I2}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<1xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @other_value_type(%a: tensor<3xf32>, %b: tensor<i32>) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.C1}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<i32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @too_many_amounts(%a: tensor<3xf32>, %b: tensor<f32>, %c: tensor<2xi64>, %d: tensor<2xi64>, %e: tensor<2xi64>) {
  // expected-error @+1 {{dynamic_pad.C2}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @mixed_amount_types(%a: tensor<3xf32>, %b: tensor<f32>, %c: tensor<1xi32>) {
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.C2}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi32>, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @negative_interior(%a: tensor<3xf32>, %b: tensor<f32>) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[-1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.C3}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<6xf32>
  return
}

// -----

func.func @other_size(%a: tensor<3xf32>, %b: tensor<f32>) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.C4}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<7xf32>
  return
}

// -----

func.func @other_rank(%a: tensor<3xf32>, %b: tensor<f32>) {
  %c = stablehlo.constant dense<[2]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-error @+1 {{dynamic_pad.C4}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?x?xf32>
  return
}

// -----

func.func @negative_dynamic_size(%a: tensor<3xf32>, %b: tensor<f32>) {
  %c = stablehlo.constant dense<[-9]> : tensor<1xi64>
  %d = stablehlo.constant dense<[-1]> : tensor<1xi64>
  %e = stablehlo.constant dense<[1]> : tensor<1xi64>
  // expected-warning @+1 {{dynamic_pad.C4}}
  %0 = "stablehlo.dynamic_pad"(%a, %b, %c, %d, %e)
    : (tensor<3xf32>, tensor<f32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<?xf32>
  return
}
