func.func @valid(%a0: tensor<f32>, %e0: tensor<i1>) {
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @tuple(%a0: tuple<>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.I1}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tuple<>) -> tensor<f32>
  return
}

// -----

func.func @empty_cond(%a0: tensor<f32>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.I2}}
  %r = "stablehlo.while"(%a0) ({
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @empty_body(%a0: tensor<f32>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.I3}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<i1>
  }, {
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @cond_argument(%a0: tensor<f32>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.C1}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<i32>):
    stablehlo.return %e0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @cond_returns_a_buffer(%a0: tensor<f32>, %e0: memref<i1>) {
  // expected-warning @+1 {{while.C1}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : memref<i1>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @cond_result(%a0: tensor<f32>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.C1}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @body_argument(%a0: tensor<f32>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.C2}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<i1>
  }, {
    stablehlo.return %a0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @body_result(%a0: tensor<f32>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.C2}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<i1>
  }) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @result(%a0: tensor<f32>, %e0: tensor<i1>) {
  // expected-error @+1 {{while.C3}}
  %r = "stablehlo.while"(%a0) ({
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %e0 : tensor<i1>
  }, {
  ^bb0(%x0: tensor<f32>):
    stablehlo.return %x0 : tensor<f32>
  }) : (tensor<f32>) -> tensor<f64>
  return
}
