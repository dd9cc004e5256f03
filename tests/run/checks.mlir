// What passes as equal or near.
func.func @main() {
  %special = stablehlo.constant dense<[0.0, 0x7FC00000, 0x7F800000]> : tensor<3xf32>
  %alike = stablehlo.constant dense<[-0.0, 0xFFC00001, 0x7F800000]> : tensor<3xf32>
  check.expect_eq %special, %alike : tensor<3xf32>
  check.expect_almost_eq %special, %alike : tensor<3xf32>
  check.expect_close %special, %alike, max_ulp_difference = 0 : tensor<3xf32>, tensor<3xf32>
  %below = stablehlo.constant dense<0x8001> : tensor<f16>
  %above = stablehlo.constant dense<0x0002> : tensor<f16>
  check.expect_close %below, %above, max_ulp_difference = 3, min_ulp_difference = 3 : tensor<f16>, tensor<f16>
  stablehlo.custom_call @check.expect_close(%below, %above) : (tensor<f16>, tensor<f16>) -> ()
  %one = stablehlo.constant dense<(1.0, -1.0)> : tensor<complex<f64>>
  %near = stablehlo.constant dense<(1.0005, -1.0005)> : tensor<complex<f64>>
  stablehlo.custom_call @check.expect_almost_eq(%one, %near) : (tensor<complex<f64>>, tensor<complex<f64>>) -> ()
  %same = stablehlo.custom_call @check.eq(%one, %one) : (tensor<complex<f64>>, tensor<complex<f64>>) -> tensor<i1>
  check.expect_eq_const %same, dense<true> : tensor<i1>
  return
}
