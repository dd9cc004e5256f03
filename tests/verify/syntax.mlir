// Aliases, comments inside ops, both forms, and names that two regions share.
!vector = tensor<2xf32>
#ones = dense<1.0> : !vector
func.func @valid(%x: !vector loc("x"), %go: tensor<i1>) -> !vector {
  %ones = "stablehlo.constant"() {value = #ones} : () -> !vector
  %r = stablehlo.while(%it = %x) : !vector cond {
    %next = stablehlo.not %go : tensor<i1>
    stablehlo.return %next : tensor<i1>
  } do {
    %next = stablehlo.add %it, // a comment
        %ones : !vector loc(#later)
    stablehlo.return %next : !vector
  }
  return %r : !vector
}
#later = loc("model.py":1:2)

// -----

// Reading goes on after each error, and the verifier still sees the ops in between.
func.func @recovery(%x: tensor<2xf32>) -> tensor<2xf32> {
  // expected-error @+1 {{syntax.expected}}
  %a = stablehlo.add %x %x : tensor<2xf32>
  %b = stablehlo.add %a, %a : tensor<2xf32>
  // expected-error @+1 {{transpose.C2}}
  %c = stablehlo.transpose %x, dims = [1] : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{syntax.expected}}
  %d = stablehlo.abs %b
  return %d : tensor<2xf32>
}
// expected-error @+1 {{syntax.expected}}
func.func @broken(%x tensor<2xf32>) {
  return
}
func.func @caller(%x: tensor<2xf32>) {
  call @broken(%x) : (tensor<2xf32>) -> ()
  return
}

// -----

// expected-error @+1 {{syntax.expected}}
func.func @no_brace(%x: tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{syntax.type_count}}
  %a = stablehlo.tuple %x, %x : tuple<tensor<f32>> tensor<f32>
  return %x : tensor<f32>
}

// -----

// expected-error @+1 {{syntax.expected}}
func.func @cut_short() {
  return

// -----

func.func @ops(%x: tensor<f32>) {
  // expected-error @+1 {{syntax.op_name}}
  %a = stablehlo.ad %x, %x : tensor<f32>
  // expected-error @+1 {{syntax.op_name}}
  %b = stablehlo.sort %x : tensor<f32>
  // expected-error @+1 {{syntax.signature}}
  %c = stablehlo.reshape %x : tensor<f32>
  // expected-error @+1 {{syntax.type_count}}
  %d = stablehlo.add %x, %x : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{syntax.result_count}}
  %e:2 = stablehlo.abs %x : tensor<f32>
  // expected-error @+1 {{syntax.applies}}
  %f = stablehlo.reduce(%x init: %x) applies stablehlo.subtract across dimensions = [] : (tensor<f32>, tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{syntax.enum_case}}
  %g = stablehlo.compare lt, %x, %x : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return
}

// -----

func.func @foreign(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{syntax.foreign_form}}
  %a = math.exp %x : tensor<f32>
  return %a : tensor<f32>
}

// -----

func.func @values(%x: tensor<f32>, %i: tensor<i32>) {
  // expected-error @+1 {{syntax.undefined_value}}
  %a = stablehlo.add %y, %y : tensor<f32>
  // expected-error @+1 {{syntax.undefined_value}}
  %b = stablehlo.abs %x#1 : tensor<f32>
  // expected-error @+1 {{syntax.value_type}}
  %c = stablehlo.abs %x : tensor<f64>
  // expected-error @+1 {{structure.dominance}}
  %d = stablehlo.abs %e : tensor<f32>
  %e = "stablehlo.case"(%i) ({
    %inner = stablehlo.abs %x : tensor<f32>
    // expected-error @+1 {{syntax.redefinition}}
    %a = stablehlo.abs %x : tensor<f32>
    stablehlo.return %a : tensor<f32>
  }) : (tensor<i32>) -> tensor<f32>
  // expected-error @+1 {{syntax.undefined_value}}
  %f = stablehlo.abs %inner : tensor<f32>
  return
}

// -----

func.func @labelled(%x: tensor<f32>) {
// expected-error @+1 {{syntax.block}}
^bb0:
  return
}
// expected-error @+1 {{syntax.function}}
func.func private @half_named(%x: tensor<f32>, tensor<f32>)
// expected-error @+1 {{syntax.function}}
func.func @empty() {}

// -----

#a = 1
// expected-error @+1 {{syntax.alias}}
#a = 2
// expected-error @+1 {{syntax.alias}}
#b = [#c]
#c = [#b]

// -----

// expected-error @+1 {{syntax.unknown_type}}
!a = tensor<2xf33>
// expected-error @+1 {{syntax.unknown_type}}
!b = !stablehlo.tokn
// expected-error @+1 {{syntax.element_type}}
!c = tensor<2xtuple<>>
// expected-error @+1 {{syntax.element_type}}
!d = !stablehlo.future<f32>
// expected-error @+1 {{syntax.encoding}}
!e = tensor<*xf32, #stablehlo.bounds<3>>
// expected-error @+1 {{syntax.number}}
!f = tensor<9223372036854775808xf32>
// expected-error @+1 {{syntax.quantized_storage}}
!g = !quant.uniform<i64:f32, 1.0>
// expected-error @+1 {{syntax.quantized_storage}}
!h = !quant.uniform<u8<0:256>:f32, 1.0>
// expected-error @+1 {{syntax.quantized_scale}}
!i = !quant.uniform<i8:f16, 70000.0>
// expected-error @+1 {{syntax.quantized_scale}}
!j = !quant.uniform<i8:f32, {1.0, 2.0}>

// -----

// expected-error @+1 {{syntax.string}}
#a = "a\qb"
// expected-error @+1 {{syntax.string}}
#b = "open
// expected-error @+1 {{syntax.number}}
#c = 256 : i8
// expected-error @+1 {{syntax.dictionary}}
#d = {x = 1, x = 2}
// expected-error @+1 {{syntax.unknown_attribute}}
#e = #stablehlo.gathr<offset_dims = [0]>
// expected-error @+1 {{syntax.field}}
#f = #stablehlo.gather<offset_dims = [0], offset_dims = [1]>
// expected-error @+1 {{syntax.field}}
#g = #stablehlo.channel_handle<handle = 1>
// expected-error @+1 {{syntax.convolution_layout}}
#h = #stablehlo.conv<[b, 1, f]x[0, i, o]->[b, 0, f]>
// expected-error @+1 {{syntax.convolution_layout}}
#i = #stablehlo.conv<[b, 0, f]x[0, i]->[b, 0, f]>

// -----

func.func @window(%x: tensor<1x1x1xf32>) {
  %r = stablehlo.convolution(%x, %x) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
      // expected-error @+1 {{syntax.convolution_window}}
      window = {pad = [[1, 2, 3]]}
      {batch_group_count = 1, feature_group_count = 1} : (tensor<1x1x1xf32>, tensor<1x1x1xf32>) -> tensor<1x1x1xf32>
  return
}

// -----

// expected-error @+1 {{syntax.literal_type}}
#a = dense<1> : tensor<?xi32>
// expected-error @+1 {{syntax.literal_shape}}
#b = dense<[1, 2]> : tensor<3xi32>
// expected-error @+1 {{syntax.literal_shape}}
#c = dense<[[1, 2], [3]]> : tensor<2x2xi32>
// expected-error @+1 {{syntax.literal_shape}}
#d = sparse<[[2]], [1]> : tensor<2xi32>
// expected-error @+1 {{syntax.literal_hex}}
#e = dense<"0x010203"> : tensor<2xi16>
// expected-error @+1 {{syntax.number}}
#f = dense<[1.0, 2]> : tensor<2xf32>
// expected-error @+1 {{syntax.resource}}
{-# dialect_resources: { builtin: { weights: "0x0300000001" } } #-}

// -----

#reversal = {dimensions = array<i64: 0>}
func.func @properties(%x: tensor<2xf32>) {
  %0 = "stablehlo.reverse"(%x) <#reversal> : (tensor<2xf32>) -> tensor<2xf32>
  call @properties(%x) <no_inline> : (tensor<2xf32>) -> ()
  // expected-error @+1 {{syntax.properties}}
  %1 = "stablehlo.negate"(%x) <{}> : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{syntax.properties}}
  %2 = "stablehlo.log"(%x) <1> : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{syntax.properties}}
  call @properties(%x) {no_inline} : (tensor<2xf32>) -> ()
  // expected-error @+1 {{syntax.literal_shape}}
  %3 = stablehlo.constant dense<tensor<2xi32> : [1 : i32]>
  // expected-error @+1 {{syntax.literal_type}}
  %4 = stablehlo.constant dense<tensor<2xi32> : [1, 2]>
  return
}
