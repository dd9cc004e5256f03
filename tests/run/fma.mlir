// Each operand is in turn the result of the op before, as in a fused chain.
func.func @in_a_chain() {
  %i = stablehlo.iota dim = 0 : tensor<3xf32>
  %base = stablehlo.constant dense<4096.0> : tensor<3xf32>
  %two = stablehlo.constant dense<2.0> : tensor<3xf32>
  %x = stablehlo.add %base, %i : tensor<3xf32>
  %square = stablehlo.multiply %x, %x : tensor<3xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<3xf32>
  %negated = stablehlo.subtract %zero, %square : tensor<3xf32>
  %lost = stablehlo.fma %x, %x, %negated : tensor<3xf32>
  %first = stablehlo.fma %lost, %two, %i : tensor<3xf32>
  %second = stablehlo.fma %two, %first, %lost : tensor<3xf32>
  %all = stablehlo.fma %second, %second, %second : tensor<3xf32>
  check.expect_eq_const %all, dense<[0.0, 56.0, 20.0]> : tensor<3xf32>
  return
}

// -----

// The product lies halfway between two values, and a tiny addend decides.
func.func @narrow_floats_round_once() {
  %a = stablehlo.constant dense<7.0> : tensor<3xbf16>
  %b = stablehlo.constant dense<37.0> : tensor<3xbf16>
  %c = stablehlo.constant dense<[-1.0e-30, 0.0, 1.0e-30]> : tensor<3xbf16>
  %0 = stablehlo.fma %a, %b, %c : tensor<3xbf16>
  check.expect_eq_const %0, dense<[258.0, 260.0, 260.0]> : tensor<3xbf16>
  return
}

// -----

func.func @the_product_does_not_overflow() {
  %a = stablehlo.constant dense<448.0> : tensor<f8E4M3FN>
  %b = stablehlo.constant dense<2.0> : tensor<f8E4M3FN>
  %c = stablehlo.constant dense<-448.0> : tensor<f8E4M3FN>
  %0 = stablehlo.fma %a, %b, %c : tensor<f8E4M3FN>
  check.expect_eq_const %0, dense<448.0> : tensor<f8E4M3FN>
  return
}
