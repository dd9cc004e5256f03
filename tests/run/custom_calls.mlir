func.func private @greater(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %0 = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %0 : tensor<i1>
}

// The approximate top k is exact, and ties keep their order.
func.func @main() {
  %values = stablehlo.constant dense<[[1.0, 5.0], [9.0, 5.0], [4.0, 6.0]]> : tensor<3x2xf32>
  %places = stablehlo.iota dim = 0 : tensor<3x2xi32>
  %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %nowhere = stablehlo.constant dense<-1> : tensor<i32>
  %top:2 = stablehlo.custom_call @ApproxTopK(%values, %places, %least, %nowhere)
      {called_computations = [@greater], mhlo.backend_config = {reduction_dim = 0 : i64, top_k = 2 : i64}}
      : (tensor<3x2xf32>, tensor<3x2xi32>, tensor<f32>, tensor<i32>) -> (tensor<2x2xf32>, tensor<2x2xi32>)
  check.expect_eq_const %top#0, dense<[[9.0, 6.0], [4.0, 5.0]]> : tensor<2x2xf32>
  check.expect_eq_const %top#1, dense<[[1, 2], [2, 0]]> : tensor<2x2xi32>
  %k = stablehlo.constant dense<1> : tensor<i32>
  %best:2 = stablehlo.custom_call @stablehlo.dynamic_approx_top_k(%values, %places, %least, %nowhere, %k)
      {api_version = 4 : i32, backend_config = {reduction_dim = 1 : i64}, called_computations = [@greater]}
      : (tensor<3x2xf32>, tensor<3x2xi32>, tensor<f32>, tensor<i32>, tensor<i32>) -> (tensor<3x?xf32>, tensor<3x?xi32>)
  %fixed = stablehlo.convert %best#0 : (tensor<3x?xf32>) -> tensor<3x1xf32>
  check.expect_eq_const %fixed, dense<[[5.0], [9.0], [6.0]]> : tensor<3x1xf32>
  return
}

// -----

func.func @main() {
  %values = stablehlo.constant dense<[3, 8, -1, 8]> : tensor<4xi16>
  %k = stablehlo.constant dense<3> : tensor<i32>
  %top:2 = stablehlo.custom_call @stablehlo.dynamic_top_k(%values, %k)
      : (tensor<4xi16>, tensor<i32>) -> (tensor<3xi16>, tensor<3xi32>)
  check.expect_eq_const %top#0, dense<[8, 8, 3]> : tensor<3xi16>
  check.expect_eq_const %top#1, dense<[1, 3, 0]> : tensor<3xi32>
  %best:2 = stablehlo.custom_call @mhlo.topk(%values) {mhlo.attributes = {k = 1 : i64}, mhlo.version = 1 : i64}
      : (tensor<4xi16>) -> (tensor<1xi16>, tensor<1xi32>)
  check.expect_eq_const %best#1, dense<1> : tensor<1xi32>
  return
}

// -----

func.func private @sum(%a: tensor<i32>, %b: tensor<i32>) -> tensor<i32> {
  %0 = stablehlo.add %a, %b : tensor<i32>
  return %0 : tensor<i32>
}

func.func @main() {
  %values = stablehlo.constant dense<[1, 20, 300]> : tensor<3xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %window = stablehlo.constant dense<2> : tensor<1xi32>
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %padding = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %sums = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%values, %zero, %window, %one, %one, %one, %padding)
      {called_computations = [@sum]}
      : (tensor<3xi32>, tensor<i32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>, tensor<1x2xi32>)
      -> tensor<3xi32>
  check.expect_eq_const %sums, dense<[1, 21, 320]> : tensor<3xi32>
  return
}

// -----

func.func @main() {
  %state = stablehlo.constant dense<[5, 6]> : tensor<2xui64>
  %shape = stablehlo.constant dense<[2, 3]> : tensor<2xi32>
  %op:2 = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY : (tensor<2xui64>) -> (tensor<2xui64>, tensor<2x3xui32>)
  %call:2 = stablehlo.custom_call @stablehlo.dynamic_rng_bit_generator(%state, %shape)
      {rng_algorithm = #stablehlo<rng_algorithm THREE_FRY>}
      : (tensor<2xui64>, tensor<2xi32>) -> (tensor<2xui64>, tensor<2x3xui32>)
  check.expect_eq %op#0, %call#0 : tensor<2xui64>
  check.expect_eq %op#1, %call#1 : tensor<2x3xui32>
  return
}

// -----

func.func @main() {
  %x = stablehlo.constant dense<[0.0, 0.5]> : tensor<2xf32>
  %true = stablehlo.constant dense<true> : tensor<i1>
  stablehlo.custom_call @shape_assertion(%true) {error_message = "never", has_side_effect = true} : (tensor<i1>) -> ()
  %placed = stablehlo.custom_call @Sharding(%x) {mhlo.sharding = "{replicated}"} : (tensor<2xf32>) -> tensor<2xf32>
  %erf = stablehlo.custom_call @mhlo.erf(%placed) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %erf, dense<[0.0, 0.5205]> : tensor<2xf32>
  %buffer = stablehlo.custom_call @CreateBuffer() : () -> memref<2xi8>
  %zeros = stablehlo.custom_call @Unpin(%buffer) : (memref<2xi8>) -> tensor<2xi8>
  check.expect_eq_const %zeros, dense<0> : tensor<2xi8>
  return
}

// -----

// The sparse matrix is [[2, 0, 3], [0, 0, 0], [0, -1, 0]]. Its last entry is padding, which no row reaches.
func.func @main() {
  %values = stablehlo.constant dense<[2.0, 3.0, -1.0, 9.0]> : tensor<4xf32>
  %starts = stablehlo.constant dense<[0, 2, 2, 3]> : tensor<4xi32>
  %columns = stablehlo.constant dense<[0, 2, 1, 3]> : tensor<4xi32>
  %dense = stablehlo.constant dense<[[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]> : tensor<3x2xf32>
  %product = stablehlo.custom_call @cpu_csr_sparse_dense_ffi(%values, %starts, %columns, %dense)
    : (tensor<4xf32>, tensor<4xi32>, tensor<4xi32>, tensor<3x2xf32>) -> tensor<3x2xf32>
  check.expect_eq_const %product, dense<[[17.0, 22.0], [0.0, 0.0], [-3.0, -4.0]]> : tensor<3x2xf32>
  return
}

// -----

// `TopK` follows its computation, and without one gives the largest. Ties keep their order.
func.func private @less(%a: tensor<f32>, %b: tensor<f32>) -> tensor<i1> {
  %less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %less : tensor<i1>
}
func.func @main() {
  %x = stablehlo.constant dense<[2.0, 1.0, 5.0, 1.0]> : tensor<4xf32>
  %largest:2 = stablehlo.custom_call @TopK(%x) : (tensor<4xf32>) -> (tensor<2xf32>, tensor<2xi32>)
  check.expect_eq_const %largest#1, dense<[2, 0]> : tensor<2xi32>
  %least:2 = stablehlo.custom_call @TopK(%x) {called_computations = [@less]} : (tensor<4xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq_const %least#0, dense<[1.0, 1.0, 2.0]> : tensor<3xf32>
  check.expect_eq_const %least#1, dense<[1, 3, 0]> : tensor<3xi32>
  %smallest:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 3, largest = false}}
      : (tensor<4xf32>) -> (tensor<3xf32>, tensor<3xi32>)
  check.expect_eq %smallest#1, %least#1 : tensor<3xi32>
  return
}

// -----

func.func @main() {
  %x = stablehlo.constant dense<[1.0, 4.0]> : tensor<2xf32>
  stablehlo.custom_call @dce_sink(%x) {has_side_effect = true} : (tensor<2xf32>) -> ()
  %lgamma = stablehlo.custom_call @cpu_lgamma_ffi(%x) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %lgamma, dense<[0.0, 1.791759]> : tensor<2xf32>
  %digamma = stablehlo.custom_call @cpu_digamma_ffi(%x) : (tensor<2xf32>) -> tensor<2xf32>
  check.expect_almost_eq_const %digamma, dense<[-0.577216, 1.256118]> : tensor<2xf32>
  return
}
