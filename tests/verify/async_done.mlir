func.func @valid(%a0: !stablehlo.future<tensor<1xf32>>) {
  %r = "stablehlo.async_done"(%a0) : (!stablehlo.future<tensor<1xf32>>) -> tensor<1xf32>
  return
}

// -----

func.func @tensor(%a0: tensor<1xf32>) {
  // expected-error @+1 {{async_done.I1}}
  %r = "stablehlo.async_done"(%a0) : (tensor<1xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @result(%a0: !stablehlo.future<tensor<1xf32>>) {
  // expected-error @+1 {{async_done.C1}}
  %r = "stablehlo.async_done"(%a0) : (!stablehlo.future<tensor<1xf32>>) -> tensor<2xf32>
  return
}

// -----

func.func @two_types(%a0: !stablehlo.future<tensor<1xf32>, tensor<1xf32>>) {
  // expected-error @+1 {{async_done.C1}}
  %r = "stablehlo.async_done"(%a0) : (!stablehlo.future<tensor<1xf32>, tensor<1xf32>>) -> tensor<1xf32>
  return
}
