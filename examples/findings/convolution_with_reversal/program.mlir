// `window_reversal` is ignored when each group has one input feature.
// %x = [[[1.0, 1.0], [2.0, 2.0]]]
// %kernel = [[[1.0, 1.0]], [[10.0, 10.0]]]
// Right: [[[12.0, 12.0]]]
func.func @main(%x: tensor<1x2x2xf32>, %kernel: tensor<2x1x2xf32>) -> tensor<1x1x2xf32> {
  %r = stablehlo.convolution(%x, %kernel) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {reverse = [true]}
    {batch_group_count = 1 : i64, feature_group_count = 2 : i64} : (tensor<1x2x2xf32>, tensor<2x1x2xf32>) -> tensor<1x1x2xf32>
  return %r : tensor<1x1x2xf32>
}
