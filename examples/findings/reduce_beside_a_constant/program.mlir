// A `reduce` of a constant beside another tensor takes one element of the constant for their sum.
// %x = [3.0, 4.0]
// %zero = 0.0
// Right: 2.0, 7.0
func.func @main(%x: tensor<2xf32>, %zero: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %ones = stablehlo.constant dense<1.0> : tensor<2xf32>
  %r:2 = "stablehlo.reduce"(%ones, %x, %zero, %zero) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>, %c: tensor<f32>, %d: tensor<f32>):
    %count = stablehlo.add %a, %c : tensor<f32>
    %sum = stablehlo.add %b, %d : tensor<f32>
    stablehlo.return %count, %sum : tensor<f32>, tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<2xf32>, tensor<2xf32>, tensor<f32>, tensor<f32>) -> (tensor<f32>, tensor<f32>)
  return %r#0, %r#1 : tensor<f32>, tensor<f32>
}
