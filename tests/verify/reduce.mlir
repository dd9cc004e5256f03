func.func @valid(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @promoted(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f64>, %x1: tensor<f64>):
    stablehlo.return %x0 : tensor<f64>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf64>
  return
}

// -----

func.func @init_type(%arg0: tensor<2x3xf32>, %arg1: tensor<f16>) {
  // expected-warning @+1 {{reduce.C2}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f16>) -> tensor<2xf32>
  return
}

// -----

func.func @parameter_count(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C6}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @returns_nothing(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C6}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @parameter_type(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C6}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<f32>):
    stablehlo.return %x1 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @other_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C6}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<i32>):
    stablehlo.return %x0 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xi32>
  return
}

// -----

func.func @narrower_integer(%arg0: tensor<2x3xi32>, %arg1: tensor<i32>) {
  // expected-error @+1 {{reduce.C6}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<i8>, %x1: tensor<i8>):
    stablehlo.return %x0 : tensor<i8>
  }) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2xi8>
  return
}

// -----

func.func @narrower_float(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-warning @+1 {{reduce.C6}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f16>, %x1: tensor<f16>):
    stablehlo.return %x0 : tensor<f16>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf16>
  return
}

// -----

func.func @input_kind(%arg0: !stablehlo.token, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.I1}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (!stablehlo.token, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @init_kind(%arg0: tensor<2x3xf32>, %arg1: !stablehlo.token) {
  // expected-error @+1 {{reduce.I2}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, !stablehlo.token) -> tensor<2xf32>
  return
}

// -----

func.func @init_rank(%arg0: tensor<2x3xf32>, %arg1: tensor<1xf32>) {
  // expected-error @+1 {{reduce.I2}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<1xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @no_dimensions(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.I3}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @no_body(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.I4}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @input_shapes(%arg0: tensor<2x3xf32>, %arg1: tensor<2x4xi32>, %arg2: tensor<f32>, %arg3: tensor<i32>) {
  // expected-error @+1 {{reduce.C1}}
  %0:2 = "stablehlo.reduce"(%arg0, %arg1, %arg2, %arg3) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>, %x2: tensor<f32>, %x3: tensor<i32>):
    stablehlo.return %x0, %x1 : tensor<f32>, tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x4xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  return
}

// -----

func.func @no_inputs() {
  // expected-error @+1 {{reduce.C3}}
  "stablehlo.reduce"() <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : () -> ()
  return
}

// -----

func.func @result_count(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C3}}
  %0:2 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> (tensor<2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @range(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C4}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @twice(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C5}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1, 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf32>
  return
}

// -----

func.func @result_shape(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C7}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<3xf32>
  return
}

// -----

func.func @result_type(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce.C8}}
  %0 = "stablehlo.reduce"(%arg0, %arg1) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2xf64>
  return
}
