func.func @valid(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @promoted(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f64>, %x1: tensor<f64>):
    stablehlo.return %x0 : tensor<f64>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf64>
  return
}

// -----

func.func @init_type(%arg0: tensor<2x3xf32>, %arg1: tensor<f16>) {
  // expected-warning @+1 {{reduce_window.C3}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f16>) -> tensor<2x2xf32>
  return
}

// -----

func.func @parameter_count(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C13}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @returns_nothing(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C13}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @parameter_type(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C13}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<f32>):
    stablehlo.return %x1 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @other_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C13}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<i32>):
    stablehlo.return %x0 : tensor<i32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xi32>
  return
}

// -----

func.func @narrower_integer(%arg0: tensor<2x3xi32>, %arg1: tensor<i32>) {
  // expected-error @+1 {{reduce_window.C13}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<i8>, %x1: tensor<i8>):
    stablehlo.return %x0 : tensor<i8>
  }) : (tensor<2x3xi32>, tensor<i32>) -> tensor<2x2xi8>
  return
}

// -----

func.func @narrower_float(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-warning @+1 {{reduce_window.C13}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f16>, %x1: tensor<f16>):
    stablehlo.return %x0 : tensor<f16>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf16>
  return
}

// -----

func.func @input_kind(%arg0: !stablehlo.token, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.I1}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (!stablehlo.token, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @init_kind(%arg0: tensor<2x3xf32>, %arg1: !stablehlo.token) {
  // expected-error @+1 {{reduce_window.I2}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, !stablehlo.token) -> tensor<2x2xf32>
  return
}

// -----

func.func @init_rank(%arg0: tensor<2x3xf32>, %arg1: tensor<1xf32>) {
  // expected-error @+1 {{reduce_window.I2}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<1xf32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @dilated(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, base_dilations = array<i64: 2, 1>, window_dilations = array<i64: 1, 2>, padding = dense<[[0, 0], [1, -1]]> : tensor<2x2xi64>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<3x1xf32>
  return
}

// -----

func.func @no_body(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.I8}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @no_inputs() {
  // expected-error @+1 {{reduce_window.C1}}
  "stablehlo.reduce_window"() <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : () -> ()
  return
}

// -----

func.func @input_shapes(%arg0: tensor<2x3xf32>, %arg1: tensor<2x4xi32>, %arg2: tensor<f32>, %arg3: tensor<i32>) {
  // expected-error @+1 {{reduce_window.C2}}
  %0:2 = "stablehlo.reduce_window"(%arg0, %arg1, %arg2, %arg3) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>, %x2: tensor<f32>, %x3: tensor<i32>):
    stablehlo.return %x0, %x1 : tensor<f32>, tensor<i32>
  }) : (tensor<2x3xf32>, tensor<2x4xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
  return
}

// -----

func.func @window_dimensions_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.I3}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_dimensions_count(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C4}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_dimensions_zero(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C5}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 0>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_strides_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.I4}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, window_strides = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_strides_count(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C6}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_strides_zero(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C7}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 0>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @base_dilations_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.I5}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, base_dilations = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @base_dilations_count(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C8}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, base_dilations = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @base_dilations_zero(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C9}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, base_dilations = array<i64: 1, 0>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_dilations_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.I6}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, window_dilations = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_dilations_count(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C10}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, window_dilations = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @window_dilations_zero(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C11}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, window_dilations = array<i64: 1, 0>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @padding_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.I7}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, padding = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @padding_shape(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C12}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>, padding = dense<[[0, 0, 0], [0, 0, 0]]> : tensor<2x3xi64>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @result_shape(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C15}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @result_type(%arg0: tensor<2x3xf32>, %arg1: tensor<f32>) {
  // expected-error @+1 {{reduce_window.C16}}
  %0 = "stablehlo.reduce_window"(%arg0, %arg1) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x2xf64>
  return
}
