// Groups of rows; the last row is in none.
func.func @main() {
  %a = stablehlo.constant dense<[[1], [2], [3], [4]]> : tensor<4x1xi32>
  %b = stablehlo.constant dense<[[[10]], [[99]], [[100]]]> : tensor<3x1x1xi32>
  %c = stablehlo.constant dense<[2, 0, 1]> : tensor<3xi32>
  %result = "chlo.ragged_dot"(%a, %b,
      %c) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1],
      rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}>
      : (tensor<4x1xi32>, tensor<3x1x1xi32>, tensor<3xi32>) -> tensor<4x1xi32>
  check.expect_eq_const %result, dense<[[10], [20], [300], [0]]> : tensor<4x1xi32>
  return
}

// -----

// Groups of terms, with a list for each batch.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %b = stablehlo.constant dense<[[1, 10, 100], [1, 10, 100]]> : tensor<2x3xi32>
  %c = stablehlo.constant dense<[[1, 2], [2, 9]]> : tensor<2x2xi32>
  %result = "chlo.ragged_dot"(%a, %b,
      %c) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_batching_dimensions = [0],
      rhs_batching_dimensions = [0], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [1]>}> : (tensor<2x3xi32>, tensor<2x3xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %result, dense<[[1, 54], [320, 600]]> : tensor<2x2xi32>
  return
}

// -----

// Groups of batches change nothing.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %b = stablehlo.constant dense<[[1, 10], [1, 10]]> : tensor<2x2xi32>
  %c = stablehlo.constant dense<[1, 1]> : tensor<2xi32>
  %result = "chlo.ragged_dot"(%a, %b,
      %c) <{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_batching_dimensions = [0],
      rhs_batching_dimensions = [0], lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [1],
      lhs_ragged_dimensions = [0]>}> : (tensor<2x2xi32>, tensor<2x2xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[21, 43]> : tensor<2xi32>
  return
}
