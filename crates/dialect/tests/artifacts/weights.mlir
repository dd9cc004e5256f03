// A resource and CHLO, which only plain bytecode can hold.
func.func @main(%x: tensor<2xf32>) -> tensor<1xf32> {
  %0 = stablehlo.constant dense_resource<bias> : tensor<2xf32>
  %1 = chlo.broadcast_compare %x, %0 {comparison_direction = #chlo<comparison_direction GE>}
    : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xi1>
  %2:2 = chlo.top_k(%0, k = 1) : tensor<2xf32> -> (tensor<1xf32>, tensor<1xi32>)
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %3 = chlo.scan(%x) inits(%zero) dimension = 0 {
  ^bb0(%item: tensor<f32>, %carry: tensor<f32>):
    stablehlo.return %item : tensor<f32>
  } : (tensor<2xf32>, tensor<f32>) -> tensor<f32>
  return %2#0 : tensor<1xf32>
}
{-#
  dialect_resources: {builtin: {bias: "0x400000000000803F000000C0"}}
#-}
