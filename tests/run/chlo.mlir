// Shapes line up at their ends, and both sides stretch.
func.func @main() {
  %0 = stablehlo.constant dense<[[10], [20]]> : tensor<2x1xi32>
  %1 = stablehlo.constant dense<[1, 2, 3]> : tensor<3xi32>
  %2 = "chlo.broadcast_subtract"(%0, %1) : (tensor<2x1xi32>, tensor<3xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %2, dense<[[9, 8, 7], [19, 18, 17]]> : tensor<2x3xi32>
  %3 = stablehlo.constant dense<[true, false, true]> : tensor<3xi1>
  %4 = stablehlo.constant dense<0> : tensor<i32>
  %5 = "chlo.broadcast_select"(%3, %0, %4) : (tensor<3xi1>, tensor<2x1xi32>, tensor<i32>) -> tensor<2x3xi32>
  check.expect_eq_const %5, dense<[[10, 0, 10], [20, 0, 20]]> : tensor<2x3xi32>
  %6 = stablehlo.constant dense<2> : tensor<i32>
  %7 = "chlo.broadcast_compare"(%1, %6) {comparison_direction = #chlo<comparison_direction GE>} : (tensor<3xi32>, tensor<i32>) -> tensor<3xi1>
  check.expect_eq_const %7, dense<[false, true, true]> : tensor<3xi1>
  return
}

// -----

// `broadcast_dimensions` places the operand of lower rank, in any order.
func.func @main() {
  %0 = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %1 = stablehlo.constant dense<10> : tensor<2x1x2xi32>
  %2 = "chlo.broadcast_add"(%1, %0) {broadcast_dimensions = array<i64: 2, 0>} : (tensor<2x1x2xi32>, tensor<2x2xi32>) -> tensor<2x1x2xi32>
  check.expect_eq_const %2, dense<[[[11, 13]], [[12, 14]]]> : tensor<2x1x2xi32>
  return
}

// -----

// A dynamic size may turn out to be 1, and a rank may be left to the run.
func.func @main() {
  %0 = stablehlo.constant dense<[2]> : tensor<1xi32>
  %1 = stablehlo.convert %0 : (tensor<1xi32>) -> tensor<?xf32>
  %2 = stablehlo.constant dense<[1.0, 3.0]> : tensor<2xf32>
  %3 = "chlo.broadcast_multiply"(%1, %2) : (tensor<?xf32>, tensor<2xf32>) -> tensor<*xf32>
  %4 = "chlo.square"(%3) : (tensor<*xf32>) -> tensor<*xf32>
  %5 = "chlo.constant_like"(%4) {value = 0.5 : f32} : (tensor<*xf32>) -> tensor<*xf32>
  %6 = "chlo.broadcast_add"(%4, %5) : (tensor<*xf32>, tensor<*xf32>) -> tensor<2xf32>
  check.expect_eq_const %6, dense<[4.5, 36.5]> : tensor<2xf32>
  return
}

// -----

// Size 1 stretches to size 0.
func.func @main() {
  %0 = stablehlo.constant dense<1.0> : tensor<2x1xf32>
  %1 = stablehlo.constant dense<> : tensor<0xf32>
  %2 = "chlo.broadcast_complex"(%0, %1) : (tensor<2x1xf32>, tensor<0xf32>) -> tensor<2x0xcomplex<f32>>
  check.expect_eq_const %2, dense<> : tensor<2x0xcomplex<f32>>
  return
}

// -----

// A complex fill value.
func.func @main() {
  %0 = stablehlo.constant dense<0> : tensor<2xi8>
  %1 = "chlo.constant_like"(%0) {value = #complex.number<:f32 1.5, -2.0>} : (tensor<2xi8>) -> tensor<2xcomplex<f32>>
  %2 = "chlo.conj"(%1) : (tensor<2xcomplex<f32>>) -> tensor<2xcomplex<f32>>
  check.expect_eq_const %2, dense<(1.5, 2.0)> : tensor<2xcomplex<f32>>
  return
}

// -----

// Exact functions.
func.func @main() {
  %0 = stablehlo.constant dense<[0x7F800000, 0xFF800000, 1.0]> : tensor<3xf32>
  %1 = "chlo.is_inf"(%0) : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %1, dense<[true, true, false]> : tensor<3xi1>
  %2 = "chlo.is_pos_inf"(%0) : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %2, dense<[true, false, false]> : tensor<3xi1>
  %3 = "chlo.is_neg_inf"(%0) : (tensor<3xf32>) -> tensor<3xi1>
  check.expect_eq_const %3, dense<[false, true, false]> : tensor<3xi1>
  %4 = stablehlo.constant dense<0.0> : tensor<3xf32>
  %5 = "chlo.next_after"(%0, %4) : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  check.expect_eq_const %5, dense<[0x7F7FFFFF, 0xFF7FFFFF, 0x3F7FFFFF]> : tensor<3xf32>
  %6 = stablehlo.constant dense<[100, -100]> : tensor<2xi8>
  %7 = stablehlo.constant dense<100> : tensor<2xi8>
  %8 = "chlo.mulhi"(%6, %7) : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  check.expect_eq_const %8, dense<[39, -40]> : tensor<2xi8>
  return
}

// -----

// Each name reaches its own function.
func.func @main() {
  %0 = stablehlo.constant dense<0.5> : tensor<f64>
  %1 = stablehlo.constant dense<2.0> : tensor<f64>
  %2 = "chlo.acos"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %2, dense<1.0471976> : tensor<f64>
  %3 = "chlo.asin"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %3, dense<0.5235988> : tensor<f64>
  %4 = "chlo.atan"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %4, dense<0.4636476> : tensor<f64>
  %5 = "chlo.asinh"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %5, dense<0.4812118> : tensor<f64>
  %6 = "chlo.atanh"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %6, dense<0.5493061> : tensor<f64>
  %7 = "chlo.cosh"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %7, dense<1.1276260> : tensor<f64>
  %8 = "chlo.sinh"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %8, dense<0.5210953> : tensor<f64>
  %9 = "chlo.tan"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %9, dense<0.5463025> : tensor<f64>
  %10 = "chlo.erf"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %10, dense<0.5204999> : tensor<f64>
  %11 = "chlo.erfc"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %11, dense<0.4795001> : tensor<f64>
  %12 = "chlo.erf_inv"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %12, dense<0.4769363> : tensor<f64>
  %13 = "chlo.lgamma"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %13, dense<0.5723649> : tensor<f64>
  %14 = "chlo.digamma"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %14, dense<-1.9635100> : tensor<f64>
  %15 = "chlo.bessel_i1e"(%0) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %15, dense<0.1564208> : tensor<f64>
  %16 = "chlo.acosh"(%1) : (tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %16, dense<1.3169579> : tensor<f64>
  %17 = "chlo.zeta"(%1, %0) : (tensor<f64>, tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %17, dense<4.9348022> : tensor<f64>
  %18 = "chlo.polygamma"(%1, %0) : (tensor<f64>, tensor<f64>) -> tensor<f64>
  check.expect_almost_eq_const %18, dense<-16.8287966> : tensor<f64>
  return
}
