func.func @same_width(%x: tensor<2xf32>) {
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2xf32>) -> tensor<?xi32>
  return
}

// -----

func.func @narrower(%x: tensor<2xf32>) {
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2xf32>) -> tensor<2x32xi1>
  return
}

// -----

func.func @wider(%x: tensor<2x?xi4>) {
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2x?xi4>) -> tensor<2xf16>
  return
}

// -----

func.func @storage(%x: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2xui8>
  return
}

// -----

func.func @bad_operand(%x: tensor<2xindex>) {
  // expected-error @+1 {{bitcast_convert.I1}}
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2xindex>) -> tensor<2xi64>
  return
}

// -----

func.func @other_shape(%x: tensor<2xf32>) {
  // expected-error @+1 {{bitcast_convert.C1}}
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2xf32>) -> tensor<3xi32>
  return
}

// -----

func.func @no_new_dimension(%x: tensor<2xf32>) {
  // expected-error @+1 {{bitcast_convert.C1}}
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2xf32>) -> tensor<8xi8>
  return
}

// -----

func.func @wrong_ratio(%x: tensor<2x3xi8>) {
  // expected-error @+1 {{bitcast_convert.C1}}
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2x3xi8>) -> tensor<2xf32>
  return
}

// -----

func.func @widths_do_not_divide(%x: tensor<2xi8>) {
  // expected-error @+1 {{bitcast_convert.C1}}
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2xi8>) -> tensor<2x1xf6E2M3FN>
  return
}

// -----

func.func @other_rank(%x: tensor<2x3xf32>) {
  // expected-warning @+1 {{bitcast_convert.C1}}
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2x3xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @complex_to_real(%x: tensor<2xcomplex<f32>>) {
  // expected-error @+1 {{bitcast_convert.C2}}
  %0 = "stablehlo.bitcast_convert"(%x) : (tensor<2xcomplex<f32>>) -> tensor<2xf64>
  return
}
