// A zero divisor.
// open: ..F.
// notice: by zero, at index [2]
return %q : !v

// -----

// A shift count out of range.
// open: .F.F
// notice: shift count 32
%by = stablehlo.constant dense<[1, 32, 31, -1]> : !v
%0 = stablehlo.shift_left %a, %by : !v
return %0 : !v

// -----

// Conversions out of range.
// open: .FF. D...
// notice: 3000000000.0 is out
// notice: 300 is out
%floats = stablehlo.constant dense<[1.5, 3.0e9, 0x7FC00000, -7.0]> : !w
%0 = stablehlo.convert %floats : (!w) -> !v
%wide = stablehlo.constant dense<[300, 127, -128, 0]> : !v
%1 = stablehlo.convert %wide : (!v) -> tensor<4xi8>
return %0, %1 : !v, tensor<4xi8>

// -----

// Signed overflow, in one op, a sum, a running sum and a product.
// open: D... D. .DDD D.
%big = stablehlo.constant dense<[2147483647, 1, 0, 5]> : !v
%0 = stablehlo.add %big, %a : !v
%rows = stablehlo.reshape %big : (!v) -> !x
%1 = stablehlo.reduce(%rows init: %zero) applies stablehlo.add across dimensions = [1] : (!x, !i) -> tensor<2xi32>
%2 = "stablehlo.reduce_window"(%big, %zero) ({
^bb0(%l: !i, %r: !i):
  %sum = stablehlo.add %l, %r : !i
  stablehlo.return %sum : !i
}) {window_dimensions = array<i64: 4>, padding = dense<[[3, 0]]> : tensor<1x2xi64>} : (!v, !i) -> !v
%twos = stablehlo.constant dense<2> : tensor<2xi32>
%3 = stablehlo.dot_general %rows, %twos, contracting_dims = [1] x [0] : (!x, tensor<2xi32>) -> tensor<2xi32>
return %0, %1, %2, %3 : !v, tensor<2xi32>, !v, tensor<2xi32>

// -----

// Unsigned overflow is meant once the value is used as bits.
// open: D... -
// notice: overflows `ui32`
%big = stablehlo.constant dense<[4294967295, 1, 2, 3]> : !u
%sum = stablehlo.add %big, %big : !u
%hash = stablehlo.multiply %sum, %big : !u
%bits = stablehlo.xor %hash, %big : !u
return %sum, %bits : !u, !u

// -----

// An unstable sort opens only the elements that differ within a tie.
// open: - DD.. -
// notice: not stable
%keys = stablehlo.constant dense<[2, 1, 2, 1]> : !v
%load = stablehlo.constant dense<[5, 6, 5, 7]> : !v
%0:2 = "stablehlo.sort"(%keys, %load) ({
^bb0(%l0: !i, %r0: !i, %l1: !i, %r1: !i):
  %less = stablehlo.compare LT, %l0, %r0 : (!i, !i) -> !b
  stablehlo.return %less : !b
}) {dimension = 0 : i64, is_stable = false} : (!v, !v) -> (!v, !v)
%1:2 = "stablehlo.sort"(%keys, %load) ({
^bb0(%l0: !i, %r0: !i, %l1: !i, %r1: !i):
  %less = stablehlo.compare LT, %l0, %r0 : (!i, !i) -> !b
  stablehlo.return %less : !b
}) {dimension = 0 : i64, is_stable = true} : (!v, !v) -> (!v, !v)
return %0#0, %0#1, %1#1 : !v, !v, !v

// -----

// A comparator that is not strict makes no sort stable.
// open: DD..
// notice: not strict
%keys = stablehlo.constant dense<[1, 1, 2, 3]> : !v
%0:2 = "stablehlo.sort"(%keys, %a) ({
^bb0(%l0: !i, %r0: !i, %l1: !i, %r1: !i):
  %less = stablehlo.compare LE, %l0, %r0 : (!i, !i) -> !b
  stablehlo.return %less : !b
}) {dimension = 0 : i64, is_stable = true} : (!v, !v) -> (!v, !v)
return %0#1 : !v

// -----

// A NaN makes `LT` no order.
// open: DDDD
// notice: no strict weak order
%keys = stablehlo.constant dense<[0.0, 1.0, 2.0, 0x7FC00000]> : !w
%0 = "stablehlo.sort"(%keys) ({
^bb0(%l0: !f, %r0: !f):
  %less = stablehlo.compare LT, %l0, %r0 : (!f, !f) -> !b
  stablehlo.return %less : !b
}) {dimension = 0 : i64, is_stable = true} : (!w) -> (!w)
return %0 : !w

// -----

// An unstable `top_k` opens the indices of ties, also with an element that is left out.
// open: - .D -
// notice: elements tie
%keys = stablehlo.constant dense<[1, 9, 4, 4]> : !v
%0:2 = "chlo.top_k"(%keys) {k = 2 : i64, is_stable = false} : (!v) -> (tensor<2xi32>, tensor<2xi32>)
%1:2 = chlo.top_k(%keys, k = 2) : !v -> (tensor<2xi32>, tensor<2xi32>)
return %0#0, %0#1, %1#1 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>

// -----

// Updates that overlap are open if they differ and replace, or break a promise.
// open: D... - - D..D
// notice: order matters
// notice: `unique_indices`
%at = stablehlo.constant dense<[0, 0, 3, 3]> : !v
%updates = stablehlo.constant dense<[1, 2, 5, 5]> : !v
%0 = "stablehlo.scatter"(%a, %at, %updates) ({
^bb0(%old: !i, %new: !i):
  stablehlo.return %new : !i
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, !v, !v) -> !v
%1 = "stablehlo.scatter"(%a, %at, %updates) ({
^bb0(%old: !i, %new: !i):
  %merged = stablehlo.add %old, %new : !i
  stablehlo.return %merged : !i
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, !v, !v) -> !v
%2 = "stablehlo.scatter"(%a, %at, %updates) ({
^bb0(%old: !i, %new: !i):
  %merged = stablehlo.subtract %old, %new : !i
  stablehlo.return %merged : !i
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, !v, !v) -> !v
%3 = "stablehlo.scatter"(%a, %at, %updates) ({
^bb0(%old: !i, %new: !i):
  %merged = stablehlo.add %old, %new : !i
  stablehlo.return %merged : !i
}) {unique_indices = true, scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, !v, !v) -> !v
return %0, %1, %2, %3 : !v, !v, !v, !v

// -----

// Float updates that commute up to rounding are determined.
// open: -
%at = stablehlo.constant dense<1> : !v
%updates = stablehlo.constant dense<[0.1, 1.0e7, 0.7, -1.0e7]> : !w
%0 = "stablehlo.scatter"(%updates, %at, %updates) ({
^bb0(%old: !f, %new: !f):
  %merged = stablehlo.subtract %old, %new : !f
  stablehlo.return %merged : !f
}) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!w, !v, !w) -> !w
return %0 : !w

// -----

// A window that is partly out of range.
// open: ...D
// notice: partly out of range
%at = stablehlo.constant dense<[0, 3]> : tensor<2xi32>
%updates = stablehlo.constant dense<1> : !x
%0 = "stablehlo.scatter"(%a, %at, %updates) ({
^bb0(%old: !i, %new: !i):
  %merged = stablehlo.add %old, %new : !i
  stablehlo.return %merged : !i
}) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
  scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (!v, tensor<2xi32>, !x) -> !v
return %0 : !v

// -----

// A false promise of sorted indices.
// open: DDDD
// notice: `indices_are_sorted`
%0 = "stablehlo.gather"(%a, %b) {indices_are_sorted = true, slice_sizes = array<i64: 1>,
  dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
  : (!v, !v) -> !v
return %0 : !v

// -----

// A start value counts only if it is no identity of a body that is not idempotent.
// open: DD - - DDDD
%rows = stablehlo.reshape %a : (!v) -> !x
%0 = stablehlo.reduce(%rows init: %one) applies stablehlo.add across dimensions = [1] : (!x, !i) -> tensor<2xi32>
%1 = stablehlo.reduce(%rows init: %one) applies stablehlo.maximum across dimensions = [1] : (!x, !i) -> tensor<2xi32>
%2 = stablehlo.reduce(%rows init: %one) applies stablehlo.multiply across dimensions = [1] : (!x, !i) -> tensor<2xi32>
%3 = "stablehlo.reduce_window"(%a, %one) ({
^bb0(%l: !i, %r: !i):
  %sum = stablehlo.add %l, %r : !i
  stablehlo.return %sum : !i
}) {window_dimensions = array<i64: 2>, padding = dense<[[1, 0]]> : tensor<1x2xi64>} : (!v, !i) -> !v
return %0, %1, %2, %3 : tensor<2xi32>, tensor<2xi32>, tensor<2xi32>, !v

// -----

// A body that does not associate.
// open: D.
%rows = stablehlo.constant dense<[[3, 1], [0, 0]]> : !x
%0 = stablehlo.reduce(%rows init: %zero) across dimensions = [1] : (!x, !i) -> tensor<2xi32>
  reducer(%l: !i, %r: !i) {
    %difference = stablehlo.subtract %l, %r : !i
    stablehlo.return %difference : !i
  }
return %0 : tensor<2xi32>

// -----

// An argmax that breaks its ties is determined.
// open: - -
%keys = stablehlo.constant dense<[[3, 3], [1, 2]]> : !x
%places = stablehlo.iota dim = 1 : !x
%least = stablehlo.constant dense<-2147483648> : !i
%best:2 = stablehlo.reduce(%keys init: %least), (%places init: %zero) across dimensions = [1]
    : (!x, !x, !i, !i) -> (tensor<2xi32>, tensor<2xi32>)
  reducer(%l: !i, %r: !i) (%at_l: !i, %at_r: !i) {
    %greater = stablehlo.compare GT, %l, %r : (!i, !i) -> !b
    %equal = stablehlo.compare EQ, %l, %r : (!i, !i) -> !b
    %earlier = stablehlo.compare LT, %at_l, %at_r : (!i, !i) -> !b
    %ties = stablehlo.and %equal, %earlier : !b
    %keeps = stablehlo.or %greater, %ties : !b
    %value = stablehlo.select %keeps, %l, %r : !b, !i
    %at = stablehlo.select %keeps, %at_l, %at_r : !b, !i
    stablehlo.return %value, %at : !i, !i
  }
return %best#0, %best#1 : tensor<2xi32>, tensor<2xi32>

// -----

// An argmax that does not break its ties.
// open: - D.
%keys = stablehlo.constant dense<[[3, 3], [1, 2]]> : !x
%places = stablehlo.iota dim = 1 : !x
%least = stablehlo.constant dense<-2147483648> : !i
%best:2 = stablehlo.reduce(%keys init: %least), (%places init: %zero) across dimensions = [1]
    : (!x, !x, !i, !i) -> (tensor<2xi32>, tensor<2xi32>)
  reducer(%l: !i, %r: !i) (%at_l: !i, %at_r: !i) {
    %keeps = stablehlo.compare GE, %l, %r : (!i, !i) -> !b
    %value = stablehlo.select %keeps, %l, %r : !b, !i
    %at = stablehlo.select %keeps, %at_l, %at_r : !b, !i
    stablehlo.return %value, %at : !i, !i
  }
return %best#0, %best#1 : tensor<2xi32>, tensor<2xi32>

// -----

// A zero divisor inside a body.
// open: ..D.
// notice: in the body, integer division
%0 = "stablehlo.map"(%a, %b) ({
^bb0(%l: !i, %r: !i):
  %quotient = stablehlo.divide %l, %r : !i
  stablehlo.return %quotient : !i
}) {dimensions = array<i64: 0>} : (!v, !v) -> !v
return %0 : !v

// -----

// Random numbers.
// open: DDDD DDDD -
// notice: `rng`
// notice: `rng_bit_generator`
%shape = stablehlo.constant dense<4> : tensor<1xi64>
%0 = stablehlo.rng %zero, %one, %shape, distribution = UNIFORM : (!i, !i, tensor<1xi64>) -> !v
%state = stablehlo.constant dense<0> : tensor<2xui64>
%next, %1 = stablehlo.rng_bit_generator %state, algorithm = DEFAULT : (tensor<2xui64>) -> (tensor<2xui64>, !u)
return %0, %1, %a : !v, !u, !v

// -----

// The bits of a NaN.
// open: .D..
// notice: bits of a NaN
%floats = stablehlo.constant dense<[1.0, -1.0, 4.0, 0.0]> : !w
%roots = stablehlo.sqrt %floats : !w
%0 = stablehlo.bitcast_convert %roots : (!w) -> !v
return %0 : !v

// -----

// A sum over devices that overflows.
// open: D.D.
// notice: partial sum
%big = stablehlo.constant dense<[2147483647, 1, 2, 3]> : !v
%whole = sdy.manual_computation(%big) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>]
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

// A body over devices that does not commute.
// open: D.D.
%values = stablehlo.constant dense<[1, 5, 2, 5]> : !v
%whole = sdy.manual_computation(%values) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>]
    manual_axes={"x"} (%shard: tensor<2xi32>) {
  %all = "stablehlo.all_reduce"(%shard) ({
  ^bb0(%l: !i, %r: !i):
    %both = stablehlo.subtract %l, %r : !i
    stablehlo.return %both : !i
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids,
    channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>} : (tensor<2xi32>) -> tensor<2xi32>
  sdy.return %all : tensor<2xi32>
} : (!v) -> !v
return %whole : !v

// -----

// An index of `torch_index_select` that is out of range.
// open: DDD.
%0 = "stablehlo.torch_index_select"(%b, %a) {dim = 0 : i64, batch_dims = 0 : i64} : (!v, !v) -> !v
return %0 : !v

// -----

// A total order shows the sign of a NaN, which is open only if the NaN was computed.
// open: .D.. - - DD DD
// notice: sure sign
// notice: sure sign
%given = stablehlo.constant dense<[1.0, 0x7FC00000, 2.0, 3.0]> : !w
%floats = stablehlo.constant dense<[1.0, -1.0, 4.0, 9.0]> : !w
%roots = stablehlo.sqrt %floats : !w
%moved = stablehlo.negate %roots : !w
%0 = stablehlo.compare LT, %moved, %floats, TOTALORDER : (!w, !w) -> !p
%1 = stablehlo.compare LT, %given, %floats, TOTALORDER : (!w, !w) -> !p
%is_nan = stablehlo.compare NE, %roots, %roots : (!w, !w) -> !p
%replaced = stablehlo.select %is_nan, %given, %roots : !p, !w
%2 = stablehlo.compare LT, %replaced, %floats, TOTALORDER : (!w, !w) -> !p
%3:2 = chlo.top_k(%roots, k = 2) : !w -> (tensor<2xf32>, tensor<2xi32>)
return %0, %1, %2, %3#0, %3#1 : !p, !p, !p, tensor<2xf32>, tensor<2xi32>

// -----

// `arith` wraps around, unless a flag promises that it will not.
// open: - F... ...F FF.F .F..
// notice: poison
// notice: poison
// notice: poison
// notice: poison
%big = stablehlo.constant dense<[2147483647, -2147483648, 0, -1]> : !v
%0 = arith.addi %big, %a : !v
%1 = arith.addi %big, %a overflow<nsw> : !v
%2 = arith.addi %big, %a overflow<nuw> : !v
%3 = arith.shli %a, %big overflow<none> : !v
%minus = stablehlo.constant dense<-1> : !v
%4 = arith.divsi %big, %minus : !v
return %0, %1, %2, %3, %4 : !v, !v, !v, !v, !v

// -----

// A window whose sizes are operands is held to the same rules as any other.
// open: - DDDD
// notice: initial value
%sizes = stablehlo.constant dense<1> : tensor<1xi32>
%padding = stablehlo.constant dense<0> : tensor<1x2xi32>
%0 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%a, %zero, %sizes, %sizes, %sizes, %sizes, %padding)
  {called_computations = [@sum]} : (!v, !i, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> !v
%1 = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%a, %one, %sizes, %sizes, %sizes, %sizes, %padding)
  {called_computations = [@sum]} : (!v, !i, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>) -> !v
return %0, %1 : !v, !v
