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

// -----

func.func @integers() {
  %c_8 = arith.constant dense<-8> : tensor<i8>
  %c_7 = arith.constant dense<-7> : tensor<i8>
  %c_2 = arith.constant dense<-2> : tensor<i8>
  %c_1 = arith.constant dense<-1> : tensor<i8>
  %c1 = arith.constant dense<1> : tensor<i8>
  %c2 = arith.constant dense<2> : tensor<i8>
  %c3 = arith.constant dense<3> : tensor<i8>
  %c5 = arith.constant dense<5> : tensor<i8>
  %c6 = arith.constant dense<6> : tensor<i8>
  %c7 = arith.constant dense<7> : tensor<i8>
  %c8 = arith.constant dense<8> : tensor<i8>
  %c10 = arith.constant dense<10> : tensor<i8>
  %c12 = arith.constant dense<12> : tensor<i8>
  %0 = arith.divui %c_2, %c3 : tensor<i8>
  check.expect_eq_const %0, dense<84> : tensor<i8>
  %1 = arith.ceildivsi %c_7, %c2 : tensor<i8>
  check.expect_eq_const %1, dense<-3> : tensor<i8>
  %2 = arith.ceildivsi %c7, %c2 : tensor<i8>
  check.expect_eq_const %2, dense<4> : tensor<i8>
  %3 = arith.ceildivui %c_1, %c2 : tensor<i8>
  check.expect_eq_const %3, dense<-128> : tensor<i8>
  %4 = arith.floordivsi %c_7, %c2 : tensor<i8>
  check.expect_eq_const %4, dense<-4> : tensor<i8>
  %5 = arith.remsi %c_7, %c2 : tensor<i8>
  check.expect_eq_const %5, dense<-1> : tensor<i8>
  %6 = arith.remui %c_7, %c5 : tensor<i8>
  check.expect_eq_const %6, dense<4> : tensor<i8>
  %7 = arith.maxui %c_1, %c1 : tensor<i8>
  check.expect_eq_const %7, dense<-1> : tensor<i8>
  %8 = arith.minui %c_1, %c1 : tensor<i8>
  check.expect_eq_const %8, dense<1> : tensor<i8>
  %9 = arith.andi %c12, %c10 : tensor<i8>
  check.expect_eq_const %9, dense<8> : tensor<i8>
  %10 = arith.ori %c12, %c10 : tensor<i8>
  check.expect_eq_const %10, dense<14> : tensor<i8>
  %11 = arith.xori %c12, %c10 : tensor<i8>
  check.expect_eq_const %11, dense<6> : tensor<i8>
  %12 = arith.shli %c3, %c6 : tensor<i8>
  check.expect_eq_const %12, dense<-64> : tensor<i8>
  %13 = arith.shli %c3, %c8 : tensor<i8>
  check.expect_eq_const %13, dense<0> : tensor<i8>
  %14 = arith.shrsi %c_8, %c1 : tensor<i8>
  check.expect_eq_const %14, dense<-4> : tensor<i8>
  %15 = arith.shrui %c_8, %c1 : tensor<i8>
  check.expect_eq_const %15, dense<124> : tensor<i8>
  %sum, %carry = arith.addui_extended %c_1, %c3 : tensor<i8>, tensor<i1>
  check.expect_eq_const %sum, dense<2> : tensor<i8>
  check.expect_eq_const %carry, dense<true> : tensor<i1>
  %difference, %borrow = arith.subui_extended %c_1, %c3 : tensor<i8>, tensor<i1>
  check.expect_eq_const %borrow, dense<false> : tensor<i1>
  %signed:2 = arith.mulsi_extended %c_1, %c3 : tensor<i8>
  check.expect_eq_const %signed#1, dense<-1> : tensor<i8>
  %unsigned:2 = arith.mului_extended %c_1, %c3 : tensor<i8>
  check.expect_eq_const %unsigned#1, dense<2> : tensor<i8>
  %by_sign = arith.extsi %c_2 : tensor<i8> to tensor<i32>
  check.expect_eq_const %by_sign, dense<-2> : tensor<i32>
  %by_zeros = arith.extui %c_2 : tensor<i8> to tensor<i32>
  check.expect_eq_const %by_zeros, dense<254> : tensor<i32>
  %cut = arith.trunci %by_zeros : tensor<i32> to tensor<i1>
  check.expect_eq_const %cut, dense<false> : tensor<i1>
  %index = arith.index_castui %c_2 : tensor<i8> to tensor<index>
  %back = arith.index_cast %index : tensor<index> to tensor<i64>
  check.expect_eq_const %back, dense<254> : tensor<i64>
  return
}

// -----

func.func @type_first_literal() {
  %0 = stablehlo.constant dense<tensor<2x1xi32> : [[1 : i32], [2 : i32]]>
  check.expect_eq_const %0, dense<[[1], [2]]> : tensor<2x1xi32>
  return
}
