// Ties keep their order, even without `is_stable`.
func.func @main() {
  %a = stablehlo.constant dense<[2, 1, 2, 1, 0]> : tensor<5xi32>
  %b = stablehlo.constant dense<[0, 1, 2, 3, 4]> : tensor<5xi32>
  %result:2 = "stablehlo.sort"(%a, %b) ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>, %u: tensor<i32>, %v: tensor<i32>):
    %z = stablehlo.compare GT, %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>
  }) : (tensor<5xi32>, tensor<5xi32>) -> (tensor<5xi32>, tensor<5xi32>)
  check.expect_eq_const %result#0, dense<[2, 2, 1, 1, 0]> : tensor<5xi32>
  check.expect_eq_const %result#1, dense<[0, 2, 1, 3, 4]> : tensor<5xi32>
  return
}

// -----

// A negative dimension.
func.func @main() {
  %a = stablehlo.constant dense<[[3, 1], [2, 5], [1, 0]]> : tensor<3x2xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<3x2xi32>) -> tensor<?x?xi32>
  %result = "stablehlo.sort"(%a_dynamic) <{dimension = -2 : i64}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.compare LT, %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>
  }) : (tensor<?x?xi32>) -> tensor<?x?xi32>
  %static0 = stablehlo.convert %result : (tensor<?x?xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %static0, dense<[[1, 0], [2, 1], [3, 5]]> : tensor<3x2xi32>
  return
}

// -----

// A comparator that is no order still gives a permutation.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %result = "stablehlo.sort"(%a) ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.compare NE, %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>
  }) : (tensor<5xi32>) -> tensor<5xi32>
  check.expect_eq_const %result, dense<[5, 4, 3, 2, 1]> : tensor<5xi32>
  return
}

// -----

// A NaN precedes nothing, and nothing precedes it.
func.func @main() {
  %a = stablehlo.constant dense<[3.0, 0x7FC00000, 1.0, 2.0]> : tensor<4xf32>
  %result = "stablehlo.sort"(%a) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    %z = stablehlo.compare LT, %x, %y : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>
  }) : (tensor<4xf32>) -> tensor<4xf32>
  check.expect_almost_eq_const %result, dense<[1.0, 2.0, 3.0, 0x7FC00000]> : tensor<4xf32>
  return
}

// -----

// Empty lines.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<2x0xi32>
  %result = "stablehlo.sort"(%a) ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %z = stablehlo.compare LT, %x, %y : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %z : tensor<i1>
  }) : (tensor<2x0xi32>) -> tensor<2x0xi32>
  check.expect_eq_const %result, dense<> : tensor<2x0xi32>
  return
}
