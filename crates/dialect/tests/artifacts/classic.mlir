// Ops that StableHLO has had since 0.9.0, with and without their optional attributes.
module @classic attributes {mhlo.num_replicas = 2 : i32} {
  func.func @products(%x: tensor<1x6x6x2xf32> {user.name = "x"} loc("image"), %w: tensor<3x3x2x4xf32>) -> tensor<3x3xf32> {
    %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
      window = {stride = [2, 2], pad = [[1, 0], [0, 1]], reverse = [true, false]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x6x6x2xf32>, tensor<3x3x2x4xf32>) -> tensor<1x3x3x4xf32> loc("conv"("model.py":12:8))
    %1 = stablehlo.dot_general %0, %0, contracting_dims = [0, 2, 3] x [0, 2, 3], precision = [HIGH, DEFAULT]
      : (tensor<1x3x3x4xf32>, tensor<1x3x3x4xf32>) -> tensor<3x3xf32>
    %2 = stablehlo.exponential %1 : tensor<3x3xf32>
    %3 = stablehlo.cholesky %2 : tensor<3x3xf32>
    %4 = stablehlo.transpose %3, dims = [1, 0] : (tensor<3x3xf32>) -> tensor<3x3xf32>
    return %4 : tensor<3x3xf32>
  }
  func.func private @literals() -> (tensor<10xi1>, tensor<20xi1>, tensor<2xi4>, tensor<2xcomplex<f32>>, tensor<0xbf16>) {
    %0 = stablehlo.constant dense<[true, false, false, true, true, false, true, true, false, true]> : tensor<10xi1>
    %1 = stablehlo.constant dense<true> : tensor<20xi1>
    %2 = stablehlo.constant dense<[-8, 7]> : tensor<2xi4>
    %3 = stablehlo.constant dense<[(1.0, -2.0), (0.5, 0.25)]> : tensor<2xcomplex<f32>>
    %4 = stablehlo.constant dense<> : tensor<0xbf16>
    return %0, %1, %2, %3, %4 : tensor<10xi1>, tensor<20xi1>, tensor<2xi4>, tensor<2xcomplex<f32>>, tensor<0xbf16>
  }
  func.func @regions(%x: tensor<5x3xi32>, %at: tensor<2x1xi32>, %limit: tensor<i32>) -> tensor<i32> {
    %0 = "stablehlo.gather"(%x, %at) {slice_sizes = array<i64: 1, 3>, dimension_numbers = #stablehlo.gather<
      offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>}
      : (tensor<5x3xi32>, tensor<2x1xi32>) -> tensor<2x3xi32>
    %1 = "stablehlo.scatter"(%x, %at, %0) ({
    ^bb0(%old: tensor<i32>, %new: tensor<i32>):
      stablehlo.return %new : tensor<i32>
    }) {unique_indices = true, scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
      inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<5x3xi32>, tensor<2x1xi32>, tensor<2x3xi32>) -> tensor<5x3xi32>
    %2 = stablehlo.reduce(%1 init: %limit) applies stablehlo.minimum across dimensions = [0, 1]
      : (tensor<5x3xi32>, tensor<i32>) -> tensor<i32>
    %3 = stablehlo.while(%i = %2) : tensor<i32> cond {
      %more = stablehlo.compare LT, %i, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %more : tensor<i1>
    } do {
      %next = func.call @shared(%i) : (tensor<i32>) -> tensor<i32>
      stablehlo.return %next : tensor<i32>
    }
    return %3 : tensor<i32>
  }
  func.func private @shared(%x: tensor<i32>) -> tensor<i32> {
    %0 = "stablehlo.all_reduce"(%x) ({
    ^bb0(%a: tensor<i32>, %b: tensor<i32>):
      %sum = stablehlo.add %a, %b : tensor<i32>
      stablehlo.return %sum : tensor<i32>
    }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids,
      channel_handle = #stablehlo.channel_handle<handle = 3, type = 0>} : (tensor<i32>) -> tensor<i32>
    return %0 : tensor<i32>
  }
  func.func @outside(%x: tensor<?x2xf64, #stablehlo.bounds<8, ?>>, %token: !stablehlo.token)
      -> tuple<tensor<2x!quant.uniform<u8:f32, 0.5:3>>> {
    %0 = "stablehlo.send"(%x, %token) {is_host_transfer = true,
      channel_handle = #stablehlo.channel_handle<handle = 1, type = 2>}
      : (tensor<?x2xf64, #stablehlo.bounds<8, ?>>, !stablehlo.token) -> !stablehlo.token
    %1 = stablehlo.custom_call @draw() {api_version = 2 : i32, called_computations = [@shared],
      user.scale = -1.5 : f16, user.list = [-3 : i8, 200 : ui8, "caf\C3\A9\00"]}
      : () -> tuple<tensor<2x!quant.uniform<u8:f32, 0.5:3>>>
    return %1 : tuple<tensor<2x!quant.uniform<u8:f32, 0.5:3>>>
  }
}
