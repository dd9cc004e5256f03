func.func @valid(%arg0: tensor<4x2xf32>, %arg1: tensor<2xf32>) {
  %0:2 = "chlo.scan"(%arg0, %arg1) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x0: tensor<2xf32>, %x1: tensor<2xf32>):
    stablehlo.return %x0, %x0 : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<4x2xf32>, tensor<2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @no_dimension(%arg0: tensor<4x2xf32>, %arg1: tensor<2xf32>) {
  // expected-error @+1 {{scan.inputs}}
  %0:2 = "chlo.scan"(%arg0, %arg1) <{operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x0: tensor<2xf32>, %x1: tensor<2xf32>):
    stablehlo.return %x0, %x0 : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<4x2xf32>, tensor<2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @range(%arg0: tensor<4x2xf32>, %arg1: tensor<2xf32>) {
  // expected-error @+1 {{scan.dimension}}
  %0:2 = "chlo.scan"(%arg0, %arg1) <{dimension = 2 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x0: tensor<2xf32>, %x1: tensor<2xf32>):
    stablehlo.return %x0, %x0 : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<4x2xf32>, tensor<2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @wrong_length(%arg0: tensor<4x2xf32>, %arg1: tensor<2xf32>) {
  // expected-error @+1 {{scan.length}}
  %0:2 = "chlo.scan"(%arg0, %arg1) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>, scan_dim_size = 5 : i64}> ({
  ^bb0(%x0: tensor<2xf32>, %x1: tensor<2xf32>):
    stablehlo.return %x0, %x0 : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<4x2xf32>, tensor<2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @parameter_shape(%arg0: tensor<4x2xf32>, %arg1: tensor<2xf32>) {
  // expected-error @+1 {{scan.body}}
  %0:2 = "chlo.scan"(%arg0, %arg1) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x0: tensor<4xf32>, %x1: tensor<2xf32>):
    stablehlo.return %x1, %x1 : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<4x2xf32>, tensor<2xf32>) -> (tensor<4x2xf32>, tensor<2xf32>)
  return
}

// -----

func.func @output_shape(%arg0: tensor<4x2xf32>, %arg1: tensor<2xf32>) {
  // expected-error @+1 {{scan.results}}
  %0:2 = "chlo.scan"(%arg0, %arg1) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x0: tensor<2xf32>, %x1: tensor<2xf32>):
    stablehlo.return %x0, %x0 : tensor<2xf32>, tensor<2xf32>
  }) : (tensor<4x2xf32>, tensor<2xf32>) -> (tensor<3x2xf32>, tensor<2xf32>)
  return
}
