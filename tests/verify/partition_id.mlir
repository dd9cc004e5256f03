func.func @valid() {
  %r = "stablehlo.partition_id"() : () -> tensor<ui32>
  return
}

// -----

func.func @signed() {
  // expected-error @+1 {{signature.result_type}}
  %r = "stablehlo.partition_id"() : () -> tensor<i32>
  return
}

// -----

func.func @vector() {
  // expected-error @+1 {{partition_id.scalar_result}}
  %r = "stablehlo.partition_id"() : () -> tensor<1xui32>
  return
}
