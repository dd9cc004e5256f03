// Shards follow the order of the axes and the ids of the devices.
sdy.mesh @mesh = <["x"=2, "y"=2], device_ids=[3, 2, 1, 0]>

func.func @main() {
  %whole = stablehlo.constant dense<[10, 20, 30, 40]> : tensor<4xui32>
  %placed = sdy.sharding_constraint %whole <@mesh, [{"x", ?}]> : tensor<4xui32>
  %marked = sdy.manual_computation(%placed) in_shardings=[<@mesh, [{"y", "x"}]>]
      out_shardings=[<@mesh, [{"x", "y"}]>] manual_axes={"x", "y"} (%shard: tensor<1xui32>) {
    %id = stablehlo.partition_id : tensor<ui32>
    %mark = stablehlo.reshape %id : (tensor<ui32>) -> tensor<1xui32>
    %sum = stablehlo.add %shard, %mark : tensor<1xui32>
    sdy.return %sum : tensor<1xui32>
  } : (tensor<4xui32>) -> tensor<4xui32>
  check.expect_eq_const %marked, dense<[13, 32, 21, 40]> : tensor<4xui32>
  return
}

// -----

// One manual computation inside another.
sdy.mesh @mesh = <["x"=2, "y"=2]>

func.func @main() {
  %whole = stablehlo.constant dense<[[10, 20], [30, 40]]> : tensor<2x2xui32>
  %outer = sdy.manual_computation(%whole) in_shardings=[<@mesh, [{"x"}, {?}]>]
      out_shardings=[<@mesh, [{"x"}, {?}]>] manual_axes={"x"} (%row: tensor<1x2xui32>) {
    %inner = sdy.manual_computation(%row) in_shardings=[<@mesh, [{}, {"y"}]>]
        out_shardings=[<@mesh, [{}, {"y"}]>] manual_axes={"y"} (%cell: tensor<1x1xui32>) {
      %id = stablehlo.partition_id : tensor<ui32>
      %mark = stablehlo.reshape %id : (tensor<ui32>) -> tensor<1x1xui32>
      %sum = stablehlo.add %cell, %mark : tensor<1x1xui32>
      sdy.return %sum : tensor<1x1xui32>
    } : (tensor<1x2xui32>) -> tensor<1x2xui32>
    %mirrored = stablehlo.reverse %inner, dims = [1] : tensor<1x2xui32>
    sdy.return %mirrored : tensor<1x2xui32>
  } : (tensor<2x2xui32>) -> tensor<2x2xui32>
  check.expect_eq_const %outer, dense<[[21, 10], [43, 32]]> : tensor<2x2xui32>
  return
}
