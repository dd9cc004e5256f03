func.func @valid(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>):
    stablehlo.return %x1 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @input_kind(%arg0: tensor<2x3xf32>, %arg1: !stablehlo.token) {
  // expected-error @+1 {{map.I1}}
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>):
    stablehlo.return %x1 : tensor<i32>
  }) : (tensor<2x3xf32>, !stablehlo.token) -> tensor<2x3xi32>
  return
}

// -----

func.func @no_dimensions(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  // expected-error @+1 {{map.I2}}
  %0 = "stablehlo.map"(%arg0, %arg1) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>):
    stablehlo.return %x1 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @no_computation(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  // expected-error @+1 {{map.I3}}
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @shapes(%arg0: tensor<2x3xf32>, %arg1: tensor<2x4xi32>) {
  // expected-error @+1 {{map.C1}}
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>):
    stablehlo.return %x1 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x4xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @no_inputs() {
  // expected-error @+1 {{map.C2}}
  %0 = "stablehlo.map"() <{dimensions = array<i64: 0, 1>}> ({
  ^bb0():
    %c0 = stablehlo.constant dense<0> : tensor<i32>
    stablehlo.return %c0 : tensor<i32>
  }) : () -> tensor<2x3xi32>
  return
}

// -----

func.func @order(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  // expected-error @+1 {{map.C3}}
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 1, 0>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>):
    stablehlo.return %x1 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @parameter_type(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  // expected-error @+1 {{map.C4}}
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<i32>):
    stablehlo.return %x0 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @result_type(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  // expected-error @+1 {{map.C4}}
  %0 = "stablehlo.map"(%arg0, %arg1) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>):
    stablehlo.return %x1 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xf32>
  return
}
