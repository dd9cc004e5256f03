func.func @valid(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @number(%a0: tensor<i32>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.I1}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  return
}

// -----

func.func @vector(%a0: tensor<1xi1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.I1}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<1xi1>) -> tensor<f32>
  return
}

// -----

func.func @empty_true(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.I2}}
  %r = "stablehlo.if"(%a0) ({
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @empty_false(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.I3}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @argument(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.C1}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @branches_differ(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.C2}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e1 : tensor<i32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @counts_differ(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.C2}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @result(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.C3}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i1>) -> tensor<i32>
  return
}

// -----

func.func @no_result(%a0: tensor<i1>, %e0: tensor<f32>, %e1: tensor<i32>) {
  // expected-error @+1 {{if.C3}}
  "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<f32>
  }, {
    stablehlo.return %e0 : tensor<f32>
  }) : (tensor<i1>) -> ()
  return
}

// -----

func.func @beside_a_dynamic_branch(%a0: tensor<i1>, %e0: tensor<2xf32>, %e1: tensor<?xf32>) {
  // expected-warning @+1 {{if.C3}}
  %r = "stablehlo.if"(%a0) ({
    stablehlo.return %e0 : tensor<2xf32>
  }, {
    stablehlo.return %e1 : tensor<?xf32>
  }) : (tensor<i1>) -> tensor<3xf32>
  return
}
