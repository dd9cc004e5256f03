// Each index picks its branch, and one out of range picks the last.
func.func private @pick(%index: tensor<i32>) -> tensor<i32> {
  %picked = "stablehlo.case"(%index) ({
    %0 = stablehlo.constant dense<10> : tensor<i32>
    stablehlo.return %0 : tensor<i32>
  }, {
    %0 = stablehlo.constant dense<20> : tensor<i32>
    stablehlo.return %0 : tensor<i32>
  }, {
    stablehlo.return %index : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  return %picked : tensor<i32>
}

func.func @main() {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %least = stablehlo.constant dense<-2147483648> : tensor<i32>
  %0 = call @pick(%zero) : (tensor<i32>) -> tensor<i32>
  %1 = call @pick(%one) : (tensor<i32>) -> tensor<i32>
  %2 = call @pick(%three) : (tensor<i32>) -> tensor<i32>
  %3 = call @pick(%least) : (tensor<i32>) -> tensor<i32>
  check.expect_eq_const %0, dense<10> : tensor<i32>
  check.expect_eq_const %1, dense<20> : tensor<i32>
  check.expect_eq %2, %three : tensor<i32>
  check.expect_eq %3, %least : tensor<i32>
  return
}

// -----

// Neither the branch not taken nor the body of a loop that never starts runs.
func.func @main() {
  %no = stablehlo.constant dense<false> : tensor<i1>
  %kept = "stablehlo.if"(%no) ({
    check.expect_eq_const %no, dense<true> : tensor<i1>
    stablehlo.return %no : tensor<i1>
  }, {
    stablehlo.return %no : tensor<i1>
  }) : (tensor<i1>) -> tensor<i1>
  %end = stablehlo.while(%go = %kept) : tensor<i1>
  cond {
    stablehlo.return %go : tensor<i1>
  } do {
    check.expect_eq_const %no, dense<true> : tensor<i1>
    stablehlo.return %go : tensor<i1>
  }
  check.expect_eq_const %end, dense<false> : tensor<i1>
  return
}

// -----

// A loop swaps its state, and its operands stay usable afterwards.
func.func @main() {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %limit = stablehlo.constant dense<50> : tensor<i32>
  %end:2 = stablehlo.while(%a = %zero, %b = %one) : tensor<i32>, tensor<i32>
  cond {
    %more = stablehlo.compare LT, %b, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %b, %sum : tensor<i32>, tensor<i32>
  }
  check.expect_eq_const %end#0, dense<34> : tensor<i32>
  check.expect_eq_const %end#1, dense<55> : tensor<i32>
  check.expect_eq_const %one, dense<1> : tensor<i32>
  return
}

// -----

// A dynamic state may grow from one turn to the next.
func.func @main() {
  %seed = stablehlo.constant dense<[7]> : tensor<1xi32>
  %limit = stablehlo.constant dense<3> : tensor<i32>
  %start = stablehlo.convert %seed : (tensor<1xi32>) -> tensor<?xi32>
  %end = stablehlo.while(%list = %start) : tensor<?xi32>
  cond {
    %size = stablehlo.get_dimension_size %list, dim = 0 : (tensor<?xi32>) -> tensor<i32>
    %more = stablehlo.compare LT, %size, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %twice = stablehlo.concatenate %list, %list, dim = 0 : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
    stablehlo.return %twice : tensor<?xi32>
  }
  %fixed = stablehlo.convert %end : (tensor<?xi32>) -> tensor<4xi32>
  check.expect_eq_const %fixed, dense<7> : tensor<4xi32>
  return
}
