// Dynamic shapes.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2]]> : tensor<1x2xi32>
  %b = stablehlo.constant dense<[[3, 4]]> : tensor<1x2xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<1x2xi32>) -> tensor<?x?xi32>
  %b_dynamic = stablehlo.convert %b : (tensor<1x2xi32>) -> tensor<?x?xi32>
  %result = "stablehlo.map"(%a_dynamic, %b_dynamic) <{dimensions = array<i64: 0, 1>}> ({
  ^bb0(%x: tensor<i32>, %y: tensor<i32>):
    %ten = stablehlo.constant dense<10> : tensor<i32>
    %shifted = stablehlo.multiply %x, %ten : tensor<i32>
    %z = stablehlo.add %shifted, %y : tensor<i32>
    stablehlo.return %z : tensor<i32>
  }) : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %static0 = stablehlo.convert %result : (tensor<?x?xi32>) -> tensor<1x2xi32>
  check.expect_eq_const %static0, dense<[[13, 24]]> : tensor<1x2xi32>
  return
}
