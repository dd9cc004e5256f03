sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.syntax: expected an axis such as}}
func.func @garbled(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{d d}, 7]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.syntax: expected a priority such as}}
func.func @leading_zero(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}p01, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.syntax: expected an axis such as}}
func.func @empty_list(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}, {}], replicated={}>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.mesh_name}}
func.func @unknown_mesh(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mash, [{}, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.mesh}}
func.func @bad_inline_mesh(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<mesh<["z"=0]>, [{}, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.sharding}}
func.func @wrong_rank(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.sharding}}
func.func @single_device(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<mesh<[], device_ids=[1]>, [{}, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.axes}}
func.func @unknown_axis(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"z"}, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.axes}}
func.func @axis_twice(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}, {}], unreduced={"x"}>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.axes}}
func.func @needless_split(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"y":(1)2, "y":(2)2}, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.sub_axes}}
func.func @no_factor(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"y":(1)3}, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.sub_axes}}
func.func @whole_sub_axis(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"y":(1)4}, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.sub_axes}}
func.func @overlap(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"y"}, {"y":(2)2}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.axis_order}}
func.func @unordered(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}, {}], replicated={"y", "x"}>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.priority}}
func.func @closed_priority(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}p1, {}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @every_part(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"y":(2)2, ?}p0, {?}p1], unreduced=max{"x"}, replicated={"y":(1)2}>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @anywhere_on_one_device(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<mesh<[], device_ids=[1]>, []>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.sharding}}
func.func @token(%a: !stablehlo.token {sdy.sharding = #sdy.sharding<@mesh, [{}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @tuple_of_one(%a: tuple<tensor<2xf32>> {sdy.sharding = #sdy.sharding<@mesh, [{"x"}]>}) {
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @nested_anywhere(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.syntax: expected `=`, found `]`}}
  %r = stablehlo.abs %a {my.notes = [#sdy.mesh<["x"]>]} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @no_such_attribute(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.syntax: the `sdy` dialect has no attribute `shard`}}
  %r = stablehlo.abs %a {my.note = #sdy.shard<@mesh>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @one_for_an_op(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.attributes}}
  %r = stablehlo.abs %a {sdy.sharding = #sdy.sharding<@mesh, [{}, {}]>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @two_for_one_result(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.sharding_count}}
  %r = stablehlo.abs %a {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{}, {}]>, <@mesh, [{}, {}]>]>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @on_an_op(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.axes}}
  %r = stablehlo.abs %a {sdy.sharding = #sdy.sharding_per_value<[<@mesh, [{"z"}, {}]>]>} : tensor<8x8xf32>
  return
}

// -----

func.func @rule(%a: tensor<8x8xf32>) {
  %r = stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([ij, k])->([i, l]) {i=4, j=2, k=8, l=8} reduction={k}, custom>} : tensor<8x8xf32>
  return
}

// -----

func.func @sizes_in_order(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.syntax: expected the size of `i`}}
  %r = stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i, j])->([i, j]) {j=8, i=8}>} : tensor<8x8xf32>
  return
}

// -----

func.func @rule_rank(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.mappings}}
  %r = stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i])->([i, j]) {i=8, j=8}>} : tensor<8x8xf32>
  return
}

// -----

func.func @no_size(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.factors}}
  %r = stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i, j])->([i, k]) {i=8, j=8}>} : tensor<8x8xf32>
  return
}

// -----

func.func @unused_factor(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.factors}}
  %r = stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i, j])->([i, j]) {i=8, j=8, k=2}>} : tensor<8x8xf32>
  return
}

// -----

func.func @factor_twice(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.factors}}
  %r = stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i, i])->([i, j]) {i=8, j=8}>} : tensor<8x8xf32>
  return
}

// -----

func.func @reduced_result(%a: tensor<8x8xf32>) {
  // expected-error @+1 {{sdy.factors}}
  %r = stablehlo.abs %a {sdy.sharding_rule = #sdy.op_sharding_rule<([i, j])->([i, j]) {i=8, j=8} reduction={i}>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @edges(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}, {}]>}) {
  %r = stablehlo.abs %a {sdy.propagation_edges = #sdy.propagation_edges<[{step-1 = [{"x" = operand-0 -> [result-0]}]}]>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @edge_to_itself(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}, {}]>}) {
  // expected-error @+1 {{sdy.propagation_edges}}
  %r = stablehlo.abs %a {sdy.propagation_edges = #sdy.propagation_edges<[{step-1 = [{"x" = operand-0 -> [operand-0]}]}]>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @no_such_result(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}, {}]>}) {
  // expected-error @+1 {{sdy.propagation_edges}}
  %r = stablehlo.abs %a {sdy.propagation_edges = #sdy.propagation_edges<[{step-1 = [{"x" = operand-0 -> [result-1]}]}]>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

func.func @edge_axis(%a: tensor<8x8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{}, {}]>}) {
  // expected-error @+1 {{sdy.propagation_edges}}
  %r = stablehlo.abs %a {sdy.propagation_edges = #sdy.propagation_edges<[{step-1 = [{"z" = operand-0 -> [result-0]}]}]>} : tensor<8x8xf32>
  return
}

// -----

sdy.mesh @mesh = <["x"=2, "y"=4]>

// expected-error @+1 {{sdy.axes}}
func.func private @result() -> (tensor<8xf32> {sdy.sharding = #sdy.sharding<@mesh, [{"z"}]>})
