// Backwards along the second dimension.
func.func @main() {
  %a = stablehlo.constant dense<[[1, 2, 3], [10, 20, 30]]> : tensor<2x3xi32>
  %b = stablehlo.constant dense<[0, 0]> : tensor<2xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<2x3xi32>) -> tensor<?x?xi32>
  %result:2 = "chlo.scan"(%a_dynamic, %b) <{dimension = 1 : i64, is_reverse = true,
      operandSegmentSizes = array<i32: 1, 1>, resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: tensor<2xi32>, %carry: tensor<2xi32>):
    %sum = stablehlo.add %x, %carry : tensor<2xi32>
    stablehlo.return %carry, %sum : tensor<2xi32>, tensor<2xi32>
  }) : (tensor<?x?xi32>, tensor<2xi32>) -> (tensor<?x?xi32>, tensor<?xi32>)
  %static0 = stablehlo.convert %result#0 : (tensor<?x?xi32>) -> tensor<2x3xi32>
  check.expect_eq_const %static0, dense<[[5, 3, 0], [50, 30, 0]]> : tensor<2x3xi32>
  %static1 = stablehlo.convert %result#1 : (tensor<?xi32>) -> tensor<2xi32>
  check.expect_eq_const %static1, dense<[6, 60]> : tensor<2xi32>
  return
}

// -----

// No steps.
func.func @main() {
  %a = stablehlo.constant dense<> : tensor<0x2xi32>
  %b = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %a_dynamic = stablehlo.convert %a : (tensor<0x2xi32>) -> tensor<?x?xi32>
  %result:2 = "chlo.scan"(%a_dynamic, %b) <{dimension = 0 : i64, operandSegmentSizes = array<i32: 1, 1>,
      resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: tensor<2xi32>, %carry: tensor<2xi32>):
    %sum = stablehlo.add %x, %carry : tensor<2xi32>
    stablehlo.return %carry, %sum : tensor<2xi32>, tensor<2xi32>
  }) : (tensor<?x?xi32>, tensor<2xi32>) -> (tensor<?x?xi32>, tensor<?xi32>)
  %static0 = stablehlo.convert %result#0 : (tensor<?x?xi32>) -> tensor<0x2xi32>
  check.expect_eq_const %static0, dense<> : tensor<0x2xi32>
  %static1 = stablehlo.convert %result#1 : (tensor<?xi32>) -> tensor<2xi32>
  check.expect_eq_const %static1, dense<[1, 2]> : tensor<2xi32>
  return
}

// -----

// No inputs.
func.func @main() {
  %a = stablehlo.constant dense<1> : tensor<i32>
  %result:2 = "chlo.scan"(%a) <{dimension = 0 : i64, scan_dim_size = 3 : i64, operandSegmentSizes = array<i32: 0, 1>,
      resultSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: tensor<i32>):
    %twice = stablehlo.add %x, %x : tensor<i32>
    stablehlo.return %x, %twice : tensor<i32>, tensor<i32>
  }) : (tensor<i32>) -> (tensor<3xi32>, tensor<i32>)
  check.expect_eq_const %result#0, dense<[1, 2, 4]> : tensor<3xi32>
  check.expect_eq_const %result#1, dense<8> : tensor<i32>
  return
}
