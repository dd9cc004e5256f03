sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @valid(%a0: tensor<8x8xf32>) {
  %r = "sdy.sharding_constraint"(%a0) {
    sharding = #sdy.sharding<@mesh, [{"x", "y":(1)2}p0, {?}], replicated={"y":(2)2}>
  } : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @inline_mesh(%a0: tensor<8x8xf32>) {
  %r = "sdy.sharding_constraint"(%a0) {
    sharding = #sdy.sharding<mesh<["z"=2]>, [{"z"}, {}]>
  } : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @not_a_sharding(%a0: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.attributes}}
  %r = "sdy.sharding_constraint"(%a0) {sharding = "x"} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @unknown_mesh(%a0: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.mesh_name}}
  %r = "sdy.sharding_constraint"(%a0) {sharding = #sdy.sharding<@other, [{}, {}]>} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @rank(%a0: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.sharding}}
  %r = "sdy.sharding_constraint"(%a0) {sharding = #sdy.sharding<@mesh, [{}]>} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @unknown_axis(%a0: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.axes}}
  %r = "sdy.sharding_constraint"(%a0) {sharding = #sdy.sharding<@mesh, [{"z"}, {}]>} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @axis_twice(%a0: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.sub_axes}}
  %r = "sdy.sharding_constraint"(%a0) {
    sharding = #sdy.sharding<@mesh, [{"y"}, {"y":(2)2}]>
  } : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @unranked(%a0: tensor<*xf32>) {
  // expected-error @+1 {{sdy.sharding}}
  %r = "sdy.sharding_constraint"(%a0) {
    sharding = #sdy.sharding<@mesh, [{"x", "y":(1)2}p0, {?}], replicated={"y":(2)2}>
  } : (tensor<*xf32>) -> tensor<*xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @uneven_part(%a0: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.sub_axes}}
  %r = "sdy.sharding_constraint"(%a0) {sharding = #sdy.sharding<@mesh, [{"y":(1)3}, {}]>} : (tensor<8x8xf32>) -> tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @result(%a0: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.same_type}}
  %r = "sdy.sharding_constraint"(%a0) {
    sharding = #sdy.sharding<@mesh, [{"x", "y":(1)2}p0, {?}], replicated={"y":(2)2}>
  } : (tensor<8x8xf32>) -> tensor<8x8xf64>
  return
}

// -----

// expected-error @+1 {{sdy.mesh}}
sdy.mesh @mesh = <["x"=2, "x"=2]>

// -----

// expected-error @+1 {{sdy.mesh}}
sdy.mesh @mesh = <["x"=0]>

// -----

// expected-error @+1 {{sdy.mesh}}
sdy.mesh @mesh = <["x"=2], device_ids=[1, 1]>

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @manual(%a0: tensor<8xf32>) {
  %r = "sdy.manual_computation"(%a0) ({
  ^bb0(%x0: tensor<4xf32>):
    sdy.return %x0 : tensor<4xf32>
  }) {
    in_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    out_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    manual_axes = #sdy<manual_axes{"x"}>
  } : (tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @sharding_count(%a0: tensor<8xf32>) {
  // expected-error @+1 {{sdy.sharding_count}}
  %r = "sdy.manual_computation"(%a0) ({
  ^bb0(%x0: tensor<4xf32>):
    sdy.return %x0 : tensor<4xf32>
  }) {
    in_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    out_shardings = #sdy.sharding_per_value<[]>,
    manual_axes = #sdy<manual_axes{"x"}>
  } : (tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @unknown_manual_axis(%a0: tensor<8xf32>) {
  // expected-error @+1 {{sdy.axes}}
  %r = "sdy.manual_computation"(%a0) ({
  ^bb0(%x0: tensor<4xf32>):
    sdy.return %x0 : tensor<4xf32>
  }) {
    in_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    out_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    manual_axes = #sdy<manual_axes{"z"}>
  } : (tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @free_axis_first(%a0: tensor<8xf32>) {
  // expected-error @+1 {{sdy.manual_axes}}
  %r = "sdy.manual_computation"(%a0) ({
  ^bb0(%x0: tensor<4xf32>):
    sdy.return %x0 : tensor<4xf32>
  }) {
    in_shardings = #sdy.sharding_per_value<[<@mesh, [{"y", "x"}]>]>,
    out_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    manual_axes = #sdy<manual_axes{"x"}>
  } : (tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @argument(%a0: tensor<16xf32>) {
  // expected-error @+1 {{sdy.shards}}
  %r = "sdy.manual_computation"(%a0) ({
  ^bb0(%x0: tensor<4xf32>):
    sdy.return %x0 : tensor<4xf32>
  }) {
    in_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    out_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    manual_axes = #sdy<manual_axes{"x"}>
  } : (tensor<16xf32>) -> tensor<8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @uneven_shards(%a0: tensor<8xf32>) {
  // expected-error @+1 {{sdy.shards}}
  %r = "sdy.manual_computation"(%a0) ({
  ^bb0(%x0: tensor<4xf32>):
    sdy.return %x0 : tensor<4xf32>
  }) {
    in_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    out_shardings = #sdy.sharding_per_value<[<@mesh, [{"x", "y"}]>]>,
    manual_axes = #sdy<manual_axes{"x"}>
  } : (tensor<8xf32>) -> tensor<9xf32>
  return
}

// -----

func.func @barrier(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.barrier}}
  %r = sdy.propagation_barrier %a allowed_direction=BOTH : tensor<8x8xf32>
  return
}

// -----

func.func @constant(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.constant}}
  %r = "sdy.constant"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi64>
  return
}

// -----

func.func @named(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.named_computation}}
  sdy.named_computation<"f">(%a) (%b: tensor<8xf32>) { sdy.return } : (tensor<8x8xf32>) -> ()
  return
}

// -----

func.func @shared_edge(%a: tensor<8x8xf32>) {
  %b = stablehlo.abs %a : tensor<8x8xf32>
  // expected-error @+1 {{sdy.data_flow_edge}}
  %r = sdy.data_flow_edge %a : tensor<8x8xf32>
  return
}

// -----

func.func @function_edge(%a: tensor<8x8xf32>) {
  %b = stablehlo.abs %a : tensor<8x8xf32>
  // expected-error @+1 {{sdy.data_flow_edge}}
  %r = sdy.func_data_flow_edge %b : tensor<8x8xf32>
  return
}

// -----

func.func @mesh_in_a_function(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.mesh}}
  sdy.mesh @inner = <[]>
  return
}

// -----

func.func @without_values(%a: tensor<8x8xf32>) {
  sdy.manual_computation() in_shardings=[] out_shardings=[] manual_axes={"z"} () { sdy.return } : () -> ()
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @manual_in_part(%a: tensor<8x8xf32>) {
  sdy.manual_computation(%a) in_shardings=[<@mesh, [{"y"}, {}]>] out_shardings=[] manual_axes={"y":(1)2}
      (%b: tensor<4x8xf32>) { sdy.return } : (tensor<8x8xf32>) -> ()
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @bound(%a: tensor<8x8xf32>) {
  sdy.manual_computation(%a) in_shardings=[<@mesh, [{}, {}]>] out_shardings=[] manual_axes={"x"} (%b: tensor<8x8xf32>) {
    // expected-error @+1 {{sdy.bound_axes}}
    %c = sdy.reshard %b <@mesh, [{"x"}, {}]> : tensor<8x8xf32>
    sdy.return
  } : (tensor<8x8xf32>) -> ()
  return
}
