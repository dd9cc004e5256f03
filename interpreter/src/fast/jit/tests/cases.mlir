// A large buffer that is read after it has been updated, one that is updated in a branch, and two that trade places.
func.func @main(%a: tensor<40x5xf32>, %b: tensor<40x5xf32>, %big: tensor<3000x5xf32>, %row: tensor<1x5xf32>)
    -> (tensor<40x5xf32>, tensor<40x5xf32>, tensor<3000x5xf32>, tensor<1x5xf32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %end = stablehlo.constant dense<45> : tensor<i32>
  %r:5 = stablehlo.while(%i = %zero, %x = %a, %y = %b, %z = %big, %v = %row)
      : tensor<i32>, tensor<40x5xf32>, tensor<40x5xf32>, tensor<3000x5xf32>, tensor<1x5xf32> cond {
    %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %new = stablehlo.dynamic_update_slice %x, %v, %i, %zero : (tensor<40x5xf32>, tensor<1x5xf32>, tensor<i32>, tensor<i32>) -> tensor<40x5xf32>
    %old = stablehlo.dynamic_slice %x, %i, %zero, sizes = [1, 5] : (tensor<40x5xf32>, tensor<i32>, tensor<i32>) -> tensor<1x5xf32>
    %parity = stablehlo.and %i, %one : tensor<i32>
    %kept = "stablehlo.case"(%parity) ({
      stablehlo.return %z : tensor<3000x5xf32>
    }, {
      %u = stablehlo.dynamic_update_slice %z, %old, %i, %zero : (tensor<3000x5xf32>, tensor<1x5xf32>, tensor<i32>, tensor<i32>) -> tensor<3000x5xf32>
      stablehlo.return %u : tensor<3000x5xf32>
    }) : (tensor<i32>) -> tensor<3000x5xf32>
    %turned = stablehlo.reverse %y, dims = [0] : tensor<40x5xf32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %turned, %new, %kept, %old : tensor<i32>, tensor<40x5xf32>, tensor<40x5xf32>, tensor<3000x5xf32>, tensor<1x5xf32>
  }
  return %r#1, %r#2, %r#3, %r#4 : tensor<40x5xf32>, tensor<40x5xf32>, tensor<3000x5xf32>, tensor<1x5xf32>
}

// -----

// A callee with ops that have no code of their own, and a gather with batches.
func.func @main(%a: tensor<3x3xf64>, %at: tensor<3x1xui8>) -> (tensor<3x3xf64>, tensor<3xf64>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %none = stablehlo.constant dense<0.0> : tensor<3xf64>
  %r:3 = stablehlo.while(%i = %zero, %x = %a, %picked = %none) : tensor<i32>, tensor<3x3xf64>, tensor<3xf64> cond {
    %more = stablehlo.compare LE, %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %solved = func.call @solve(%a, %x) : (tensor<3x3xf64>, tensor<3x3xf64>) -> tensor<3x3xf64>
    %g = "stablehlo.gather"(%solved, %at) {slice_sizes = array<i64: 1, 1>, dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0],
      operand_batching_dims = [1], start_indices_batching_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<3x3xf64>, tensor<3x1xui8>) -> tensor<3xf64>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %next, %solved, %g : tensor<i32>, tensor<3x3xf64>, tensor<3xf64>
  }
  return %r#1, %r#2 : tensor<3x3xf64>, tensor<3xf64>
}
func.func private @solve(%a: tensor<3x3xf64>, %b: tensor<3x3xf64>) -> tensor<3x3xf64> {
  %places = stablehlo.iota dim = 1 : tensor<3x3xf64>
  %moved = stablehlo.add %b, %places : tensor<3x3xf64>
  %x = "stablehlo.triangular_solve"(%a, %moved) {left_side = true, lower = true, unit_diagonal = true,
    transpose_a = #stablehlo<transpose NO_TRANSPOSE>} : (tensor<3x3xf64>, tensor<3x3xf64>) -> tensor<3x3xf64>
  return %x : tensor<3x3xf64>
}

// -----

// Runs of runs, with a wider accumulator and a body whose order shows.
func.func @main(%x: tensor<66001xi32>, %init: tensor<i32>, %factor: tensor<i64>) -> tensor<i64> {
  %r = "stablehlo.reduce"(%x, %init) ({
  ^body(%a: tensor<i64>, %b: tensor<i64>):
    %scaled = stablehlo.multiply %a, %factor : tensor<i64>
    %mixed = stablehlo.xor %scaled, %b : tensor<i64>
    %sum = stablehlo.add %mixed, %a : tensor<i64>
    stablehlo.return %sum : tensor<i64>
  }) {dimensions = array<i64: 0>} : (tensor<66001xi32>, tensor<i32>) -> tensor<i64>
  return %r : tensor<i64>
}
