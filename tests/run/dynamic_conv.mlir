// The padding decides the shape.
func.func @main() {
  %a = stablehlo.constant dense<[[[3], [2], [2]]]> : tensor<1x3x1xi32>
  %b = stablehlo.constant dense<[[[2, 1]], [[-1, 4]]]> : tensor<2x1x2xi32>
  %c = stablehlo.constant dense<[[2, -1]]> : tensor<1x2xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<1x3x1xi32>) -> tensor<?x?x?xi32>
  %b_dynamic = stablehlo.convert %b : (tensor<2x1x2xi32>) -> tensor<?x?x?xi32>
  %result = "stablehlo.dynamic_conv"(%a_dynamic, %b_dynamic, %c) <{dimension_numbers = #stablehlo.conv<[b, 0, f]x[0,
      i, o]->[b, 0, f]>, feature_group_count = 1 : i64, batch_group_count = 1 : i64}>
      : (tensor<?x?x?xi32>, tensor<?x?x?xi32>, tensor<1x2xi32>) -> tensor<?x?x?xi32>
  %static0 = stablehlo.convert %result : (tensor<?x?x?xi32>) -> tensor<1x3x2xi32>
  check.expect_eq_const %static0, dense<[[[0, 0], [-3, 12], [4, 11]]]> : tensor<1x3x2xi32>
  return
}
