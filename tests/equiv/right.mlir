// A sum in another order, also where one order overflows or cancels.
func.func @before(%x: !f, %y: !f, %z: !f) -> !f {
  %s = stablehlo.add %x, %y : !f
  %r = stablehlo.add %s, %z : !f
  return %r : !f
}
func.func @after(%x: !f, %y: !f, %z: !f) -> !f {
  %s = stablehlo.add %y, %z : !f
  %r = stablehlo.add %x, %s : !f
  return %r : !f
}

// -----

// The order of a sum decides the sign of a zero too.
func.func @before(%x: !f, %y: !f, %z: !f) -> !f {
  %s = stablehlo.subtract %x, %y : !f
  %r = stablehlo.subtract %s, %z : !f
  return %r : !f
}
func.func @after(%x: !f, %y: !f, %z: !f) -> !f {
  %s = stablehlo.add %y, %z : !f
  %r = stablehlo.subtract %x, %s : !f
  return %r : !f
}

// -----

// A product of vectors as a sum of rounded terms.
func.func @before(%x: !f, %y: !f) -> !s {
  %r = stablehlo.dot_general %x, %y, contracting_dims = [0] x [0] : (!f, !f) -> !s
  return %r : !s
}
func.func @after(%x: !f, %y: !f) -> !s {
  %init = stablehlo.constant dense<0.0> : !s
  %m = stablehlo.multiply %x, %y : !f
  %r = stablehlo.reduce(%m init: %init) applies stablehlo.add across dimensions = [0] : (!f, !s) -> !s
  return %r : !s
}

// -----

// A pole after a sum that cancels.
func.func @before(%x: !f) -> !s {
  %init = stablehlo.constant dense<0.0> : !s
  %s = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0] : (!f, !s) -> !s
  %r = stablehlo.rsqrt %s : !s
  return %r : !s
}
func.func @after(%x: !f) -> !s {
  %init = stablehlo.constant dense<0.0> : !s
  %b = stablehlo.reverse %x, dims = [0] : !f
  %s = stablehlo.reduce(%b init: %init) applies stablehlo.add across dimensions = [0] : (!f, !s) -> !s
  %r = stablehlo.rsqrt %s : !s
  return %r : !s
}

// -----

// A decision after a rounded reciprocal.
func.func @before(%x: !f) -> !f {
  %k = stablehlo.constant dense<3.0> : !f
  %q = stablehlo.divide %x, %k : !f
  %r = stablehlo.floor %q : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %k = stablehlo.constant dense<0.333333343> : !f
  %q = stablehlo.multiply %x, %k : !f
  %r = stablehlo.floor %q : !f
  return %r : !f
}

// -----

// A folded constant is rounded, which shows where all else is exact.
func.func @before(%x: !f) -> !f {
  %a = stablehlo.constant dense<0.6> : !f
  %b = stablehlo.constant dense<0.3> : !f
  %s = stablehlo.add %x, %a : !f
  %r = stablehlo.add %s, %b : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %k = stablehlo.constant dense<0.9> : !f
  %r = stablehlo.add %x, %k : !f
  return %r : !f
}

// -----

// Rounding decides where a product just overflows.
func.func @before(%x: !f) -> !f {
  %a = stablehlo.constant dense<3.0> : !f
  %b = stablehlo.constant dense<7.0> : !f
  %m = stablehlo.multiply %x, %a : !f
  %r = stablehlo.multiply %m, %b : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %k = stablehlo.constant dense<21.0> : !f
  %r = stablehlo.multiply %x, %k : !f
  return %r : !f
}

// -----

// The pass rounds where the program did not.
func.func @before(%x: !f) -> !f {
  %r = stablehlo.rsqrt %x : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %one = stablehlo.constant dense<1.0> : !f
  %s = stablehlo.sqrt %x : !f
  %r = stablehlo.divide %one, %s : !f
  return %r : !f
}

// -----

// Integer overflow is open.
func.func @before(%x: !i) -> !i {
  %k = stablehlo.constant dense<2> : !i
  %m = stablehlo.multiply %x, %k : !i
  %r = stablehlo.divide %m, %k : !i
  return %r : !i
}
func.func @after(%x: !i) -> !i {
  return %x : !i
}

// -----

// So is a division by zero.
func.func @before(%x: !i) -> !i {
  %r = stablehlo.divide %x, %x : !i
  return %r : !i
}
func.func @after(%x: !i) -> !i {
  %r = stablehlo.constant dense<1> : !i
  return %r : !i
}

// -----

// Zero times a finite number is a zero.
// flags: --finite
func.func @before(%x: !f) -> !f {
  %z = stablehlo.constant dense<0.0> : !f
  %r = stablehlo.multiply %x, %z : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %r = stablehlo.constant dense<0.0> : !f
  return %r : !f
}

// -----

// No square is taken to overflow or underflow.
// flags: --finite
func.func @before(%x: !f) -> !f {
  %s = stablehlo.multiply %x, %x : !f
  %r = stablehlo.sqrt %s : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %r = stablehlo.abs %x : !f
  return %r : !f
}

// -----

// No logarithm is taken to be NaN.
// flags: --finite
func.func @before(%x: !f) -> !f {
  %l = stablehlo.log %x : !f
  %r = stablehlo.exponential %l : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  return %x : !f
}

// -----

// A loop whose trips an argument counts.
func.func @before(%n: !n) -> !n {
  %zero = stablehlo.constant dense<0> : !n
  %one = stablehlo.constant dense<1> : !n
  %w = stablehlo.while(%k = %zero) : !n
  cond {
    %go = stablehlo.compare LT, %k, %n : (!n, !n) -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %next = stablehlo.add %k, %one : !n
    stablehlo.return %next : !n
  }
  return %w : !n
}
func.func @after(%n: !n) -> !n {
  %zero = stablehlo.constant dense<0> : !n
  %r = stablehlo.maximum %n, %zero : !n
  return %r : !n
}

// -----

// A shape is refined.
func.func @before(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = stablehlo.add %x, %x : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @after(%x: !f) -> !f {
  %k = stablehlo.constant dense<2.0> : !f
  %r = stablehlo.multiply %x, %k : !f
  return %r : !f
}

// -----

// A tuple is flattened, and a token dropped.
func.func @before(%both: tuple<!f, !i>, %t: !t) -> !i {
  %r = stablehlo.get_tuple_element %both[1] : (tuple<!f, !i>) -> !i
  return %r : !i
}
func.func @after(%x: !f, %y: !i) -> !i {
  return %y : !i
}

// -----

// Both take the same entries of the infeed.
func.func @before(%t: !t) -> !t {
  %e, %u = "stablehlo.infeed"(%t) : (!t) -> (!f, !t)
  %a = stablehlo.abs %e : !f
  %b = stablehlo.abs %a : !f
  %r = "stablehlo.outfeed"(%b, %u) : (!f, !t) -> !t
  return %r : !t
}
func.func @after(%t: !t) -> !t {
  %e, %u = "stablehlo.infeed"(%t) : (!t) -> (!f, !t)
  %a = stablehlo.abs %e : !f
  %r = "stablehlo.outfeed"(%a, %u) : (!f, !t) -> !t
  return %r : !t
}
