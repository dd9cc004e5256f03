// Shardy's collectives, reductions other than a sum, and a manual sub-axis.
sdy.mesh @grid = <["x"=4, "y"=2]>
func.func @main(%x: tensor<8x2xf32> {sdy.sharding = #sdy.sharding<@grid, [{}, {}], unreduced=max{"y"}>})
    -> tensor<8x2xf32> {
  %0 = sdy.all_reduce max {"y"} %x out_sharding=<@grid, [{}, {}]> : tensor<8x2xf32>
  %1 = sdy.all_slice [{"x", "y"}, {}] %0 out_sharding=<@grid, [{"x", "y"}, {}]> : tensor<8x2xf32>
  %2 = sdy.all_to_all [{"y"}: 0->1] %1 out_sharding=<@grid, [{"x"}, {"y"}]> : tensor<8x2xf32>
  %3 = sdy.manual_computation(%2) in_shardings=[<@grid, [{"x"}, {}]>]
      out_shardings=[<@grid, [{}, {}], unreduced=min{"x":(1)2}>] manual_axes={"x":(1)2} (%part: tensor<4x2xf32>) {
    %twice = stablehlo.concatenate %part, %part, dim = 0 : (tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<8x2xf32>
    sdy.return %twice : tensor<8x2xf32>
  } : (tensor<8x2xf32>) -> tensor<8x2xf32>
  return %3 : tensor<8x2xf32>
}
