func.func @valid(%a0: tensor<i32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  %r = "stablehlo.case"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @wide_index(%a0: tensor<i64>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{case.I1}}
  %r = "stablehlo.case"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i64>) -> tensor<f32>
  return
}

// -----

func.func @vector(%a0: tensor<1xi32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{case.I1}}
  %r = "stablehlo.case"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<1xi32>) -> tensor<f32>
  return
}

// -----

func.func @empty_branch(%a0: tensor<i32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{case.I2}}
  %r = "stablehlo.case"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @no_branch(%a0: tensor<i32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{case.C1}}
  %r = "stablehlo.case"(%a0) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @argument(%a0: tensor<i32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{case.C2}}
  %r = "stablehlo.case"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @branches_differ(%a0: tensor<i32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{case.C3}}
  %r = "stablehlo.case"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e1 : tensor<i32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @result(%a0: tensor<i32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{case.C4}}
  %r = "stablehlo.case"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i32>) -> tensor<2xf32>
  return
}
