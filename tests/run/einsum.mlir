// The result may be in any order.
func.func @main() {
  %a = stablehlo.constant dense<[[[0, 2, -1], [1, 2, 4]], [[-1, -4, 2], [0, 3, 0]]]> : tensor<2x2x3xi32>
  %b = stablehlo.constant dense<[[[-1, -4], [0, 1], [2, 3]], [[-3, 1], [3, -2], [-1, 3]]]> : tensor<2x3x2xi32>
  %result = "stablehlo.einsum"(%a, %b) <{einsum_config = "bij,bjk->kbi"}>
      : (tensor<2x2x3xi32>, tensor<2x3x2xi32>) -> tensor<2x2x2xi32>
  check.expect_eq_const %result, dense<[[[-2, 7], [-11, 9]], [[-1, 10], [13, -6]]]> : tensor<2x2x2xi32>
  return
}

// -----

// A diagonal, and a letter that only one operand has.
func.func @main() {
  %a = stablehlo.constant dense<[[[1, 0, 2], [0, 4, 2]], [[-4, -3, 0], [3, -4, 2]]]> : tensor<2x2x3xi32>
  %b = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %result = "stablehlo.einsum"(%a, %b) <{einsum_config = "iij,k->i"}>
      : (tensor<2x2x3xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[15, 5]> : tensor<2xi32>
  return
}

// -----

// Unnamed dimensions are broadcast.
func.func @main() {
  %a = stablehlo.constant dense<[[[3, -3]], [[0, 3]]]> : tensor<2x1x2xi32>
  %b = stablehlo.constant dense<[[-1, -3], [0, -4], [-3, 3]]> : tensor<3x2xi32>
  %result = "stablehlo.einsum"(%a, %b) <{einsum_config = "...j,...j"}>
      : (tensor<2x1x2xi32>, tensor<3x2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %result, dense<[[6, 12, -18], [-9, -12, 9]]> : tensor<2x3xi32>
  return
}

// -----

// Without an arrow, single letters come in order.
func.func @main() {
  %a = stablehlo.constant dense<[[2, 3], [3, 3]]> : tensor<2x2xi32>
  %b = stablehlo.constant dense<[[-2, 0, 1], [-2, 4, -4]]> : tensor<2x3xi32>
  %result = "stablehlo.einsum"(%a, %b) <{einsum_config = "zj,ja"}>
      : (tensor<2x2xi32>, tensor<2x3xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %result, dense<[[-10, -12], [12, 12], [-10, -9]]> : tensor<3x2xi32>
  return
}

// -----

// A sum of no terms.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<2x0xi32>
  %b = stablehlo.constant dense<> : tensor<0xi32>
  %result = "stablehlo.einsum"(%a, %b) <{einsum_config = "ij,j->i"}> : (tensor<2x0xi32>, tensor<0xi32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[0, 0]> : tensor<2xi32>
  return
}

// -----

// Dynamic shapes.
func.func @main() {
  %a = stablehlo.constant dense<[3, 1]> : tensor<2xi32>
  %b = stablehlo.constant dense<[-2, 2, -1]> : tensor<3xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<2xi32>) -> tensor<?xi32>
  %b_dynamic = stablehlo.convert %b : (tensor<3xi32>) -> tensor<?xi32>
  %result = "stablehlo.einsum"(%a_dynamic, %b_dynamic) <{einsum_config = "i,j->ji"}>
      : (tensor<?xi32>, tensor<?xi32>) -> tensor<?x?xi32>
  %static0 = stablehlo.convert %result : (tensor<?x?xi32>) -> tensor<3x2xi32>
  check.expect_eq_const %static0, dense<[[-6, -2], [6, 2], [-3, -1]]> : tensor<3x2xi32>
  return
}
