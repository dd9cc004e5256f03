func.func @valid(%index: tensor<i32>) {
  "stablehlo.case"(%index) ({
    stablehlo.return
  }) : (tensor<i32>) -> ()
  return
}

// -----

func.func @tuple(%pair: tuple<tensor<i32>>) -> tuple<tensor<i32>> {
  // expected-error @+1 {{return.I1}}
  stablehlo.return %pair : tuple<tensor<i32>>
}
