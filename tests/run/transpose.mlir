// Three dimensions rotate.
func.func @main() {
  %a = stablehlo.constant dense<[[[1, 2], [3, 4], [5, 6]], [[7, 8], [9, 10], [11, 12]]]> : tensor<2x3x2xi32>
  %result = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 2, 0>}> : (tensor<2x3x2xi32>) -> tensor<3x2x2xi32>
  check.expect_eq_const %result, dense<[[[1, 7], [2, 8]], [[3, 9], [4, 10]], [[5, 11], [6, 12]]]> : tensor<3x2x2xi32>
  return
}

// -----

// An empty tensor.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<0x3xi32>
  %result = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (tensor<0x3xi32>) -> tensor<3x0xi32>
  check.expect_eq_const %result, dense<> : tensor<3x0xi32>
  return
}

// -----

// Dynamic sizes are reordered too.
func.func @main() {
  %static_a = stablehlo.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]> : tensor<3x4xi32>
  %a = tensor.cast %static_a : tensor<3x4xi32> to tensor<?x?xi32>
  %result = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}> : (tensor<?x?xi32>) -> tensor<?x?xi32>
  %static = tensor.cast %result : tensor<?x?xi32> to tensor<4x3xi32>
  check.expect_eq_const %static, dense<[[1, 5, 9], [2, 6, 10], [3, 7, 11], [4, 8, 12]]> : tensor<4x3xi32>
  return
}

// -----

// Scales follow their dimension.
func.func @main() {
  %a = "stablehlo.constant"() <{value = dense<[[2, 4], [4, 8]]> : tensor<2x2xi8>}>
    : () -> tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>
  %result = "stablehlo.transpose"(%a) <{permutation = array<i64: 1, 0>}>
    : (tensor<2x2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>
  %real = stablehlo.uniform_dequantize %result : (tensor<2x2x!quant.uniform<i8:f32:1, {0.5, 0.25}>>) -> tensor<2x2xf32>
  check.expect_eq_const %real, dense<[[1.0, 1.0], [2.0, 2.0]]> : tensor<2x2xf32>
  return
}
