// The ops that `every_op.mlir` lacks: those of Shardy, and of the dialects that jaxlib cannot write.

sdy.mesh @mesh = <["x"=2]>

func.func @check(%x: tensor<2xf32>) {
  check.expect_eq %x, %x : tensor<2xf32>
  check.expect_eq_const %x, dense<1.0> : tensor<2xf32>
  check.expect_almost_eq %x, %x, tolerance = 0.5 : tensor<2xf32>
  check.expect_almost_eq_const %x, dense<1.0> : tensor<2xf32>
  check.expect_close %x, %x, max_ulp_difference = 2 : tensor<2xf32>, tensor<2xf32>
  check.expect_serialized_eq %x, probe_id = "x", iter = 1 : tensor<2xf32>
  interpreter.print %x : tensor<2xf32>
  %0 = interpreter.probe %x, probe_id = "x" : tensor<2xf32>
  "interpreter.run_parallel"(%x) {programs = [[@check]]} : (tensor<2xf32>) -> ()
  return
}

func.func @shapes(%x: tensor<?xf32>, %n: index) {
  %0 = shape.const_shape [2] : tensor<1xindex>
  %1 = shape.shape_of %x : tensor<?xf32> -> tensor<1xindex>
  %2 = shape.num_elements %1 : tensor<1xindex> -> index
  %3 = shape.broadcast %0, %1 : tensor<1xindex>, tensor<1xindex> -> tensor<1xindex>
  %4 = shape.cstr_broadcastable %0, %1 : tensor<1xindex>, tensor<1xindex>
  %5 = shape.cstr_eq %0, %1 : tensor<1xindex>, tensor<1xindex>
  %6 = shape.const_witness true
  %7 = shape.assuming_all %4, %5, %6
  %8 = shape.assuming %7 -> (index) {
    shape.assuming_yield %2 : index
  }
  %9 = tensor.cast %x : tensor<?xf32> to tensor<2xf32>
  %10 = tensor.dim %x, %n : tensor<?xf32>
  %11 = tensor.extract %x[%n] : tensor<?xf32>
  %12 = tensor.from_elements %n : tensor<1xindex>
  %13 = builtin.unrealized_conversion_cast %n : index to tensor<i32>
  return
}

func.func @quant(%x: tensor<2xf32>) {
  %0 = quant.qcast %x : tensor<2xf32> to tensor<2x!quant.uniform<i8:f32, 0.5>>
  %1 = quant.dcast %0 : tensor<2x!quant.uniform<i8:f32, 0.5>> to tensor<2xf32>
  %2 = quant.scast %0 : tensor<2x!quant.uniform<i8:f32, 0.5>> to tensor<2xi8>
  return
}

func.func @shardy(%x: tensor<2x2xf32>) {
  %0 = sdy.constant dense<1.0> : tensor<2x2xf32>
  %1 = sdy.sharding_constraint %0 <@mesh, [{"x"}, {}]> : tensor<2x2xf32>
  %2 = sdy.reshard %1 <@mesh, [{"x"}, {}]> : tensor<2x2xf32>
  %3 = sdy.all_to_all [{"x"}: 0->1] %2 out_sharding=<@mesh, [{}, {"x"}]> : tensor<2x2xf32>
  %4 = sdy.collective_permute %3 out_sharding=<@mesh, [{}, {"x"}]> : tensor<2x2xf32>
  %5 = sdy.all_gather [{}, {"x"}] %4 out_sharding=<@mesh, [{}, {}]> : tensor<2x2xf32>
  %6 = sdy.all_slice [{"x"}, {}] %5 out_sharding=<@mesh, [{"x"}, {}]> : tensor<2x2xf32>
  %7 = sdy.sharded_to_unreduced [{"x"}, {}] %6 out_sharding=<@mesh, [{}, {}], unreduced={"x"}> : tensor<2x2xf32>
  %8 = sdy.all_reduce {"x"} %7 out_sharding=<@mesh, [{}, {}]> : tensor<2x2xf32>
  %9 = sdy.replicated_to_unreduced {"x"} %8 out_sharding=<@mesh, [{}, {}], unreduced={"x"}> : tensor<2x2xf32>
  %10 = sdy.reduce_scatter [{"x"}, {}] %9 out_sharding=<@mesh, [{"x"}, {}]> : tensor<2x2xf32>
  %11 = sdy.propagation_barrier %10 allowed_direction=NONE : tensor<2x2xf32>
  sdy.sharding_group %11 group_id=0 : tensor<2x2xf32>
  %12 = sdy.func_data_flow_edge %x : tensor<2x2xf32>
  %13 = sdy.named_computation<"inner">(%12) (%a: tensor<2x2xf32>) {
    sdy.return %a : tensor<2x2xf32>
  } : (tensor<2x2xf32>) -> tensor<2x2xf32>
  %14 = sdy.data_flow_edge %13 : tensor<2x2xf32>
  %15 = sdy.manual_computation(%14) in_shardings=[<@mesh, [{"x"}, {}]>] out_shardings=[<@mesh, [{"x"}, {}]>]
      manual_axes={"x"} (%a: tensor<1x2xf32>) {
    sdy.return %a : tensor<1x2xf32>
  } : (tensor<2x2xf32>) -> tensor<2x2xf32>
  return
}
