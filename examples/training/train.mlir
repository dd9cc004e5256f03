// Fits y = x . weights + bias by gradient descent. Each trip of the loop reads one batch from the infeed, in which a
// row is three features and then the target. Every tenth loss goes to the outfeed.
func.func @main(%start: !stablehlo.token) -> (tensor<3xf32>, tensor<f32>) {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %ten = stablehlo.constant dense<10> : tensor<i32>
  %steps = stablehlo.constant dense<50> : tensor<i32>
  %no_weights = stablehlo.constant dense<0.0> : tensor<3xf32>
  %no_bias = stablehlo.constant dense<0.0> : tensor<f32>
  %end:4 = stablehlo.while(%step = %zero, %weights = %no_weights, %bias = %no_bias, %token = %start)
      : tensor<i32>, tensor<3xf32>, tensor<f32>, !stablehlo.token
    cond {
      %more = stablehlo.compare LT, %step, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %batch, %read = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<16x4xf32>, !stablehlo.token)
      %new_weights, %new_bias, %loss = func.call @descend(%weights, %bias, %batch)
          : (tensor<3xf32>, tensor<f32>, tensor<16x4xf32>) -> (tensor<3xf32>, tensor<f32>, tensor<f32>)
      %phase = stablehlo.remainder %step, %ten : tensor<i32>
      %reports = stablehlo.compare EQ, %phase, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
      %done = "stablehlo.if"(%reports) ({
        %sent = "stablehlo.outfeed"(%loss, %read) : (tensor<f32>, !stablehlo.token) -> !stablehlo.token
        stablehlo.return %sent : !stablehlo.token
      }, {
        stablehlo.return %read : !stablehlo.token
      }) : (tensor<i1>) -> !stablehlo.token
      %next = stablehlo.add %step, %one : tensor<i32>
      stablehlo.return %next, %new_weights, %new_bias, %done
          : tensor<i32>, tensor<3xf32>, tensor<f32>, !stablehlo.token
    }
  return %end#1, %end#2 : tensor<3xf32>, tensor<f32>
}

// One step on the sum of squared errors.
func.func private @descend(%weights: tensor<3xf32>, %bias: tensor<f32>, %batch: tensor<16x4xf32>)
    -> (tensor<3xf32>, tensor<f32>, tensor<f32>) {
  %x = stablehlo.slice %batch [0:16, 0:3] : (tensor<16x4xf32>) -> tensor<16x3xf32>
  %column = stablehlo.slice %batch [0:16, 3:4] : (tensor<16x4xf32>) -> tensor<16x1xf32>
  %y = stablehlo.reshape %column : (tensor<16x1xf32>) -> tensor<16xf32>

  %product = stablehlo.dot_general %x, %weights, contracting_dims = [1] x [0]
      : (tensor<16x3xf32>, tensor<3xf32>) -> tensor<16xf32>
  %biases = stablehlo.broadcast_in_dim %bias, dims = [] : (tensor<f32>) -> tensor<16xf32>
  %guess = stablehlo.add %product, %biases : tensor<16xf32>
  %error = stablehlo.subtract %guess, %y : tensor<16xf32>
  %loss = stablehlo.dot_general %error, %error, contracting_dims = [0] x [0]
      : (tensor<16xf32>, tensor<16xf32>) -> tensor<f32>

  %rate = stablehlo.constant dense<0.02> : tensor<16xf32>
  %pull = stablehlo.multiply %error, %rate : tensor<16xf32>
  %weights_step = stablehlo.dot_general %pull, %x, contracting_dims = [0] x [0]
      : (tensor<16xf32>, tensor<16x3xf32>) -> tensor<3xf32>
  %nothing = stablehlo.constant dense<0.0> : tensor<f32>
  %bias_step = stablehlo.reduce(%pull init: %nothing) applies stablehlo.add across dimensions = [0]
      : (tensor<16xf32>, tensor<f32>) -> tensor<f32>
  %new_weights = stablehlo.subtract %weights, %weights_step : tensor<3xf32>
  %new_bias = stablehlo.subtract %bias, %bias_step : tensor<f32>
  return %new_weights, %new_bias, %loss : tensor<3xf32>, tensor<f32>, tensor<f32>
}
