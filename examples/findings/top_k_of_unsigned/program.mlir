// The start of a falling `sort` of unsigned integers is found as if they were signed.
// %x = [1, 2147483648, 2]
// Right: [2147483648, 2], [1, 2]
func.func @main(%x: tensor<3xui32>) -> (tensor<2xui32>, tensor<2xi32>) {
  %places = stablehlo.iota dim = 0 : tensor<3xi32>
  %sorted:2 = "stablehlo.sort"(%x, %places) ({
  ^bb0(%a: tensor<ui32>, %b: tensor<ui32>, %i: tensor<i32>, %j: tensor<i32>):
    %first = stablehlo.compare GT, %a, %b, UNSIGNED : (tensor<ui32>, tensor<ui32>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) {dimension = 0 : i64, is_stable = true} : (tensor<3xui32>, tensor<3xi32>) -> (tensor<3xui32>, tensor<3xi32>)
  %values = stablehlo.slice %sorted#0 [0:2] : (tensor<3xui32>) -> tensor<2xui32>
  %indices = stablehlo.slice %sorted#1 [0:2] : (tensor<3xi32>) -> tensor<2xi32>
  return %values, %indices : tensor<2xui32>, tensor<2xi32>
}
