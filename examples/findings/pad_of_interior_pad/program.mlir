// A `pad` that cuts off the edges of another loses that one's interior padding.
// %x = [[1.0], [2.0]]
// %fill = 0.0
// Right: [[1.0], [0.0], [2.0]]
func.func @main(%x: tensor<2x1xf32>, %fill: tensor<f32>) -> tensor<3x1xf32> {
  %wide = stablehlo.pad %x, %fill, low = [3, 2], high = [0, 3], interior = [1, 1] : (tensor<2x1xf32>, tensor<f32>) -> tensor<6x6xf32>
  %r = stablehlo.pad %wide, %fill, low = [-3, -2], high = [0, -3], interior = [0, 0] : (tensor<6x6xf32>, tensor<f32>) -> tensor<3x1xf32>
  return %r : tensor<3x1xf32>
}
