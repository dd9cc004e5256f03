func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.async_start"(%a0) ({
  ^bb0(%x0: tensor<2xf32>):
    %y = stablehlo.slice %x0 [0:1] : (tensor<2xf32>) -> tensor<1xf32>
    stablehlo.return %y : tensor<1xf32>
  }) : (tensor<2xf32>) -> !stablehlo.future<tensor<1xf32>>
  return
}

// -----

func.func @token(%a0: !stablehlo.token) {
  // expected-error @+1 {{async_start.I1}}
  %r = "stablehlo.async_start"(%a0) ({
  ^bb0(%x0: tensor<2xf32>):
    %y = stablehlo.slice %x0 [0:1] : (tensor<2xf32>) -> tensor<1xf32>
    stablehlo.return %y : tensor<1xf32>
  }) : (!stablehlo.token) -> !stablehlo.future<tensor<1xf32>>
  return
}

// -----

func.func @empty(%a0: tensor<2xf32>) {
  // expected-error @+1 {{async_start.I2}}
  %r = "stablehlo.async_start"(%a0) ({
  }) : (tensor<2xf32>) -> !stablehlo.future<tensor<1xf32>>
  return
}

// -----

func.func @only_a_return(%a0: tensor<1xf32>) {
  // expected-error @+1 {{async_start.C1}}
  %r = "stablehlo.async_start"(%a0) ({
  ^bb0(%x0: tensor<1xf32>):
    stablehlo.return %x0 : tensor<1xf32>
  }) : (tensor<1xf32>) -> !stablehlo.future<tensor<1xf32>>
  return
}

// -----

func.func @not_a_collective(%a0: tensor<1xf32>) {
  // expected-error @+1 {{async_start.C2}}
  %r = "stablehlo.async_start"(%a0) ({
  ^bb0(%x0: tensor<1xf32>):
    %y = stablehlo.abs %x0 : tensor<1xf32>
    stablehlo.return %y : tensor<1xf32>
  }) : (tensor<1xf32>) -> !stablehlo.future<tensor<1xf32>>
  return
}

// -----

func.func @argument(%a0: tensor<3xf32>) {
  // expected-error @+1 {{async_start.C3}}
  %r = "stablehlo.async_start"(%a0) ({
  ^bb0(%x0: tensor<2xf32>):
    %y = stablehlo.slice %x0 [0:1] : (tensor<2xf32>) -> tensor<1xf32>
    stablehlo.return %y : tensor<1xf32>
  }) : (tensor<3xf32>) -> !stablehlo.future<tensor<1xf32>>
  return
}

// -----

func.func @future(%a0: tensor<2xf32>) {
  // expected-error @+1 {{async_start.C4}}
  %r = "stablehlo.async_start"(%a0) ({
  ^bb0(%x0: tensor<2xf32>):
    %y = stablehlo.slice %x0 [0:1] : (tensor<2xf32>) -> tensor<1xf32>
    stablehlo.return %y : tensor<1xf32>
  }) : (tensor<2xf32>) -> !stablehlo.future<tensor<2xf32>>
  return
}
