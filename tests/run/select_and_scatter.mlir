// The first of equals is kept, and sources arrive in order.
func.func @main() {
  %a = stablehlo.constant dense<[1, 5, 5, 0]> : tensor<4xi32>
  %b = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %c = stablehlo.constant dense<9> : tensor<i32>
  %result = "stablehlo.select_and_scatter"(%a, %b, %c) <{window_dimensions = array<i64: 2>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.compare GE, %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>
  }, {
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<4xi32>, tensor<3xi32>, tensor<i32>) -> tensor<4xi32>
  check.expect_eq_const %result, dense<[9, 912, 93, 9]> : tensor<4xi32>
  return
}

// -----

// Padding is never selected.
func.func @main() {
  %a = stablehlo.constant dense<[-3, -2]> : tensor<2xi32>
  %b = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %c = stablehlo.constant dense<0> : tensor<i32>
  %a_dynamic = stablehlo.convert %a : (tensor<2xi32>) -> tensor<?xi32>
  %b_dynamic = stablehlo.convert %b : (tensor<3xi32>) -> tensor<?xi32>
  %result = "stablehlo.select_and_scatter"(%a_dynamic, %b_dynamic, %c) <{window_dimensions = array<i64: 2>,
      window_strides = array<i64: 2>, padding = dense<[[3, 1]]> : tensor<1x2xi64>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.compare GE, %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>
  }, {
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<?xi32>, tensor<?xi32>, tensor<i32>) -> tensor<?xi32>
  %static0 = stablehlo.convert %result : (tensor<?xi32>) -> tensor<2xi32>
  check.expect_eq_const %static0, dense<[2, 3]> : tensor<2xi32>
  return
}
