// The last update wins, and those out of range are skipped.
func.func @main() {
  %a = stablehlo.constant dense<[0, 0, 0]> : tensor<3xi32>
  %b = stablehlo.constant dense<[1, -9223372036854775808, 1, 9223372036854775807, 3]> : tensor<5xi64>
  %c = stablehlo.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %result = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 1>
  }> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    stablehlo.return %new : tensor<i32>
  }) : (tensor<3xi32>, tensor<5xi64>, tensor<5xi32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[0, 3, 0]> : tensor<3xi32>
  return
}

// -----

// The present value is the first argument.
func.func @main() {
  %a = stablehlo.constant dense<[10, 20]> : tensor<2xi32>
  %b = stablehlo.constant dense<[1, 18446744073709551615, 1]> : tensor<3xui64>
  %c = stablehlo.constant dense<[1, 2, 4]> : tensor<3xi32>
  %result = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 1>
  }> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %merged = stablehlo.subtract %old, %new : tensor<i32>
    stablehlo.return %merged : tensor<i32>
  }) : (tensor<2xi32>, tensor<3xui64>, tensor<3xi32>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[10, 15]> : tensor<2xi32>
  return
}

// -----

// The part of a window that is in range is applied.
func.func @main() {
  %a = stablehlo.constant dense<[0, 0, 0, 0]> : tensor<4xi32>
  %b = stablehlo.constant dense<[-1, 3]> : tensor<2xi32>
  %c = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %result = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 1>
  }> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %merged = stablehlo.add %old, %new : tensor<i32>
    stablehlo.return %merged : tensor<i32>
  }) : (tensor<4xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<4xi32>
  check.expect_eq_const %result, dense<[2, 0, 0, 3]> : tensor<4xi32>
  return
}

// -----

// Overlapping windows are applied in row-major order of the updates.
func.func @main() {
  %a = stablehlo.constant dense<[0, 0, 0]> : tensor<3xi32>
  %b = stablehlo.constant dense<[1, 0]> : tensor<2xi32>
  %c = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %result = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 1>
  }> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    stablehlo.return %new : tensor<i32>
  }) : (tensor<3xi32>, tensor<2xi32>, tensor<2x2xi32>) -> tensor<3xi32>
  check.expect_eq_const %result, dense<[2, 4, 3]> : tensor<3xi32>
  return
}

// -----

// A batching dimension.
func.func @main() {
  %a = stablehlo.constant dense<[[0, 0, 0], [0, 0, 0]]> : tensor<2x3xi32>
  %b = stablehlo.constant dense<[[2, 2], [0, 1]]> : tensor<2x2xi32>
  %c = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %result = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0],
      scatter_indices_batching_dims = [0], scatter_dims_to_operand_dims = [1], index_vector_dim = 2>
  }> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %merged = stablehlo.add %old, %new : tensor<i32>
    stablehlo.return %merged : tensor<i32>
  }) : (tensor<2x3xi32>, tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %result, dense<[[0, 0, 3], [3, 4, 0]]> : tensor<2x3xi32>
  return
}

// -----

// A wider region promotes the input.
func.func @main() {
  %a = stablehlo.constant dense<[100, -5]> : tensor<2xi8>
  %b = stablehlo.constant dense<[0, 0]> : tensor<2xi32>
  %c = stablehlo.constant dense<[100, 100]> : tensor<2xi8>
  %result = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 1>
  }> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %merged = stablehlo.add %old, %new : tensor<i32>
    stablehlo.return %merged : tensor<i32>
  }) : (tensor<2xi8>, tensor<2xi32>, tensor<2xi8>) -> tensor<2xi32>
  check.expect_eq_const %result, dense<[300, -5]> : tensor<2xi32>
  return
}

// -----

// An empty input takes no update.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<0xi32>
  %b = stablehlo.constant dense<[0]> : tensor<1xi32>
  %c = stablehlo.constant dense<[1]> : tensor<1xi32>
  %result = "stablehlo.scatter"(%a, %b, %c) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 1>
  }> ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    %merged = stablehlo.add %old, %new : tensor<i32>
    stablehlo.return %merged : tensor<i32>
  }) : (tensor<0xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<0xi32>
  check.expect_eq_const %result, dense<> : tensor<0xi32>
  return
}

// -----

// Two inputs share their indices.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %b = stablehlo.constant dense<[0.5, 1.5]> : tensor<2xf32>
  %c = stablehlo.constant dense<[1]> : tensor<1xi32>
  %d = stablehlo.constant dense<[10]> : tensor<1xi32>
  %e = stablehlo.constant dense<[4.0]> : tensor<1xf32>
  %first, %second = "stablehlo.scatter"(%a, %b, %c, %d, %e) <{
    scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
      index_vector_dim = 1>
  }> ({
  ^bb0(%n: tensor<i32>, %x: tensor<f32>, %m: tensor<i32>, %y: tensor<f32>):
    %sum = stablehlo.add %n, %m : tensor<i32>
    %product = stablehlo.multiply %x, %y : tensor<f32>
    stablehlo.return %sum, %product : tensor<i32>, tensor<f32>
  }) : (tensor<2xi32>, tensor<2xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xf32>) -> (tensor<2xi32>, tensor<2xf32>)
  check.expect_eq_const %first, dense<[1, 12]> : tensor<2xi32>
  check.expect_eq_const %second, dense<[0.5, 6.0]> : tensor<2xf32>
  return
}
