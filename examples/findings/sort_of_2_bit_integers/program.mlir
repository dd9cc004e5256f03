// A `sort` of `ui2` gives other elements.
// %x = [3, 1, 2, 0]
// Right: [0, 1, 2, 3]
func.func @main(%x: tensor<4xui2>) -> tensor<4xui2> {
  %r = "stablehlo.sort"(%x) ({
  ^entry(%a: tensor<ui2>, %b: tensor<ui2>):
    %less = stablehlo.compare LT, %a, %b : (tensor<ui2>, tensor<ui2>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) {dimension = 0 : i64, is_stable = true} : (tensor<4xui2>) -> tensor<4xui2>
  return %r : tensor<4xui2>
}
