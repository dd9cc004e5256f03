func.func @valid(%a: tensor<7xf32>) {
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 2>
  }> : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @huge_stride(%a: tensor<7xf32>) {
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 9223372036854775807>
  }> : (tensor<7xf32>) -> tensor<1xf32>
  return
}

// -----

func.func @operand_is_a_token(%a: !stablehlo.token) {
  // expected-error @+1 {{slice.I1}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 2>
  }> : (!stablehlo.token) -> tensor<3xf32>
  return
}

// -----

func.func @start_indices_is_a_string(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.I2}}
  %0 = "stablehlo.slice"(%a) <{start_indices = "text", limit_indices = array<i64: 6>, strides = array<i64: 2>}>
    : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @limit_indices_is_a_string(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.I3}}
  %0 = "stablehlo.slice"(%a) <{start_indices = array<i64: 1>, limit_indices = "text", strides = array<i64: 2>}>
    : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @strides_is_a_string(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.I4}}
  %0 = "stablehlo.slice"(%a) <{start_indices = array<i64: 1>, limit_indices = array<i64: 6>, strides = "text"}>
    : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @other_element_type(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.C1}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 2>
  }> : (tensor<7xf32>) -> tensor<3xi32>
  return
}

// -----

func.func @no_strides(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.C2}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64>
  }> : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @negative_start(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.C3}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: -1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 2>
  }> : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @limit_past_the_end(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.C3}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 8>,
    strides = array<i64: 2>
  }> : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @limit_past_the_bound(%a: tensor<?xf32, #stablehlo.bounds<5>>) {
  // expected-error @+1 {{slice.C3}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 2>
  }> : (tensor<?xf32, #stablehlo.bounds<5>>) -> tensor<3xf32>
  return
}

// -----

func.func @start_after_limit(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.C3}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 7>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 2>
  }> : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @zero_stride(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.C4}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 0>
  }> : (tensor<7xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @rounded_down(%a: tensor<7xf32>) {
  // expected-error @+1 {{slice.C5}}
  %0 = "stablehlo.slice"(%a) <{
    start_indices = array<i64: 1>,
    limit_indices = array<i64: 6>,
    strides = array<i64: 2>
  }> : (tensor<7xf32>) -> tensor<2xf32>
  return
}
