// Shardy's ops and attributes among StableHLO's.
sdy.mesh @grid = <["x"=4, "y"=1], device_ids=[3, 2, 1, 0]>
func.func @main(%x: tensor<8x2xf32> {sdy.sharding = #sdy.sharding<@grid, [{"x":(1)2, ?}p1, {?}], replicated={"y"}>})
    -> tensor<8x2xf32> {
  %0 = sdy.sharding_constraint %x <@grid, [{"x"}, {}]> : tensor<8x2xf32>
  %1 = sdy.manual_computation(%0) in_shardings=[<@grid, [{"x"}, {}]>] out_shardings=[<@grid, [{"x"}, {}]>]
      manual_axes={"x"} (%part: tensor<2x2xf32>) {
    %negated = stablehlo.negate %part : tensor<2x2xf32>
    sdy.return %negated : tensor<2x2xf32>
  } : (tensor<8x2xf32>) -> tensor<8x2xf32>
  %2 = stablehlo.custom_call @mix(%1) {
    sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([ij, k]) {i=4, j=2, k=2} need_replication={k}, custom>}
    : (tensor<8x2xf32>) -> tensor<8x2xf32>
  return %2 : tensor<8x2xf32>
}
