// The total order; of equals the earlier.
func.func @main() {
  %a = stablehlo.constant dense<[-0.0, 1.0, 0.0, 0x7FC00000, 1.0]> : tensor<5xf32>
  %result:2 = "chlo.top_k"(%a) <{k = 4 : i64}> : (tensor<5xf32>) -> (tensor<4xf32>, tensor<4xi32>)
  check.expect_almost_eq_const %result#0, dense<[0x7FC00000, 1.0, 1.0, 0.0]> : tensor<4xf32>
  check.expect_almost_eq_const %result#1, dense<[3, 1, 4, 2]> : tensor<4xi32>
  return
}

// -----

// Unsigned lines.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 200], [7, 3]]> : tensor<2x2xui8>
  %a_dynamic = stablehlo.convert %a : (tensor<2x2xui8>) -> tensor<?x?xui8>
  %result:2 = "chlo.top_k"(%a_dynamic) <{k = 1 : i64}> : (tensor<?x?xui8>) -> (tensor<?x?xui8>, tensor<?x?xi32>)
  %static0 = stablehlo.convert %result#0 : (tensor<?x?xui8>) -> tensor<2x1xui8>
  check.expect_eq_const %static0, dense<[[200], [7]]> : tensor<2x1xui8>
  %static1 = stablehlo.convert %result#1 : (tensor<?x?xi32>) -> tensor<2x1xi32>
  check.expect_eq_const %static1, dense<[[1], [0]]> : tensor<2x1xi32>
  return
}

// -----

// None at all.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<2x0xi32>
  %result:2 = "chlo.top_k"(%a) <{k = 0 : i64}> : (tensor<2x0xi32>) -> (tensor<2x0xi32>, tensor<2x0xi32>)
  check.expect_eq_const %result#0, dense<> : tensor<2x0xi32>
  check.expect_eq_const %result#1, dense<> : tensor<2x0xi32>
  return
}
