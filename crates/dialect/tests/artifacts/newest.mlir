func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.exp2 %x : tensor<2xf32>
  %1 = stablehlo.log2 %0 {result_accuracy = #stablehlo.result_accuracy<atol = 0.0, rtol = 0.0, ulps = 0, mode = #stablehlo.result_accuracy_mode<HIGHEST>>} : tensor<2xf32>
  %2 = stablehlo.fma %x, %0, %1 : tensor<2xf32>
  %3 = stablehlo.constant dense<1.5> : tensor<f8E5M3FNU>
  %4 = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<f16>>
  %5 = stablehlo.constant dense<(1.0, 2.0)> : tensor<complex<bf16>>
  return %2 : tensor<2xf32>
}
