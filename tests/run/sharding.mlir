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

// -----

// Collectives, edges and named computations change no value.
sdy.mesh @mesh = <["x"=2, "y"=2]>

func.func @main() {
  %whole = sdy.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %0 = sdy.all_slice [{"x"}, {}] %whole out_sharding=<@mesh, [{"x"}, {}]> : tensor<2x2xi32>
  %1 = sdy.all_to_all [{"x"}: 0->1] %0 out_sharding=<@mesh, [{}, {"x"}]> : tensor<2x2xi32>
  %2 = sdy.collective_permute %1 out_sharding=<@mesh, [{}, {"y"}]> : tensor<2x2xi32>
  %3 = sdy.sharded_to_unreduced [{}, {"y"}] %2 out_sharding=<@mesh, [{}, {}], unreduced={"y"}> : tensor<2x2xi32>
  %4 = sdy.replicated_to_unreduced {"x"} %3 out_sharding=<@mesh, [{}, {}], unreduced={"x", "y"}> : tensor<2x2xi32>
  %5 = sdy.all_reduce {"x"} %4 out_sharding=<@mesh, [{}, {}], unreduced={"y"}> : tensor<2x2xi32>
  %6 = sdy.reduce_scatter [{"y"}, {}] %5 out_sharding=<@mesh, [{"y"}, {}]> : tensor<2x2xi32>
  %7 = sdy.all_gather [{"y"}, {}] %6 out_sharding=<@mesh, [{}, {}]> : tensor<2x2xi32>
  %8 = sdy.named_computation<"negate">(%7) (%argument: tensor<2x2xi32>) {
    %negated = stablehlo.negate %argument : tensor<2x2xi32>
    sdy.return %negated : tensor<2x2xi32>
  } : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %9 = sdy.data_flow_edge %8 : tensor<2x2xi32>
  check.expect_eq_const %9, dense<[[-1, -2], [-3, -4]]> : tensor<2x2xi32>
  return
}

// -----

// Unreduced results are reduced, and an unreduced operand is counted once.
sdy.mesh @mesh = <["x"=2, "y"=2]>

func.func @main() {
  %whole = stablehlo.constant dense<[1, 20, 400, 300]> : tensor<4xi32>
  %sum, %most = sdy.manual_computation(%whole) in_shardings=[<@mesh, [{"x", "y"}]>]
      out_shardings=[<@mesh, [{"x"}], unreduced={"y"}>, <@mesh, [{"y"}], unreduced=max{"x"}>]
      manual_axes={"x", "y"} (%one: tensor<1xi32>) {
    sdy.return %one, %one : tensor<1xi32>, tensor<1xi32>
  } : (tensor<4xi32>) -> (tensor<2xi32>, tensor<2xi32>)
  check.expect_eq_const %sum, dense<[21, 700]> : tensor<2xi32>
  check.expect_eq_const %most, dense<[400, 300]> : tensor<2xi32>
  %doubled = sdy.manual_computation(%sum) in_shardings=[<@mesh, [{"x"}], unreduced={"y"}>]
      out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x", "y"} (%part: tensor<1xi32>) {
    %twice = stablehlo.add %part, %part : tensor<1xi32>
    %total = "stablehlo.all_reduce"(%twice) <{
      channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
      replica_groups = dense<[[0, 1], [2, 3]]> : tensor<2x2xi64>, use_global_device_ids
    }> ({
    ^bb0(%a: tensor<i32>, %b: tensor<i32>):
      %c = stablehlo.add %a, %b : tensor<i32>
      stablehlo.return %c : tensor<i32>
    }) : (tensor<1xi32>) -> tensor<1xi32>
    sdy.return %total : tensor<1xi32>
  } : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %doubled, dense<[42, 1400]> : tensor<2xi32>
  return
}

// -----

// Only the slower half of an axis is manual.
sdy.mesh @mesh = <["x"=4]>

func.func @main() {
  %whole = stablehlo.iota dim = 0 : tensor<4xi32>
  %swapped = sdy.manual_computation(%whole) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>]
      manual_axes={"x":(1)2} (%half: tensor<2xi32>) {
    %reversed = stablehlo.reverse %half, dims = [0] : tensor<2xi32>
    sdy.return %reversed : tensor<2xi32>
  } : (tensor<4xi32>) -> tensor<4xi32>
  check.expect_eq_const %swapped, dense<[1, 0, 3, 2]> : tensor<4xi32>
  return
}

// -----

// A manual computation as custom calls. Without operands, only the closing one is there.
module attributes {mhlo.frontend_attributes = {xla.sdy.meshes = "{ring = #sdy.mesh<[\"r\"=3], device_ids=[2, 0, 1]>}"}} {
  func.func @main() {
    %id = call @xla.sdy.manual_computation_body() : () -> tensor<1xui32>
    %ids = stablehlo.custom_call @xla.sdy.LocalToGlobalShape(%id) {mhlo.frontend_attributes = {
      xla.sdy.manual_axes = "#sdy<manual_axes{\"r\"}>",
      xla.sdy.out_shardings = "#sdy.sharding_per_value<[<@ring, [{\"r\"}]>]>"}} : (tensor<1xui32>) -> tensor<3xui32>
    check.expect_eq_const %ids, dense<[2, 0, 1]> : tensor<3xui32>
    %own = stablehlo.custom_call @xla.sdy.GlobalToLocalShape(%ids) {mhlo.frontend_attributes = {
      xla.sdy.manual_axes = "#sdy<manual_axes{\"r\"}>",
      xla.sdy.in_shardings = "#sdy.sharding_per_value<[<@ring, [{\"r\"}]>]>"}} : (tensor<3xui32>) -> tensor<1xui32>
    %pair = call @xla.sdy.manual_computation_body_0(%own) : (tensor<1xui32>) -> tensor<2xui32>
    %pairs = stablehlo.custom_call @xla.sdy.LocalToGlobalShape(%pair) {mhlo.frontend_attributes = {
      xla.sdy.manual_axes = "#sdy<manual_axes{\"r\"}>",
      xla.sdy.out_shardings = "#sdy.sharding_per_value<[<@ring, [{\"r\"}]>]>"}} : (tensor<2xui32>) -> tensor<6xui32>
    check.expect_eq_const %pairs, dense<[2, 2, 0, 0, 1, 1]> : tensor<6xui32>
    return
  }
  func.func private @xla.sdy.manual_computation_body() -> tensor<1xui32> {
    %id = stablehlo.partition_id : tensor<ui32>
    %list = stablehlo.reshape %id : (tensor<ui32>) -> tensor<1xui32>
    return %list : tensor<1xui32>
  }
  func.func private @xla.sdy.manual_computation_body_0(%own: tensor<1xui32>) -> tensor<2xui32> {
    %pair = stablehlo.concatenate %own, %own, dim = 0 : (tensor<1xui32>, tensor<1xui32>) -> tensor<2xui32>
    return %pair : tensor<2xui32>
  }
}
