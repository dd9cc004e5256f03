// The start of a rising `sort` by `b > a` is taken for a top-k.
// %x = [2, 3, 1]
// Right: [1, 2], [2, 0]
func.func @main(%x: tensor<3xi32>) -> (tensor<2xi32>, tensor<2xi32>) {
  %places = stablehlo.iota dim = 0 : tensor<3xi32>
  %sorted:2 = "stablehlo.sort"(%x, %places) ({
  ^bb0(%a: tensor<i32>, %b: tensor<i32>, %i: tensor<i32>, %j: tensor<i32>):
    %first = stablehlo.compare GT, %b, %a, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %first : tensor<i1>
  }) {dimension = 0 : i64, is_stable = true} : (tensor<3xi32>, tensor<3xi32>) -> (tensor<3xi32>, tensor<3xi32>)
  %values = stablehlo.slice %sorted#0 [0:2] : (tensor<3xi32>) -> tensor<2xi32>
  %indices = stablehlo.slice %sorted#1 [0:2] : (tensor<3xi32>) -> tensor<2xi32>
  return %values, %indices : tensor<2xi32>, tensor<2xi32>
}
