// Each pretty form, and after `// is` the same op in generic form. The operands are declared by the test.

%r = stablehlo.abs %c : (tensor<2xcomplex<f32>>) -> tensor<2xf32>
// is
%r = "stablehlo.abs"(%c) : (tensor<2xcomplex<f32>>) -> tensor<2xf32>

%r = stablehlo.clamp %v, %v, %v {my.note} : tensor<2xf32>
// is
%r = "stablehlo.clamp"(%v, %v, %v) {my.note = unit} : (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>

%r = stablehlo.complex %v, %v : tensor<2xcomplex<f32>>
// is
%r = "stablehlo.complex"(%v, %v) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xcomplex<f32>>

%r = stablehlo.select %p, %v, %v : tensor<i1>, tensor<2xf32>
// is
%r = "stablehlo.select"(%p, %v, %v) : (tensor<i1>, tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>

%r = stablehlo.tuple %v, %p : tuple<tensor<2xf32>, tensor<i1>>
%e = stablehlo.get_tuple_element %r[1] : (tuple<tensor<2xf32>, tensor<i1>>) -> tensor<i1>
// is
%r = "stablehlo.tuple"(%v, %p) : (tensor<2xf32>, tensor<i1>) -> tuple<tensor<2xf32>, tensor<i1>>
%e = "stablehlo.get_tuple_element"(%r) {index = 1 : i32} : (tuple<tensor<2xf32>, tensor<i1>>) -> tensor<i1>

%r:2 = stablehlo.optimization_barrier %v, %p : tensor<2xf32>, tensor<i1>
%n = stablehlo.not %r#1 : tensor<i1>
stablehlo.optimization_barrier()
// is
%a, %b = "stablehlo.optimization_barrier"(%v, %p) : (tensor<2xf32>, tensor<i1>) -> (tensor<2xf32>, tensor<i1>)
%n = "stablehlo.not"(%b) : (tensor<i1>) -> tensor<i1>
"stablehlo.optimization_barrier"() : () -> ()

%a = stablehlo.create_token : !stablehlo.token
%b = stablehlo.after_all %a, %a : !stablehlo.token
// is
%a = "stablehlo.create_token"() : () -> !stablehlo.token
%b = "stablehlo.after_all"(%a, %a) : (!stablehlo.token, !stablehlo.token) -> !stablehlo.token

%a = stablehlo.constant dense<[255, -2]> : tensor<2xi8>
%b = stablehlo.constant sparse<[[1]], [1.5]> : tensor<2xf16>
%d = stablehlo.constant() {value = dense<(0.5, 0xFF800000)> : tensor<complex<f32>>} : () -> tensor<complex<f32>>
// is
%a = "stablehlo.constant"() <{value = dense<"0xFFFE"> : tensor<2xi8>}> : () -> tensor<2xi8>
%b = "stablehlo.constant"() {value = dense<[0.0, 0x3E00]> : tensor<2xf16>} : () -> tensor<2xf16>
%d = "stablehlo.constant"() {value = dense<"0x0000003F000080FF"> : tensor<complex<f32>>} : () -> tensor<complex<f32>>

%a = stablehlo.iota dim = 0 : tensor<1xi32>
%b = stablehlo.dynamic_iota %a, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
%d = stablehlo.dynamic_broadcast_in_dim %s, %a, dims = [] : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
%e = stablehlo.rng %s, %s, %a, distribution = NORMAL : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
// is
%a = "stablehlo.iota"() {iota_dimension = 0} : () -> tensor<1xi32>
%b = "stablehlo.dynamic_iota"(%a) {iota_dimension = 0} : (tensor<1xi32>) -> tensor<?xf32>
%d = "stablehlo.dynamic_broadcast_in_dim"(%s, %a) {broadcast_dimensions = array<i64>} : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
%e = "stablehlo.rng"(%s, %s, %a) {rng_distribution = #stablehlo<rng_distribution NORMAL>} : (tensor<f32>, tensor<f32>, tensor<1xi32>) -> tensor<?xf32>

%a = stablehlo.broadcast %v, sizes = [3] : (tensor<2xf32>) -> tensor<3x2xf32>
%b = stablehlo.broadcast_in_dim %v, dims = [1] : (tensor<2xf32>) -> tensor<3x2xf32>
%d = stablehlo.transpose %m, dims = [1, 0] : (tensor<2x2xf32>) -> tensor<2x2xf32>
%e = stablehlo.reverse %m, dims = [1] : tensor<2x2xf32>
// is
%a = "stablehlo.broadcast"(%v) {broadcast_sizes = array<i64: 3>} : (tensor<2xf32>) -> tensor<3x2xf32>
%b = "stablehlo.broadcast_in_dim"(%v) {broadcast_dimensions = array<i64: 1>} : (tensor<2xf32>) -> tensor<3x2xf32>
%d = "stablehlo.transpose"(%m) {permutation = array<i64: 1, 0>} : (tensor<2x2xf32>) -> tensor<2x2xf32>
%e = "stablehlo.reverse"(%m) {dimensions = array<i64: 1>} : (tensor<2x2xf32>) -> tensor<2x2xf32>

%a = stablehlo.slice %m [1:2, 0:2:2] : (tensor<2x2xf32>) -> tensor<1x1xf32>
%b = stablehlo.dynamic_slice %v, %i, sizes = [1] : (tensor<2xf32>, tensor<i32>) -> tensor<1xf32>
%d = stablehlo.pad %v, %s, low = [-1], high = [2], interior = [3] : (tensor<2xf32>, tensor<f32>) -> tensor<6xf32>
%e = stablehlo.concatenate %v, %v, dim = 0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>
// is
%a = "stablehlo.slice"(%m) {start_indices = array<i64: 1, 0>, limit_indices = array<i64: 2, 2>, strides = array<i64: 1, 2>} : (tensor<2x2xf32>) -> tensor<1x1xf32>
%b = "stablehlo.dynamic_slice"(%v, %i) {slice_sizes = array<i64: 1>} : (tensor<2xf32>, tensor<i32>) -> tensor<1xf32>
%d = "stablehlo.pad"(%v, %s) {edge_padding_low = array<i64: -1>, edge_padding_high = array<i64: 2>, interior_padding = array<i64: 3>} : (tensor<2xf32>, tensor<f32>) -> tensor<6xf32>
%e = "stablehlo.concatenate"(%v, %v) {dimension = 0} : (tensor<2xf32>, tensor<2xf32>) -> tensor<4xf32>

%a = stablehlo.get_dimension_size %v, dim = 0 : (tensor<2xf32>) -> tensor<i32>
%b = stablehlo.set_dimension_size %v, %i, dim = 0 : (tensor<2xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.bounds<2>>
// is
%a = "stablehlo.get_dimension_size"(%v) {dimension = 0} : (tensor<2xf32>) -> tensor<i32>
%b = "stablehlo.set_dimension_size"(%v, %i) {dimension = 0} : (tensor<2xf32>, tensor<i32>) -> tensor<?xf32, #stablehlo.type_extensions<bounds = [2]>>

%a = stablehlo.compare GE, %s, %s, TOTALORDER : (tensor<f32>, tensor<f32>) -> tensor<i1>
%b = stablehlo.reduce_precision %s, format = e5m10 : tensor<f32>
%d = stablehlo.cholesky %m, lower = true : tensor<2x2xf32>
%e = stablehlo.fft %c, type = IFFT, length = [2] : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
// is
%a = "stablehlo.compare"(%s, %s) {comparison_direction = #stablehlo<comparison_direction GE>, compare_type = #stablehlo<comparison_type TOTALORDER>} : (tensor<f32>, tensor<f32>) -> tensor<i1>
%b = "stablehlo.reduce_precision"(%s) {exponent_bits = 5 : i32, mantissa_bits = 10 : i32} : (tensor<f32>) -> tensor<f32>
%d = "stablehlo.cholesky"(%m) {lower = true} : (tensor<2x2xf32>) -> tensor<2x2xf32>
%e = "stablehlo.fft"(%c) {fft_type = #stablehlo<fft_type IFFT>, fft_length = array<i64: 2>} : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>

%k = stablehlo.iota dim = 0 : tensor<2xui64>
%a, %b = stablehlo.rng_bit_generator %k, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<ui32>)
// is
%k = "stablehlo.iota"() {iota_dimension = 0} : () -> tensor<2xui64>
%a, %b = "stablehlo.rng_bit_generator"(%k) {rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>} : (tensor<2xui64>) -> (tensor<2xui64>, tensor<ui32>)

%a = stablehlo.dot %v, %v, precision = [HIGH, DEFAULT] : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
%b = stablehlo.einsum %v, %v, config = "a,a->" : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
%d = stablehlo.unary_einsum %v, config = "a->" : (tensor<2xf32>) -> tensor<f32>
// is
%a = "stablehlo.dot"(%v, %v) {precision_config = [#stablehlo<precision HIGH>, #stablehlo<precision DEFAULT>]} : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
%b = "stablehlo.einsum"(%v, %v) {einsum_config = "a,a->"} : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
%d = "stablehlo.unary_einsum"(%v) {einsum_config = "a->"} : (tensor<2xf32>) -> tensor<f32>

%r = stablehlo.dot_general %m, %m, batching_dims = [0] x [1], contracting_dims = [1] x [0],
    algorithm = <lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false>
    : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2xf32>
// is
%r = "stablehlo.dot_general"(%m, %m) {
  dot_dimension_numbers = #stablehlo.dot<rhs_contracting_dimensions = [0], lhs_contracting_dimensions = [1], lhs_batching_dimensions = [0], rhs_batching_dimensions = [1],>,
  algorithm = #stablehlo.dot_algorithm<lhs_precision_type = tf32, rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1, num_primitive_operations = 3, allow_imprecise_accumulation = false>
} : (tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2xf32>

%x = stablehlo.reshape %v : (tensor<2xf32>) -> tensor<1x2x1xf32>
%r = stablehlo.convolution(%x, %x) dim_numbers = [b, 0, f]x[o, 0, i]->[0, f, b],
    window = {stride = [2], pad = [[0, 1]], lhs_dilate = [1], rhs_dilate = [1], reverse = [true]}
    {batch_group_count = 1, feature_group_count = 1} : (tensor<1x2x1xf32>, tensor<1x2x1xf32>) -> tensor<1x1x1xf32>
// is
%x = "stablehlo.reshape"(%v) : (tensor<2xf32>) -> tensor<1x2x1xf32>
%r = "stablehlo.convolution"(%x, %x) {
  dimension_numbers = #stablehlo.conv<raw input_batch_dimension = 0, input_feature_dimension = 2, input_spatial_dimensions = [1],
    kernel_input_feature_dimension = 2, kernel_output_feature_dimension = 0, kernel_spatial_dimensions = [1],
    output_batch_dimension = 2, output_feature_dimension = 1, output_spatial_dimensions = [0]>,
  window_strides = array<i64: 2>, padding = dense<[[0, 1]]> : tensor<1x2xi64>, lhs_dilation = array<i64: 1>,
  rhs_dilation = array<i64: 1>, window_reversal = array<i1: true>, batch_group_count = 1, feature_group_count = 1
} : (tensor<1x2x1xf32>, tensor<1x2x1xf32>) -> tensor<1x1x1xf32>

%a = stablehlo.custom_call @"my target"(%v) : (tensor<2xf32>) -> tensor<f32>
%b = call @helper(%s) : (tensor<f32>) -> tensor<f32>
%d = stablehlo.composite "my.op" %s {decomposition = @helper} : (tensor<f32>) -> tensor<f32>
// is
%a = "stablehlo.custom_call"(%v) {call_target_name = "my\20target"} : (tensor<2xf32>) -> tensor<f32>
%b = "func.call"(%s) {callee = @helper} : (tensor<f32>) -> tensor<f32>
%d = "stablehlo.composite"(%s) {name = "my.op", decomposition = @helper} : (tensor<f32>) -> tensor<f32>

%r = stablehlo.reduce(%v init: %s) applies stablehlo.maximum across dimensions = [0] : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
// is
%r = "stablehlo.reduce"(%v, %s) ({
^bb0(%a: tensor<f32>, %b: tensor<f32>):
  %x = "stablehlo.maximum"(%a, %b) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "stablehlo.return"(%x) : (tensor<f32>) -> ()
}) {dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<f32>) -> tensor<f32>

%r:2 = stablehlo.reduce(%s init: %s), (%i init: %i) across dimensions = [] : (tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)
reducer(%a: tensor<f32>, %b: tensor<f32>) (%x: tensor<i32>, %y: tensor<i32>) {
  stablehlo.return %b, %x : tensor<f32>, tensor<i32>
}
// is
%r:2 = "stablehlo.reduce"(%s, %i, %s, %i) ({
^bb0(%a: tensor<f32>, %x: tensor<i32>, %b: tensor<f32>, %y: tensor<i32>):
  "stablehlo.return"(%b, %x) : (tensor<f32>, tensor<i32>) -> ()
}) {dimensions = array<i64>} : (tensor<f32>, tensor<i32>, tensor<f32>, tensor<i32>) -> (tensor<f32>, tensor<i32>)

%r = stablehlo.while(%x = %i) : tensor<i32> attributes {my.note} cond {
  stablehlo.return %p : tensor<i1>
} do {
  stablehlo.return %x : tensor<i32>
}
// is
%r = "stablehlo.while"(%i) ({
^bb0(%x: tensor<i32>):
  "stablehlo.return"(%p) : (tensor<i1>) -> ()
}, {
^bb0(%x: tensor<i32>):
  "stablehlo.return"(%x) : (tensor<i32>) -> ()
}) {my.note} : (tensor<i32>) -> tensor<i32>

%a = chlo.zeta %v, %v : tensor<2xf32>, tensor<2xf32> -> tensor<2xf32>
%b:2 = chlo.top_k(%v, k = 1) : tensor<2xf32> -> (tensor<1xf32>, tensor<1xi32>)
%d = chlo.broadcast_add %v, %s : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>
// is
%a = "chlo.zeta"(%v, %v) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
%b:2 = "chlo.top_k"(%v) {k = 1} : (tensor<2xf32>) -> (tensor<1xf32>, tensor<1xi32>)
%d = "chlo.broadcast_add"(%v, %s) : (tensor<2xf32>, tensor<f32>) -> tensor<2xf32>

%r:2 = chlo.scan(%v) inits(%s) dimension = 0 {
^bb0(%x: tensor<f32>, %y: tensor<f32>):
  stablehlo.return %x, %y : tensor<f32>, tensor<f32>
} : (tensor<2xf32>, tensor<f32>) -> (tensor<2xf32>, tensor<f32>)
// is
%r:2 = "chlo.scan"(%v, %s) ({
^bb0(%x: tensor<f32>, %y: tensor<f32>):
  stablehlo.return %x, %y : tensor<f32>, tensor<f32>
}) {dimension = 0, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>} : (tensor<2xf32>, tensor<f32>) -> (tensor<2xf32>, tensor<f32>)

check.expect_eq %v, %v : tensor<2xf32>
check.expect_almost_eq_const %s, dense<1.0> : tensor<f32>, tolerance = 0.5
check.expect_close %s, %s, max_ulp_difference = 2 : tensor<f32>, tensor<f32>
check.expect_serialized_eq %s, probe_id = "x", iter = 1 : tensor<f32>
%r = interpreter.probe %s, probe_id = "x" : tensor<f32>
// is
"check.expect_eq"(%v, %v) : (tensor<2xf32>, tensor<2xf32>) -> ()
"check.expect_almost_eq_const"(%s) {value = dense<1.0> : tensor<f32>, tolerance = 0.5} : (tensor<f32>) -> ()
"check.expect_close"(%s, %s) {max_ulp_difference = 2 : ui64} : (tensor<f32>, tensor<f32>) -> ()
"check.expect_serialized_eq"(%s) {probe_id = "x", iteration = 1 : ui32} : (tensor<f32>) -> ()
%r = "interpreter.probe"(%s) {probe_id = "x"} : (tensor<f32>) -> tensor<f32>

%a = sdy.sharding_constraint %v <@mesh, [{"x"}]> : tensor<2xf32>
sdy.sharding_group %a group_id=3 : tensor<2xf32>
%b = sdy.manual_computation(%v) in_shardings=[<@mesh, [{"x"}]>] out_shardings=[<@mesh, [{"x"}]>] manual_axes={"x"} (%x: tensor<1xf32>) {
  sdy.return %x : tensor<1xf32>
} : (tensor<2xf32>) -> tensor<2xf32>
// is
%a = "sdy.sharding_constraint"(%v) {sharding = #sdy.sharding<@mesh, [{"x"}]>} : (tensor<2xf32>) -> tensor<2xf32>
"sdy.sharding_group"(%a) {group_id = 3} : (tensor<2xf32>) -> ()
%b = "sdy.manual_computation"(%v) ({
^bb0(%x: tensor<1xf32>):
  "sdy.return"(%x) : (tensor<1xf32>) -> ()
}) {in_shardings = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>, out_shardings = #sdy.sharding_per_value<[<@mesh, [{"x"}]>]>, manual_axes = #sdy<manual_axes{"x"}>} : (tensor<2xf32>) -> tensor<2xf32>

%z = arith.constant 0 : index
%n = tensor.dim %v, %z : tensor<2xf32>
%l = arith.cmpi slt, %z, %n : index
%x = arith.select %l, %z, %n : index
%t = tensor.from_elements %x : tensor<1xindex>
%e = tensor.extract %v[%z] : tensor<2xf32>
%k = shape.const_shape [2] : tensor<1xindex>
%w = shape.cstr_eq %t, %k : tensor<1xindex>, tensor<1xindex>
shape.assuming %w {
}
// is
%z = "arith.constant"() {value = 0 : index} : () -> index
%n = "tensor.dim"(%v, %z) : (tensor<2xf32>, index) -> index
%l = "arith.cmpi"(%z, %n) {predicate = 2} : (index, index) -> i1
%x = "arith.select"(%l, %z, %n) : (i1, index, index) -> index
%t = "tensor.from_elements"(%x) : (index) -> tensor<1xindex>
%e = "tensor.extract"(%v, %z) : (tensor<2xf32>, index) -> f32
%k = "shape.const_shape"() {shape = dense<[2]> : tensor<1xindex>} : () -> tensor<1xindex>
%w = "shape.cstr_eq"(%t, %k) : (tensor<1xindex>, tensor<1xindex>) -> !shape.witness
"shape.assuming"(%w) ({
  "shape.assuming_yield"() : () -> ()
}) : (!shape.witness) -> ()
