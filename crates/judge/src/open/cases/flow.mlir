// One-to-one moves keep an element free; arithmetic and copies do not.
// open: .F.. ..D. ..D...D. -
%0 = stablehlo.reverse %q, dims = [0] : !v
%1 = stablehlo.add %q, %a : !v
%2 = stablehlo.broadcast_in_dim %q, dims = [1] : (!v) -> tensor<2x4xi32>
%3 = stablehlo.slice %q [0:2] : (!v) -> tensor<2xi32>
return %0, %1, %2, %3 : !v, !v, tensor<2x4xi32>, tensor<2xi32>

// -----

// A guard, and an integer zero, hide an open element. A float zero does not.
// open: - - ..D.
%zeros = stablehlo.constant dense<0> : !v
%is_zero = stablehlo.compare EQ, %b, %zeros : (!v, !v) -> !p
%0 = stablehlo.select %is_zero, %a, %q : !p, !v
%1 = stablehlo.multiply %q, %b : !v
%floats = stablehlo.convert %q : (!v) -> !w
%none = stablehlo.constant dense<0.0> : !w
%2 = stablehlo.multiply %floats, %none : !w
return %0, %1, %2 : !v, !v, !w

// -----

// Only an op that reaches an output is named.
// open: D...
// notice: overflows
%big = stablehlo.constant dense<[2147483647, 0, 0, 0]> : !v
%0 = stablehlo.add %big, %a : !v
return %0 : !v

// -----

// Reductions, windows and products.
// open: .D ..DD ..DD D.D. -
%rows = stablehlo.reshape %q : (!v) -> !x
%0 = stablehlo.reduce(%rows init: %zero) applies stablehlo.add across dimensions = [1] : (!x, !i) -> tensor<2xi32>
%1 = "stablehlo.reduce_window"(%q, %zero) ({
^bb0(%l: !i, %r: !i):
  %sum = stablehlo.add %l, %r : !i
  stablehlo.return %sum : !i
}) {window_dimensions = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>} : (!v, !i) -> !v
%floats = stablehlo.convert %rows : (!x) -> !m
%ones = stablehlo.constant dense<1.0> : !m
%2 = stablehlo.dot_general %floats, %ones, contracting_dims = [1] x [0] : (!m, !m) -> !m
%3 = stablehlo.dot_general %ones, %floats, contracting_dims = [1] x [0] : (!m, !m) -> !m
%4 = stablehlo.dot_general %q, %b, contracting_dims = [0] x [0] : (!v, !v) -> !i
return %0, %1, %2, %3, %4 : tensor<2xi32>, !v, !m, !m, !i

// -----

// Large tensors, which take the kernels of the fast engine.
// open: ................................................................DDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDD................................
%floats = stablehlo.convert %q : (!v) -> !w
%rows = stablehlo.broadcast_in_dim %floats, dims = [0] : (!w) -> tensor<4x32xf32>
%padding = stablehlo.constant dense<0.0> : !f
%padded = stablehlo.pad %rows, %padding, low = [0, 1], high = [0, 0], interior = [0, 0]
  : (tensor<4x32xf32>, !f) -> tensor<4x33xf32>
%weights = stablehlo.constant dense<1.0> : tensor<33x32xf32>
%0 = stablehlo.dot_general %padded, %weights, contracting_dims = [1] x [0]
  : (tensor<4x33xf32>, tensor<33x32xf32>) -> tensor<4x32xf32>
return %0 : tensor<4x32xf32>

// -----

// Gather and scatter, by their values and by their indices.
// open: .D.D ..D. D... - DDDD
%0 = "stablehlo.gather"(%q, %b) {slice_sizes = array<i64: 1>,
  dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
  : (!v, !v) -> !v
%1 = "stablehlo.gather"(%a, %q) {slice_sizes = array<i64: 1>,
  dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
  : (!v, !v) -> !v
%2 = "stablehlo.scatter"(%a, %b, %q) ({
^bb0(%old: !i, %new: !i):
  %merged = stablehlo.add %old, %new : !i
  stablehlo.return %merged : !i
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, !v, !v) -> !v
%at = stablehlo.iota dim = 0 : !v
%3 = "stablehlo.scatter"(%q, %at, %a) ({
^bb0(%old: !i, %new: !i):
  stablehlo.return %new : !i
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, !v, !v) -> !v
%4 = "stablehlo.scatter"(%a, %q, %a) ({
^bb0(%old: !i, %new: !i):
  %merged = stablehlo.add %old, %new : !i
  stablehlo.return %merged : !i
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, !v, !v) -> !v
return %0, %1, %2, %3, %4 : !v, !v, !v, !v, !v

// -----

// An open key opens its line, and an open payload only itself.
// open: DDDD - .F..
%0:2 = "stablehlo.sort"(%q, %a) ({
^bb0(%l0: !i, %r0: !i, %l1: !i, %r1: !i):
  %less = stablehlo.compare LT, %l0, %r0 : (!i, !i) -> !b
  stablehlo.return %less : !b
}) {dimension = 0 : i64, is_stable = true} : (!v, !v) -> (!v, !v)
%1:2 = "stablehlo.sort"(%a, %q) ({
^bb0(%l0: !i, %r0: !i, %l1: !i, %r1: !i):
  %less = stablehlo.compare LT, %l0, %r0 : (!i, !i) -> !b
  stablehlo.return %less : !b
}) {dimension = 0 : i64, is_stable = true} : (!v, !v) -> (!v, !v)
return %0#1, %1#0, %1#1 : !v, !v, !v

// -----

// A loop carries masks from trip to trip.
// open: - .DD. -
%two = stablehlo.constant dense<2> : !i
%out:3 = stablehlo.while(%i = %zero, %sum = %a, %same = %b) : !i, !v, !v cond {
  %more = stablehlo.compare LT, %i, %two : (!i, !i) -> !b
  stablehlo.return %more : !b
} do {
  %next = stablehlo.add %i, %one : !i
  %turned = stablehlo.reverse %sum, dims = [0] : !v
  %added = stablehlo.add %turned, %q : !v
  stablehlo.return %next, %added, %same : !i, !v, !v
}
return %out#0, %out#1, %out#2 : !i, !v, !v

// -----

// An open number of trips opens all that the loop changes.
// open: D DDDD -
%cut = stablehlo.slice %q [2:3] : (!v) -> tensor<1xi32>
%open = stablehlo.reshape %cut : (tensor<1xi32>) -> !i
%out:3 = stablehlo.while(%i = %zero, %sum = %a, %same = %b) : !i, !v, !v cond {
  %more = stablehlo.compare LT, %i, %open : (!i, !i) -> !b
  stablehlo.return %more : !b
} do {
  %next = stablehlo.add %i, %one : !i
  %turned = stablehlo.reverse %sum, dims = [0] : !v
  %added = stablehlo.add %turned, %a : !v
  stablehlo.return %next, %added, %same : !i, !v, !v
}
return %out#0, %out#1, %out#2 : !i, !v, !v

// -----

// A branch gives the masks of what it returns, unless the choice is open.
// open: ..F. DDDD
%cut = stablehlo.slice %q [2:3] : (!v) -> tensor<1xi32>
%open = stablehlo.reshape %cut : (tensor<1xi32>) -> !i
%0 = "stablehlo.case"(%one) ({ stablehlo.return %a : !v }, { stablehlo.return %q : !v }) : (!i) -> !v
%1 = "stablehlo.case"(%open) ({ stablehlo.return %a : !v }, { stablehlo.return %b : !v }) : (!i) -> !v
return %0, %1 : !v, !v

// -----

// Tuples and the outfeed.
// open: - ..F. - ..F.
%pair = stablehlo.tuple %a, %q : tuple<!v, !v>
%start = stablehlo.create_token : !stablehlo.token
%sent = "stablehlo.outfeed"(%a, %q, %start) : (!v, !v, !stablehlo.token) -> !stablehlo.token
return %pair : tuple<!v, !v>

// -----

// A value that a body captures.
// open: DDDD
%cut = stablehlo.slice %q [2:3] : (!v) -> tensor<1xi32>
%open = stablehlo.reshape %cut : (tensor<1xi32>) -> !i
%0 = "stablehlo.map"(%a) ({
^bb0(%element: !i):
  %most = stablehlo.maximum %element, %open : !i
  stablehlo.return %most : !i
}) {dimensions = array<i64: 0>} : (!v) -> !v
return %0 : !v

// -----

// Shards go to their devices and back.
// open: ..D.
%whole = sdy.manual_computation(%q) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>]
    manual_axes={"x"} (%shard: tensor<2xi32>) {
  sdy.return %shard : tensor<2xi32>
} : (!v) -> !v
return %whole : !v

// -----

// A reduction over devices.
// open: D.D.
%whole = sdy.manual_computation(%q) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>]
    manual_axes={"x"} (%shard: tensor<2xi32>) {
  %all = "stablehlo.all_reduce"(%shard) ({
  ^bb0(%l: !i, %r: !i):
    %both = stablehlo.add %l, %r : !i
    stablehlo.return %both : !i
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>} : (tensor<2xi32>) -> tensor<2xi32>
  sdy.return %all : tensor<2xi32>
} : (!v) -> !v
return %whole : !v

// -----

// A permutation of devices.
// open: D...
%whole = sdy.manual_computation(%q) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>]
    manual_axes={"x"} (%shard: tensor<2xi32>) {
  %other = "stablehlo.collective_permute"(%shard) {source_target_pairs = dense<[[0, 1], [1, 0]]> : tensor<2x2xi64>,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>} : (tensor<2xi32>) -> tensor<2xi32>
  sdy.return %other : tensor<2xi32>
} : (!v) -> !v
return %whole : !v
