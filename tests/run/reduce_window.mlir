// Padding and holes count as the initial value.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64: 3>, window_strides = array<i64: 2>,
      base_dilations = array<i64: 2>, padding = dense<[[1, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<3xi32>, tensor<i32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[9919, 9929, 9939]> : tensor<3xi32>
  return
}

// -----

// A dilated window, in row-major order.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
  %b = stablehlo.constant dense<0> : tensor<i32>
  %result = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64: 2, 2>, window_dilations = array<i64: 1,
      2>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<2x4xi32>, tensor<i32>) -> tensor<1x2xi32>
  check.expect_eq_const %result, dense<[[1357, 2468]]> : tensor<1x2xi32>
  return
}

// -----

// Negative padding cuts.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %b = stablehlo.constant dense<0> : tensor<i32>
  %a_dynamic = stablehlo.convert %a : (tensor<4xi32>) -> tensor<?xi32>
  %result = "stablehlo.reduce_window"(%a_dynamic, %b) <{window_dimensions = array<i64: 2>, padding = dense<[[-1,
      -1]]> : tensor<1x2xi64>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<?xi32>, tensor<i32>) -> tensor<?xi32>
  %static0 = stablehlo.convert %result : (tensor<?xi32>) -> tensor<1xi32>
  check.expect_eq_const %static0, dense<[23]> : tensor<1xi32>
  return
}

// -----

// A window that fits nowhere.
func.func @main() {
  %a = stablehlo.constant dense<[[1]]> : tensor<1x1xi32>
  %b = stablehlo.constant dense<0> : tensor<i32>
  %result = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64: 9223372036854775807,
      9223372036854775807>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<1x1xi32>, tensor<i32>) -> tensor<0x0xi32>
  check.expect_eq_const %result, dense<> : tensor<0x0xi32>
  return
}

// -----

// The largest strides and dilations.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %b = stablehlo.constant dense<0> : tensor<i32>
  %result = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64: 2>,
      window_strides = array<i64: 9223372036854775807>, base_dilations = array<i64: 9223372036854775807>,
      window_dilations = array<i64: 9223372036854775807>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<3xi32>, tensor<i32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[12, 23]> : tensor<2xi32>
  return
}

// -----

// Rank 0.
func.func @main() {
  %a = stablehlo.constant dense<1> : tensor<i32>
  %b = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.reduce_window"(%a, %b) <{window_dimensions = array<i64>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<i32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %result, dense<91> : tensor<i32>
  return
}
