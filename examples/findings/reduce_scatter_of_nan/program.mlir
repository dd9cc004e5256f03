// A `reduce_scatter` with `maximum` turns a NaN of `f16` into an infinity.
// %x = [NaN]
// Right: [NaN]
func.func @main(%x: tensor<1xf16>) -> tensor<1xf16> {
  %r = "stablehlo.reduce_scatter"(%x) ({
  ^entry(%a: tensor<f16>, %b: tensor<f16>):
    %greater = stablehlo.maximum %a, %b : tensor<f16>
    stablehlo.return %greater : tensor<f16>
  }) {replica_groups = dense<[[0]]> : tensor<1x1xi64>, scatter_dimension = 0 : i64} : (tensor<1xf16>) -> tensor<1xf16>
  return %r : tensor<1xf16>
}
