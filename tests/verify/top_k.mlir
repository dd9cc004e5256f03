func.func @valid(%arg0: tensor<3x8xf32>) {
  %0:2 = "chlo.top_k"(%arg0) <{k = 2 : i64}> : (tensor<3x8xf32>) -> (tensor<3x2xf32>, tensor<3x2xi32>)
  return
}

// -----

func.func @no_k(%arg0: tensor<3x8xf32>) {
  // expected-error @+1 {{top_k.inputs}}
  %0:2 = "chlo.top_k"(%arg0) : (tensor<3x8xf32>) -> (tensor<3x2xf32>, tensor<3x2xi32>)
  return
}

// -----

func.func @scalar(%arg0: tensor<f32>) {
  // expected-error @+1 {{top_k.rank}}
  %0:2 = "chlo.top_k"(%arg0) <{k = 2 : i64}> : (tensor<f32>) -> (tensor<3x2xf32>, tensor<3x2xi32>)
  return
}

// -----

func.func @too_many(%arg0: tensor<3x8xf32>) {
  // expected-error @+1 {{top_k.k}}
  %0:2 = "chlo.top_k"(%arg0) <{k = 9 : i64}> : (tensor<3x8xf32>) -> (tensor<3x2xf32>, tensor<3x2xi32>)
  return
}

// -----

func.func @values_shape(%arg0: tensor<3x8xf32>) {
  // expected-error @+1 {{top_k.values}}
  %0:2 = "chlo.top_k"(%arg0) <{k = 2 : i64}> : (tensor<3x8xf32>) -> (tensor<3x3xf32>, tensor<3x2xi32>)
  return
}

// -----

func.func @indices_type(%arg0: tensor<3x8xf32>) {
  // expected-error @+1 {{top_k.indices}}
  %0:2 = "chlo.top_k"(%arg0) <{k = 2 : i64}> : (tensor<3x8xf32>) -> (tensor<3x2xf32>, tensor<3x2xi64>)
  return
}
