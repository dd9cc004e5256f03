// RUN: stablehlo-interp %s

func.func @main() {
  %x = stablehlo.constant dense<[4.0, 9.0]> : tensor<2xf32>
  %roots = stablehlo.sqrt %x : tensor<2xf32>
  check.expect_eq_const %roots, dense<[2.0, 3.0]> : tensor<2xf32>
  return
}
