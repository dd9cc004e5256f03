// The initial value comes first, then row-major order, however the dimensions are listed.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.reduce"(%a, %b) <{dimensions = array<i64: 1, 0>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<2x2xi32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %result, dense<91234> : tensor<i32>
  return
}

// -----

// Runs keep a long sum accurate: one fold would stop at 256.
func.func @main() {
  %a = stablehlo.constant dense<1.0> : tensor<1024xbf16>
  %b = stablehlo.constant dense<0.0> : tensor<bf16>
  %result = "stablehlo.reduce"(%a, %b) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<bf16>, %y: tensor<bf16>):
    %z = stablehlo.add %x, %y : tensor<bf16>
    stablehlo.return %z : tensor<bf16>
  }) : (tensor<1024xbf16>, tensor<bf16>) -> tensor<bf16>
  check.expect_eq_const %result, dense<1024.0> : tensor<bf16>
  return
}

// -----

// Two inputs.
func.func @main() {
  %a = stablehlo.constant dense<[1.0, 7.0, 7.0, 2.0]> : tensor<4xf32>
  %b = stablehlo.constant dense<[0, 1, 2, 3]> : tensor<4xi32>
  %c = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %d = stablehlo.constant dense<-1> : tensor<i32>
  %result:2 = "stablehlo.reduce"(%a, %b, %c, %d) <{dimensions = array<i64: 0>}> ({
  ^bb0(%best: tensor<f32>, %at: tensor<i32>, %value: tensor<f32>, %index: tensor<i32>):
    %keep = stablehlo.compare GE, %best, %value : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %x = stablehlo.select %keep, %best, %value : tensor<i1>, tensor<f32>
    %y = stablehlo.select %keep, %at, %index : tensor<i1>, tensor<i32>
    stablehlo.return %x, %y : tensor<f32>, tensor<i32>
  }) : (tensor<4xf32>, tensor<4xi32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
  check.expect_eq_const %result#0, dense<7.0> : tensor<f32>
  check.expect_eq_const %result#1, dense<1> : tensor<i32>
  return
}

// -----

// Elements are promoted to the type of the body.
func.func @main() {
  %a = stablehlo.constant dense<[100, 100]> : tensor<2xi8>
  %b = stablehlo.constant dense<-1> : tensor<i8>
  %result = "stablehlo.reduce"(%a, %b) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.add %x, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<2xi8>, tensor<i8>) -> tensor<i32>
  check.expect_eq_const %result, dense<199> : tensor<i32>
  return
}

// -----

// An empty dimension gives the initial value.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<2x0xi32>
  %b = stablehlo.constant dense<5> : tensor<i32>
  %result = "stablehlo.reduce"(%a, %b) <{dimensions = array<i64: 1>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.add %x, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<2x0xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[5, 5]> : tensor<2xi32>
  return
}

// -----

// With no dimensions, each element meets the initial value.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.reduce"(%a, %b) <{dimensions = array<i64>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[91, 92]> : tensor<2xi32>
  return
}

// -----

// Dynamic shapes.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %b = stablehlo.constant dense<0> : tensor<i32>
  %a_dynamic = stablehlo.convert %a : (tensor<2x2xi32>) -> tensor<?x?xi32>
  %result = "stablehlo.reduce"(%a_dynamic, %b) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<?x?xi32>, tensor<i32>) -> tensor<?xi32>
  %static0 = stablehlo.convert %result : (tensor<?xi32>) -> tensor<2xi32>
  check.expect_eq_const %static0, dense<[13, 24]> : tensor<2xi32>
  return
}

// -----

// Quantized elements are promoted by their values.
func.func @main() {
  %input_bits = stablehlo.constant dense<[101, 121]> : tensor<2xi8>
  %input = stablehlo.bitcast_convert %input_bits : (tensor<2xi8>) -> tensor<2x!quant.uniform<i8:f32, 0.5:1>>
  %zero_bits = stablehlo.constant dense<1> : tensor<i8>
  %zero = stablehlo.bitcast_convert %zero_bits : (tensor<i8>) -> tensor<!quant.uniform<i8:f32, 0.5:1>>
  %sum = "stablehlo.reduce"(%input, %zero) <{dimensions = array<i64: 0>}> ({
  ^bb0(%x: tensor<!quant.uniform<i16:f32, 0.25>>, %y: tensor<!quant.uniform<i16:f32, 0.25>>):
    %z = stablehlo.add %x, %y : tensor<!quant.uniform<i16:f32, 0.25>>
    stablehlo.return %z : tensor<!quant.uniform<i16:f32, 0.25>>
  }) : (tensor<2x!quant.uniform<i8:f32, 0.5:1>>, tensor<!quant.uniform<i8:f32,
      0.5:1>>) -> tensor<!quant.uniform<i16:f32, 0.25>>
  %result = stablehlo.uniform_dequantize %sum : (tensor<!quant.uniform<i16:f32, 0.25>>) -> tensor<f32>
  check.expect_eq_const %result, dense<110.0> : tensor<f32>
  return
}
