// An inner dimension shrinks.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %b = stablehlo.constant dense<2> : tensor<i32>
  %result = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 1 : i64}>
    : (tensor<3x4xi32>, tensor<i32>) -> tensor<3x?xi32, #stablehlo.bounds<?, 4>>
  %static = tensor.cast %result : tensor<3x?xi32, #stablehlo.bounds<?, 4>> to tensor<3x2xi32>
  check.expect_eq_const %static, dense<[[1, 2], [5, 6], [9, 10]]> : tensor<3x2xi32>
  return
}

// -----

// A dimension grows up to its bound.
func.func @main() {
  %static_a = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %a = tensor.cast %static_a : tensor<2xi32> to tensor<?xi32, #stablehlo.bounds<4>>
  %b = stablehlo.constant dense<3> : tensor<i32>
  %result = "stablehlo.set_dimension_size"(%a, %b) <{dimension = 0 : i64}>
    : (tensor<?xi32, #stablehlo.bounds<4>>, tensor<i32>) -> tensor<?xi32, #stablehlo.bounds<4>>
  %static = tensor.cast %result : tensor<?xi32, #stablehlo.bounds<4>> to tensor<3xi32>
  check.expect_eq_const %static, dense<[1, 2, 0]> : tensor<3xi32>
  return
}
