func.func @main(%x: tensor<f32>) -> tensor<f32> {
  // expected-error @+1 {{structure.dominance}}
  %early = stablehlo.abs %late : tensor<f32>
  %late = stablehlo.abs %x : tensor<f32>
  return %early : tensor<f32>
}

// -----

%outer = stablehlo.constant dense<1.0> : tensor<f32>
"func.func"() <{sym_name = "main", function_type = () -> tensor<f32>}> ({
  // expected-error @+1 {{structure.isolation}}
  "func.return"(%outer) : (tensor<f32>) -> ()
}) : () -> ()

// -----

func.func @main(%x: tensor<f32>) {
  // expected-error @+1 {{structure.terminator}}
  %y = stablehlo.abs %x : tensor<f32>
}

// -----

func.func private @twice()
// expected-error @+1 {{structure.duplicate_symbol}}
func.func private @twice()

// -----

// expected-error @+1 {{structure.visibility}}
"func.func"() <{sym_name = "f", sym_visibility = "secret", function_type = () -> ()}> ({}) : () -> ()

// -----

// expected-error @+1 {{structure.bounds}}
func.func @main(%x: tensor<3xf32, #stablehlo.bounds<4>>) {
  return
}

// -----

func.func @main(%x: tensor<f32>) {
  // expected-error @+1 {{did you mean `stablehlo.negate`}}
  %a = "stablehlo.negaet"(%x) : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{structure.unknown_op}}
  %b = "acme.frobnicate"(%x) : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{structure.foreign_op}}
  %c = "math.exp"(%x) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{structure.foreign_op}}
  "cf.br"()[^first] : () -> ()
^first:
  %x = stablehlo.constant dense<1> : tensor<i32>
  // expected-error @+1 {{structure.foreign_op}}
  "cf.br"()[^second] : () -> ()
^second:
  // expected-error @+1 {{structure.branches}}
  %y = stablehlo.abs %x : tensor<i32>
  return
}

// -----

func.func @main(%x: tensor<2xf32>, %witness: !shape.witness) {
  // expected-error @+1 {{signature.operand_count}}
  %a = "stablehlo.add"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{signature.result_count}}
  "stablehlo.abs"(%x) : (tensor<2xf32>) -> ()
  // expected-error @+1 {{signature.result_type}}
  %c = "stablehlo.reshape"(%x) : (tensor<2xf32>) -> !stablehlo.token
  // expected-error @+1 {{signature.missing_attribute}}
  "func.call"() : () -> ()
  // expected-error @+1 {{signature.attribute_kind}}
  "func.call"() {callee = 3} : () -> ()
  // expected-warning @+1 {{signature.ignored_attribute}}
  "stablehlo.custom_call"() {call_target_name = "f", has_side_efect = true} : () -> ()
  // expected-error @+1 {{signature.region_count}}
  %d = "stablehlo.abs"(%x) ({}) : (tensor<2xf32>) -> tensor<2xf32>
  // expected-error @+1 {{signature.block_count}}
  "shape.assuming"(%witness) ({}) : (!shape.witness) -> ()
  return
}

// -----

func.func @main() {
  // expected-error @+1 {{signature.successors}}
  "func.return"()[^next] : () -> ()
^next:
  return
}

// -----

// expected-error @+1 {{module.body}}
"builtin.module"() ({}) : () -> ()

// -----

// expected-error @+1 {{module.attributes}}
module attributes {replicas = 2} {}

// -----

func.func @main() {
  // expected-error @+1 {{func.parent}}
  func.func private @inner()
  return
}

// expected-error @+1 {{func.declaration}}
func.func @declared()

// expected-error @+1 {{func.value_attributes}}
func.func private @annotated(tensor<f32> {donated = true})

// expected-error @+1 {{func.arguments}}
"func.func"() <{sym_name = "mismatched", function_type = (tensor<f32>) -> ()}> ({
^entry(%x: tensor<f64>):
  "func.return"() : () -> ()
}) : () -> ()

func.func @returns(%x: tensor<2xf32>, %i: tensor<i32>) -> tensor<?xf32> {
  "stablehlo.case"(%i) ({
    // expected-error @+2 {{func.return_parent}}
    // expected-error @+1 {{structure.terminator}}
    func.return
  }) : (tensor<i32>) -> ()
  // expected-error @+1 {{func.results}}
  return %x : tensor<2xf32>
}

// -----

func.func private @square(tensor<f32>) -> tensor<f32>

func.func @main(%x: tensor<f32>, %i: tensor<i32>) {
  // expected-error @+1 {{call.callee: there is no function `@sqare` in this module did you mean `@square`?}}
  %a = call @sqare(%x) : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{call.operands}}
  %b = call @square(%i) : (tensor<i32>) -> tensor<f32>
  // expected-error @+1 {{call.results}}
  %c = call @square(%x) : (tensor<f32>) -> tensor<i32>
  %d = call @square(%x) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @ops_that_may_be_newer(%x: tensor<f32>) {
  // expected-error @+1 {{structure.newer_op}}
  %a = "stablehlo.log10"(%x) : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{structure.newer_op}}
  %b = stablehlo.cosine2 %a : tensor<f32>
  // expected-error @+1 {{structure.newer_op}}
  %c = "chlo.softmax"(%b) {mode = #chlo<softmax_mode STABLE>} : (tensor<f32>) -> tensor<f32>
  // expected-error @+1 {{structure.unknown_op}}
  %d = "stablehlo.cosin"(%c) : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func @unreachable_block() {
  return
^never:
  %b = stablehlo.abs %c : tensor<f32>
  %c = stablehlo.constant dense<1.0> : tensor<f32>
  return
}

// -----

func.func @value_of_an_unreachable_block() {
  // expected-error @+1 {{structure.dominance}}
  %b = stablehlo.abs %c : tensor<f32>
  return
^never:
  %c = stablehlo.constant dense<1.0> : tensor<f32>
  return
}

// -----

"func.func"() <{sym_name = "no_result_attributes", sym_visibility = "private", function_type = () -> i1, res_attrs = []}> ({
}) : () -> ()

// expected-error @+1 {{syntax.unknown_type}}
func.func private @shardy_has_no_types(!sdy.tensor)
