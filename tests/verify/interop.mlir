func.func @constant() {
  %0 = "arith.constant"() <{value = 3 : index}> : () -> index
  return
}

// -----

func.func @constant_of_another_type() {
  // expected-error @+1 {{interop.same_type}}
  %0 = "arith.constant"() <{value = 3 : i64}> : () -> i32
  return
}

// -----

func.func @constant_without_value() {
  // expected-error @+1 {{signature.missing_attribute}}
  %0 = "arith.constant"() : () -> index
  return
}

// -----

func.func @unsigned_constant() {
  // expected-error @+1 {{signature.result_type}}
  %0 = "arith.constant"() <{value = 3 : ui32}> : () -> ui32
  return
}

// -----

func.func @sum(%a: index, %b: index) {
  %0 = "arith.addi"(%a, %b) : (index, index) -> index
  return
}

// -----

func.func @product_of_tensors(%a: tensor<2xi32>, %b: tensor<2xi32>) {
  %0 = "arith.muli"(%a, %b) : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return
}

// -----

func.func @mixed_difference(%a: index, %b: i64) {
  // expected-error @+1 {{interop.same_type}}
  %0 = "arith.subi"(%a, %b) : (index, i64) -> index
  return
}

// -----

func.func @one_operand(%a: index) {
  // expected-error @+1 {{signature.operand_count}}
  %0 = "arith.divsi"(%a) : (index) -> index
  return
}

// -----

func.func @comparison(%a: index, %b: index) {
  %0 = "arith.cmpi"(%a, %b) <{predicate = 2 : i64}> : (index, index) -> i1
  return
}

// -----

func.func @unknown_predicate(%a: index, %b: index) {
  // expected-error @+1 {{signature.attribute_kind}}
  %0 = "arith.cmpi"(%a, %b) <{predicate = 10 : i64}> : (index, index) -> i1
  return
}

// -----

func.func @one_answer_for_two_pairs(%a: tensor<2xindex>, %b: tensor<2xindex>) {
  // expected-error @+1 {{interop.same_type}}
  %0 = "arith.cmpi"(%a, %b) <{predicate = 0 : i64}> : (tensor<2xindex>, tensor<2xindex>) -> i1
  return
}

// -----

func.func @select(%a: i1, %b: tensor<2xindex>, %c: tensor<2xindex>) {
  %0 = "arith.select"(%a, %b, %c) : (i1, tensor<2xindex>, tensor<2xindex>) -> tensor<2xindex>
  return
}

// -----

func.func @condition_of_another_shape(%a: tensor<3xi1>, %b: tensor<2xindex>, %c: tensor<2xindex>) {
  // expected-error @+1 {{interop.same_type}}
  %0 = "arith.select"(%a, %b, %c) : (tensor<3xi1>, tensor<2xindex>, tensor<2xindex>) -> tensor<2xindex>
  return
}

// -----

func.func @index_cast(%a: tensor<2xindex>) {
  %0 = "arith.index_cast"(%a) : (tensor<2xindex>) -> tensor<2xi32>
  return
}

// -----

func.func @no_index_in_index_cast(%a: i64) {
  // expected-error @+1 {{interop.cast}}
  %0 = "arith.index_cast"(%a) : (i64) -> i32
  return
}

// -----

func.func @index_cast_to_another_shape(%a: tensor<2xindex>) {
  // expected-error @+1 {{interop.cast}}
  %0 = "arith.index_cast"(%a) : (tensor<2xindex>) -> tensor<3xi32>
  return
}

// -----

func.func @cast(%a: tensor<2xf32>) {
  %0 = "tensor.cast"(%a) : (tensor<2xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @cast_to_another_shape(%a: tensor<2xf32>) {
  // expected-error @+1 {{interop.cast}}
  %0 = "tensor.cast"(%a) : (tensor<2xf32>) -> tensor<3xf32>
  return
}

// -----

func.func @cast_to_another_element_type(%a: tensor<2xf32>) {
  // expected-error @+1 {{interop.cast}}
  %0 = "tensor.cast"(%a) : (tensor<2xf32>) -> tensor<2xi32>
  return
}

// -----

func.func @dim(%a: tensor<?xf32>, %b: index) {
  %0 = "tensor.dim"(%a, %b) : (tensor<?xf32>, index) -> index
  return
}

// -----

func.func @dim_by_i32(%a: tensor<?xf32>, %b: i32) {
  // expected-error @+1 {{signature.operand_type}}
  %0 = "tensor.dim"(%a, %b) : (tensor<?xf32>, i32) -> index
  return
}

// -----

func.func @dim_of_scalar(%a: tensor<f32>, %b: index) {
  // expected-error @+1 {{signature.operand_type}}
  %0 = "tensor.dim"(%a, %b) : (tensor<f32>, index) -> index
  return
}

// -----

func.func @extract(%a: tensor<2xindex>, %b: index) {
  %0 = "tensor.extract"(%a, %b) : (tensor<2xindex>, index) -> index
  return
}

// -----

func.func @extract_without_index(%a: tensor<2xindex>) {
  // expected-error @+1 {{interop.count}}
  %0 = "tensor.extract"(%a) : (tensor<2xindex>) -> index
  return
}

// -----

func.func @extract_another_type(%a: tensor<2xindex>, %b: index) {
  // expected-error @+1 {{interop.same_type}}
  %0 = "tensor.extract"(%a, %b) : (tensor<2xindex>, index) -> i64
  return
}

// -----

func.func @from_elements(%a: index, %b: index) {
  %0 = "tensor.from_elements"(%a, %b) : (index, index) -> tensor<2xindex>
  return
}

// -----

func.func @too_few_elements(%a: index) {
  // expected-error @+1 {{interop.count}}
  %0 = "tensor.from_elements"(%a) : (index) -> tensor<2xindex>
  return
}

// -----

func.func @mixed_elements(%a: index, %b: i64) {
  // expected-error @+1 {{interop.same_type}}
  %0 = "tensor.from_elements"(%a, %b) : (index, i64) -> tensor<2xindex>
  return
}

// -----

func.func @elements_of_a_dynamic_shape(%a: index) {
  // expected-error @+1 {{signature.result_type}}
  %0 = "tensor.from_elements"(%a) : (index) -> tensor<?xindex>
  return
}

// -----

func.func @constant_shape() {
  %0 = "shape.const_shape"() <{shape = dense<[2, 3]> : tensor<2xindex>}> : () -> tensor<2xindex>
  return
}

// -----

func.func @constant_shape_of_another_length() {
  // expected-error @+1 {{interop.count}}
  %0 = "shape.const_shape"() <{shape = dense<[2, 3]> : tensor<2xindex>}> : () -> tensor<3xindex>
  return
}

// -----

func.func @shape_of(%a: tensor<?x3xf32>) {
  %0 = "shape.shape_of"(%a) : (tensor<?x3xf32>) -> tensor<2xindex>
  return
}

// -----

func.func @opaque_shape_of(%a: tensor<?x3xf32>) {
  %0 = "shape.shape_of"(%a) : (tensor<?x3xf32>) -> !shape.shape
  return
}

// -----

func.func @shape_of_another_rank(%a: tensor<?xf32>) {
  // expected-error @+1 {{interop.count}}
  %0 = "shape.shape_of"(%a) : (tensor<?xf32>) -> tensor<2xindex>
  return
}

// -----

func.func @extents_of_i64(%a: tensor<?xf32>) {
  // expected-error @+1 {{signature.result_type}}
  %0 = "shape.shape_of"(%a) : (tensor<?xf32>) -> tensor<1xi64>
  return
}

// -----

func.func @number_of_elements(%a: tensor<2xindex>) {
  %0 = "shape.num_elements"(%a) : (tensor<2xindex>) -> index
  return
}

// -----

func.func @opaque_shape_gives_index(%a: !shape.shape) {
  // expected-error @+1 {{signature.result_type}}
  %0 = "shape.num_elements"(%a) : (!shape.shape) -> index
  return
}

// -----

func.func @broadcast(%a: tensor<2xindex>, %b: tensor<1xindex>) {
  %0 = "shape.broadcast"(%a, %b) : (tensor<2xindex>, tensor<1xindex>) -> tensor<2xindex>
  return
}

// -----

func.func @opaque_shape_gives_extents(%a: tensor<2xindex>, %b: !shape.shape) {
  // expected-error @+1 {{signature.result_type}}
  %0 = "shape.broadcast"(%a, %b) : (tensor<2xindex>, !shape.shape) -> tensor<2xindex>
  return
}

// -----

func.func @broadcastable(%a: tensor<2xindex>, %b: tensor<2xindex>) {
  %0 = "shape.cstr_broadcastable"(%a, %b) : (tensor<2xindex>, tensor<2xindex>) -> !shape.witness
  return
}

// -----

func.func @broadcastable_alone(%a: tensor<2xindex>) {
  // expected-error @+1 {{signature.operand_count}}
  %0 = "shape.cstr_broadcastable"(%a) : (tensor<2xindex>) -> !shape.witness
  return
}

// -----

func.func @equal_shapes(%a: tensor<2xindex>, %b: tensor<2xindex>) {
  %0 = "shape.cstr_eq"(%a, %b) : (tensor<2xindex>, tensor<2xindex>) -> !shape.witness
  return
}

// -----

func.func @constant_witness() {
  %0 = "shape.const_witness"() <{passing = true}> : () -> !shape.witness
  return
}

// -----

func.func @all_witnesses(%a: !shape.witness, %b: !shape.witness) {
  %0 = "shape.assuming_all"(%a, %b) : (!shape.witness, !shape.witness) -> !shape.witness
  return
}

// -----

func.func @no_witnesses() {
  // expected-error @+1 {{signature.operand_count}}
  %0 = "shape.assuming_all"() : () -> !shape.witness
  return
}

// -----

func.func @unrealized_cast(%a: index) {
  %0 = "builtin.unrealized_conversion_cast"(%a) : (index) -> tensor<i32>
  return
}

// -----

func.func @assuming(%a: !shape.witness, %b: index) {
  %0 = "shape.assuming"(%a) ({
    "shape.assuming_yield"(%b) : (index) -> ()
  }) : (!shape.witness) -> index
  return
}

// -----

func.func @assuming_yields_another_type(%a: !shape.witness, %b: index) {
  // expected-error @+1 {{interop.same_type}}
  %0 = "shape.assuming"(%a) ({
    "shape.assuming_yield"(%b) : (index) -> ()
  }) : (!shape.witness) -> i32
  return
}

// -----

func.func @flags_and_widths(%i: i32, %n: index) {
  %0 = arith.addi %i, %i overflow<nsw, nuw> : i32
  %1 = arith.divui %i, %i exact : i32
  %2 = arith.extui %i nneg : i32 to i64
  // expected-error @+1 {{syntax.properties}}
  %3 = arith.remui %i, %i exact : i32
  // expected-error @+1 {{interop.cast}}
  %4 = arith.extsi %i : i32 to i32
  // expected-error @+1 {{interop.cast}}
  %5 = arith.trunci %n : index to i32
  // expected-error @+1 {{interop.same_type}}
  %6:2 = arith.addui_extended %i, %i : i32, tensor<i1>
  return
}
