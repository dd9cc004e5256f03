// Batching and contracting dimensions in any order.
func.func @main() {
  %a = stablehlo.constant dense<[[[[0, 0], [2, 4], [-4, -3]], [[3, 4], [-2, -2], [3, -1]]], [[[-2, 3], [-2, -1], [1,
      0]], [[-4, -4], [3, 2], [3, 0]]]]> : tensor<2x2x3x2xi32>
  %b = stablehlo.constant dense<[[[[3], [-2]], [[0], [3]]], [[[-3], [-2]], [[-3], [0]]], [[[4], [-3]], [[-1],
      [-1]]]]> : tensor<3x2x2x1xi32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [1],
      rhs_batching_dimensions = [2], lhs_contracting_dimensions = [2, 0], rhs_contracting_dimensions = [0, 1]>}>
      : (tensor<2x2x3x2xi32>, tensor<3x2x2x1xi32>) -> tensor<2x2x1xi32>
  check.expect_eq_const %result, dense<[[[-17], [-21]], [[-26], [-13]]]> : tensor<2x2x1xi32>
  return
}

// -----

// A product is not rounded before it is added.
func.func @main() {
  %a = stablehlo.constant dense<[-1.0, 1.0002441]> : tensor<2xf32>
  %b = stablehlo.constant dense<[1.0004883, 1.0002441]> : tensor<2xf32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  check.expect_eq_const %result, dense<5.9604645e-08> : tensor<f32>
  return
}

// -----

// Terms are added in order.
func.func @main() {
  %a = stablehlo.constant dense<[1.6777216e+07, 1.0, 1.0, -1.6777216e+07]> : tensor<4xf32>
  %b = stablehlo.constant dense<[1.0, 1.0, 1.0, 1.0]> : tensor<4xf32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<4xf32>, tensor<4xf32>) -> tensor<f32>
  check.expect_eq_const %result, dense<0.0> : tensor<f32>
  return
}

// -----

// Narrow floats are summed in `f32`, and rounded once.
func.func @main() {
  %a = stablehlo.constant dense<[256.0, 1.0, 1.0]> : tensor<3xbf16>
  %b = stablehlo.constant dense<[1.0, 1.0, 1.0]> : tensor<3xbf16>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<3xbf16>, tensor<3xbf16>) -> tensor<bf16>
  check.expect_eq_const %result, dense<258.0> : tensor<bf16>
  return
}

// -----

// Integers are summed in the type of the result.
func.func @main() {
  %a = stablehlo.constant dense<[100, 100]> : tensor<2xi8>
  %b = stablehlo.constant dense<[2, -3]> : tensor<2xi8>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<2xi8>, tensor<2xi8>) -> tensor<i16>
  check.expect_eq_const %result, dense<-100> : tensor<i16>
  return
}

// -----

// Integers wrap.
func.func @main() {
  %a = stablehlo.constant dense<[100, 100]> : tensor<2xi8>
  %b = stablehlo.constant dense<[2, 1]> : tensor<2xi8>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<2xi8>, tensor<2xi8>) -> tensor<i8>
  check.expect_eq_const %result, dense<44> : tensor<i8>
  return
}

// -----

// Booleans use *and* and *or*.
func.func @main() {
  %a = stablehlo.constant dense<[[true, false], [true, false]]> : tensor<2x2xi1>
  %b = stablehlo.constant dense<[true, true]> : tensor<2xi1>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<2x2xi1>, tensor<2xi1>) -> tensor<2xi1>
  check.expect_eq_const %result, dense<[true, false]> : tensor<2xi1>
  return
}

// -----

// A complex product is rounded before it is added.
func.func @main() {
  %a = stablehlo.constant dense<[(-1.0, 0.0), (1.0002441, 0.0)]> : tensor<2xcomplex<f32>>
  %b = stablehlo.constant dense<[(1.0004883, 0.0), (1.0002441, 0.0)]> : tensor<2xcomplex<f32>>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<2xcomplex<f32>>, tensor<2xcomplex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %result, dense<(0.0, 0.0)> : tensor<complex<f32>>
  return
}

// -----

// Complex numbers are not conjugated.
func.func @main() {
  %a = stablehlo.constant dense<[(4.0, -2.0), (-3.0, -4.0), (0.0, 2.0)]> : tensor<3xcomplex<f32>>
  %b = stablehlo.constant dense<[(-4.0, 0.0), (-2.0, -3.0), (0.0, 4.0)]> : tensor<3xcomplex<f32>>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<3xcomplex<f32>>, tensor<3xcomplex<f32>>) -> tensor<complex<f32>>
  check.expect_eq_const %result, dense<(-30.0, 25.0)> : tensor<complex<f32>>
  return
}

// -----

// A sum of no terms is zero.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<0x2xf32>
  %b = stablehlo.constant dense<> : tensor<0xf32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<0x2xf32>, tensor<0xf32>) -> tensor<2xf32>
  check.expect_eq_const %result, dense<[0.0, 0.0]> : tensor<2xf32>
  return
}

// -----

// Dynamic shapes.
func.func @main() {
  %a = stablehlo.constant dense<[[2, 4], [-4, 2], [-2, 0]]> : tensor<3x2xi32>
  %b = stablehlo.constant dense<[[4], [-2], [2]]> : tensor<3x1xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<3x2xi32>) -> tensor<?x?xi32>
  %b_dynamic = stablehlo.convert %b : (tensor<3x1xi32>) -> tensor<?x?xi32>
  %result = "stablehlo.dot_general"(%a_dynamic,
      %b_dynamic) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>}> : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
  %static0 = stablehlo.convert %result : (tensor<?x?xi32>) -> tensor<2x1xi32>
  check.expect_eq_const %static0, dense<[[12], [12]]> : tensor<2x1xi32>
  return
}

// -----

// An algorithm rounds the operands.
func.func @main() {
  %a = stablehlo.constant dense<[1.0019541]> : tensor<1xf32>
  %b = stablehlo.constant dense<[1.0]> : tensor<1xf32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>, algorithm = #stablehlo.dot_algorithm<lhs_precision_type = bf16,
      rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,
      num_primitive_operations = 1, allow_imprecise_accumulation = false>}>
      : (tensor<1xf32>, tensor<1xf32>) -> tensor<f32>
  check.expect_eq_const %result, dense<1.0> : tensor<f32>
  return
}

// -----

// `tf32` keeps ten bits.
func.func @main() {
  %a = stablehlo.constant dense<[1.0019541]> : tensor<1xf32>
  %b = stablehlo.constant dense<[1.0]> : tensor<1xf32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>, algorithm = #stablehlo.dot_algorithm<lhs_precision_type = tf32,
      rhs_precision_type = tf32, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,
      num_primitive_operations = 1, allow_imprecise_accumulation = false>}>
      : (tensor<1xf32>, tensor<1xf32>) -> tensor<f32>
  check.expect_eq_const %result, dense<1.0019531> : tensor<f32>
  return
}

// -----

// Three passes keep two parts.
func.func @main() {
  %a = stablehlo.constant dense<[1.0019541]> : tensor<1xf32>
  %b = stablehlo.constant dense<[1.0]> : tensor<1xf32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>, algorithm = #stablehlo.dot_algorithm<lhs_precision_type = bf16,
      rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,
      num_primitive_operations = 3, allow_imprecise_accumulation = false>}>
      : (tensor<1xf32>, tensor<1xf32>) -> tensor<f32>
  check.expect_eq_const %result, dense<1.0019531> : tensor<f32>
  return
}

// -----

// Six passes keep all of an `f32`, and an infinity.
func.func @main() {
  %a = stablehlo.constant dense<[[1.0019541, 0x7F800000]]> : tensor<1x2xf32>
  %b = stablehlo.constant dense<[1.0]> : tensor<1xf32>
  %result = "stablehlo.dot_general"(%a, %b) <{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0],
      rhs_contracting_dimensions = [0]>, algorithm = #stablehlo.dot_algorithm<lhs_precision_type = bf16,
      rhs_precision_type = bf16, accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,
      num_primitive_operations = 6, allow_imprecise_accumulation = false>}>
      : (tensor<1x2xf32>, tensor<1xf32>) -> tensor<2xf32>
  check.expect_eq_const %result, dense<[1.0019541, 0x7F800000]> : tensor<2xf32>
  return
}

// -----

// The hybrid form, with a scale for each column.
func.func @main() {
  %lhs = stablehlo.constant dense<[1.0, 10.0]> : tensor<2xf32>
  %rhs_bits = stablehlo.constant dense<[[2, 3], [4, 5]]> : tensor<2x2xi8>
  %rhs = stablehlo.bitcast_convert %rhs_bits : (tensor<2x2xi8>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>
  %result = stablehlo.dot_general %lhs, %rhs, contracting_dims = [0] x [0]
      : (tensor<2xf32>, tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>) -> tensor<2xf32>
  check.expect_eq_const %result, dense<[21.0, 106.0]> : tensor<2xf32>
  return
}
