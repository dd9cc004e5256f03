func.func @valid(%arg0: tensor<2x3xf32>) {
  %0 = "stablehlo.sort"(%arg0) <{dimension = -2 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @input_kind(%arg0: !stablehlo.token) {
  // expected-error @+1 {{sort.I1}}
  %0 = "stablehlo.sort"(%arg0) <{dimension = -2 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (!stablehlo.token) -> tensor<2x3xf32>
  return
}

// -----

func.func @dimension_kind(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{sort.I2}}
  %0 = "stablehlo.sort"(%arg0) <{dimension = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @stable_kind(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{sort.I3}}
  %0 = "stablehlo.sort"(%arg0) <{dimension = -2 : i64, is_stable = "text"}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_comparator(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{sort.I4}}
  %0 = "stablehlo.sort"(%arg0) <{dimension = -2 : i64}> ({
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_inputs() {
  // expected-error @+1 {{sort.C1}}
  "stablehlo.sort"() <{dimension = -2 : i64}> ({
  ^bb0():
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : () -> ()
  return
}

// -----

func.func @result_type(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{sort.C2}}
  %0 = "stablehlo.sort"(%arg0) <{dimension = -2 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>) -> tensor<2x3xi32>
  return
}

// -----

func.func @result_count(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{sort.C2}}
  %0:2 = "stablehlo.sort"(%arg0) <{dimension = -2 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<2x3xf32>)
  return
}

// -----

func.func @shapes(%arg0: tensor<2x3xf32>, %arg1: tensor<2x4xi32>) {
  // expected-error @+1 {{sort.C3}}
  %0:2 = "stablehlo.sort"(%arg0, %arg1) <{dimension = -2 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>, %x2: tensor<i32>, %x3: tensor<i32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>, tensor<2x4xi32>) -> (tensor<2x3xf32>, tensor<2x4xi32>)
  return
}

// -----

func.func @range(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{sort.C4}}
  %0 = "stablehlo.sort"(%arg0) <{dimension = -3 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @parameter_order(%arg0: tensor<2x3xf32>, %arg1: tensor<2x3xi32>) {
  // expected-error @+2 {{sort.C5}}
  // expected-error @+1 {{sort.C5}}
  %0:2 = "stablehlo.sort"(%arg0, %arg1) <{dimension = -2 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<i32>, %x2: tensor<f32>, %x3: tensor<i32>):
    %c0 = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %c0 : tensor<i1>
  }) : (tensor<2x3xf32>, tensor<2x3xi32>) -> (tensor<2x3xf32>, tensor<2x3xi32>)
  return
}

// -----

func.func @comparator_result(%arg0: tensor<2x3xf32>) {
  // expected-error @+1 {{sort.C5}}
  %0 = "stablehlo.sort"(%arg0) <{dimension = -2 : i64}> ({
  ^bb0(%x0: tensor<f32>, %x1: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
