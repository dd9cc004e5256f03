func.func @valid(%a0: tensor<2x3xf32>) {
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    operand_layouts = [dense<[1, 0]> : tensor<2xindex>],
    result_layouts = [dense<[1, 0]> : tensor<2xindex>],
    output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>],
    api_version = 4 : i32,
    backend_config = {n = 1 : i32}
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @unranked(%a0: tensor<*xf32>) {
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "target"} : (tensor<*xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @index(%a0: tensor<2xindex>) {
  // expected-error @+1 {{custom_call.I1}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "target"} : (tensor<2xindex>) -> tensor<2x3xf32>
  return
}

// -----

func.func @target(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.I2}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = @target} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @effect(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.I3}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    has_side_effect = 1 : i32
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @config(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.I4}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "target", backend_config = []} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @version(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.I5}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    api_version = 5 : i32
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @computations(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.I6}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    called_computations = ["f"]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @aliases(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.I7}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    output_operand_aliases = [0]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @dictionary_without_ffi(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.backend_config}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "target", backend_config = {}} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @string_with_ffi(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.backend_config}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    backend_config = "",
    api_version = 4 : i32
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @one_side(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.layouts}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    operand_layouts = [dense<[1, 0]> : tensor<2xindex>]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @layout_count(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.layouts}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    operand_layouts = [],
    result_layouts = [dense<[1, 0]> : tensor<2xindex>]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @repeated_dimension(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.layouts}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    operand_layouts = [dense<[1, 0]> : tensor<2xindex>],
    result_layouts = [dense<0> : tensor<2xindex>]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @token_layout(%a0: !stablehlo.token) {
  // expected-error @+1 {{custom_call.layouts}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    operand_layouts = [dense<[1, 0]> : tensor<2xindex>],
    result_layouts = [dense<[1, 0]> : tensor<2xindex>]
  } : (!stablehlo.token) -> tensor<2x3xf32>
  return
}

// -----

func.func @flat_tilings(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.tilings}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    result_tilings = [dense<[1, 0]> : tensor<2xindex>]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_such_operand(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.alias}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 1, operand_tuple_indices = []>]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_such_part(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.alias}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [0], operand_index = 0, operand_tuple_indices = []>]
  } : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}

// -----

func.func @no_result(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.alias}}
  "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]
  } : (tensor<2x3xf32>) -> ()
  return
}

// -----

func.func @alias_types(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.alias}}
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]
  } : (tensor<2x3xf32>) -> tensor<f32>
  return
}

// -----

func.func @buffer(%a0: memref<2xf32>) {
  %r = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    output_operand_aliases = [#stablehlo.output_operand_alias<output_tuple_indices = [], operand_index = 0, operand_tuple_indices = []>]
  } : (memref<2xf32>) -> memref<2xf32>
  return
}

// -----

func.func @loose_buffer(%a0: memref<2xf32>) {
  // expected-error @+1 {{custom_call.buffer_alias}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "target"} : (memref<2xf32>) -> memref<2xf32>
  return
}

// -----

func.func @buffer_twice(%a0: memref<2xf32>) {
  // expected-warning @+1 {{custom_call.buffer_alias}}
  %r:2 = "stablehlo.custom_call"(%a0) {
    call_target_name = "target",
    output_operand_aliases = [
      #stablehlo.output_operand_alias<output_tuple_indices = [0], operand_index = 0, operand_tuple_indices = []>,
      #stablehlo.output_operand_alias<output_tuple_indices = [1], operand_index = 0, operand_tuple_indices = []>]
  } : (memref<2xf32>) -> (memref<2xf32>, memref<2xf32>)
  return
}

// -----

func.func @create_from_something(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.buffer_target}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "CreateBuffer"} : (tensor<2x3xf32>) -> memref<2xf32>
  return
}

// -----

func.func @pin_shape(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.buffer_target}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "Pin"} : (tensor<2x3xf32>) -> memref<2xf32>
  return
}

// -----

func.func @unpin_a_tensor(%a0: tensor<2x3xf32>) {
  // expected-error @+1 {{custom_call.buffer_target}}
  %r = "stablehlo.custom_call"(%a0) {call_target_name = "Unpin"} : (tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
