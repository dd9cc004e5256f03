// The start of a stable falling `sort` has its ties in another order.
// %x = [5, 5, 7]
// Right: [7, 5], [2, 0]
func.func @main(%x: tensor<3xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %places = stablehlo.iota dim = 0 : tensor<3xi32>
  %sorted:2 = "stablehlo.sort"(%x, %places) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %i: tensor<i32>, %j: tensor<i32>):
    %first = stablehlo.compare GT, %a, %b, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) {dimension = 0 : i64, is_stable = true} : (tensor<3xi32>, tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  %values = stablehlo.slice %sorted#0 [0:2] : (tensor<3xi32>) -> tensor<2xi32>
  %indices = stablehlo.slice %sorted#1 [0:2] : (tensor<3xi32>) -> tensor<2xi32>
  return %values, %indices : tensor<2xi32>, tensor<2xi32>
}
