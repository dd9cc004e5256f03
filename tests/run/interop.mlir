// Sizes are read, combined and used as a shape.
func.func @main() {
  %rows = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %one = arith.constant 1 : index
  %extents = shape.shape_of %rows : tensor<2x3xi32> -> tensor<2xindex>
  %count = shape.num_elements %extents : tensor<2xindex> -> index
  %width = tensor.extract %extents[%one] : tensor<2xindex>
  %same_width = tensor.dim %rows, %one : tensor<2x3xi32>
  %height = arith.divsi %count, %same_width : index
  %shape = tensor.from_elements %width, %height : tensor<2xindex>
  %result = stablehlo.dynamic_reshape %rows, %shape : (tensor<2x3xi32>, tensor<2xindex>) -> tensor<?x?xi32>
  %static = tensor.cast %result : tensor<?x?xi32> to tensor<3x2xi32>
  check.expect_eq_const %static, dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  return
}

// -----

// Extents broadcast from their ends, under a witness.
func.func @main() {
  %a = shape.const_shape [4, 1, 0] : tensor<3xindex>
  %b = shape.const_shape [5, 1] : tensor<2xindex>
  %broadcastable = shape.cstr_broadcastable %a, %b : tensor<3xindex>, tensor<2xindex>
  %equal = shape.cstr_eq %a, %a : tensor<3xindex>, tensor<3xindex>
  %true = shape.const_witness true
  %all = shape.assuming_all %broadcastable, %equal, %true
  %extents = shape.assuming %all -> (tensor<3xindex>) {
    %joint = shape.broadcast %a, %b : tensor<3xindex>, tensor<2xindex> -> tensor<3xindex>
    shape.assuming_yield %joint : tensor<3xindex>
  }
  %result = arith.index_cast %extents : tensor<3xindex> to tensor<3xi32>
  check.expect_eq_const %result, dense<[4, 5, 0]> : tensor<3xi32>
  return
}

// -----

// Integer arithmetic wraps, and division rounds towards zero.
func.func @main() {
  %a = arith.constant dense<[100, -7, -128]> : tensor<3xi8>
  %b = arith.constant dense<[100, 2, -1]> : tensor<3xi8>
  %sum = arith.addi %a, %b : tensor<3xi8>
  check.expect_eq_const %sum, dense<[-56, -5, 127]> : tensor<3xi8>
  %difference = arith.subi %a, %b : tensor<3xi8>
  check.expect_eq_const %difference, dense<[0, -9, -127]> : tensor<3xi8>
  %product = arith.muli %a, %b : tensor<3xi8>
  check.expect_eq_const %product, dense<[16, -14, -128]> : tensor<3xi8>
  %quotient = arith.divsi %a, %b : tensor<3xi8>
  check.expect_eq_const %quotient, dense<[1, -3, -128]> : tensor<3xi8>
  %larger = arith.maxsi %a, %b : tensor<3xi8>
  check.expect_eq_const %larger, dense<[100, 2, -1]> : tensor<3xi8>
  %smaller = arith.minsi %a, %b : tensor<3xi8>
  check.expect_eq_const %smaller, dense<[100, -7, -128]> : tensor<3xi8>
  return
}

// -----

// A predicate says how the bits are read.
func.func @main() {
  %a = arith.constant dense<[-1, 3]> : tensor<2xi32>
  %b = arith.constant dense<[1, 4]> : tensor<2xi32>
  %signed = arith.cmpi slt, %a, %b : tensor<2xi32>
  check.expect_eq_const %signed, dense<[true, true]> : tensor<2xi1>
  %unsigned = arith.cmpi ult, %a, %b : tensor<2xi32>
  %result = arith.select %unsigned, %a, %b : tensor<2xi1>, tensor<2xi32>
  check.expect_eq_const %result, dense<[1, 3]> : tensor<2xi32>
  return
}

// -----

// A conversion cast carries an index into a tensor.
func.func @main() {
  %size = arith.constant 12 : index
  %result = builtin.unrealized_conversion_cast %size : index to tensor<i32>
  check.expect_eq_const %result, dense<12> : tensor<i32>
  return
}
