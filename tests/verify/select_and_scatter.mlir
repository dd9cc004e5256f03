func.func @valid(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @operand_kind(%arg0: !stablehlo.token, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.I1}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (!stablehlo.token, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @source_kind(%arg0: tensor<2x3xf32>, %arg1: !stablehlo.token, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.I2}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, !stablehlo.token, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @init_rank(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<1xf32>) {
  // expected-error @+1 {{select_and_scatter.I3}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<1xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @window_dimensions_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.I4}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @window_dimensions_count(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C4}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @window_dimensions_zero(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C5}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 0>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @window_strides_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.I5}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>, window_strides = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @window_strides_count(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C6}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @window_strides_zero(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C7}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>, window_strides = array<i64: 1, 0>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @padding_kind(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.I6}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>, padding = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_select(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.I7}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_scatter(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.I8}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @source_type(%arg0: tensor<2x3xi32>, %arg1: tensor<2x2xi16>, %arg2: tensor<i32>) {
  // expected-error @+1 {{select_and_scatter.C1}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<i32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<i32>, %x1: tensor<i32>):
    stablehlo.return %x0 : tensor<i32>
  }) : (tensor<2x3xi32>, tensor<2x2xi16>, tensor<i32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @source_float(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf16>, %arg2: tensor<f32>) {
  // expected-warning @+1 {{select_and_scatter.C1}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf16>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @source_shape(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C2}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @init_type(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f16>) {
  // expected-warning @+1 {{select_and_scatter.C3}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f16>) -> tensor<2x3xf32>
  return
}

// -----

func.func @padding_shape(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C8}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>, padding = dense<[[0, 0]]> : tensor<1x2xi64>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @select_result(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C9}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @select_parameters(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C9}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<i32>, %x1: tensor<i32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @select_float(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-warning @+1 {{select_and_scatter.C9}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f64>, %x1: tensor<f64>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @scatter_parameters(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C10}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @result_shape(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C11}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x2xf32>
  return
}

// -----

func.func @result_type(%arg0: tensor<2x3xf32>, %arg1: tensor<2x2xf32>, %arg2: tensor<f32>) {
  // expected-error @+1 {{select_and_scatter.C12}}
  %0 = "stablehlo.select_and_scatter"(%arg0, %arg1, %arg2) <{window_dimensions = array<i64: 1, 2>}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>, tensor<2x2xf32>, tensor<f32>) -> tensor<2x3xf64>
  return
}
