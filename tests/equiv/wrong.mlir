// An infinity minus itself is NaN.
// finds: is NaN before, and 0.0 after
func.func @before(%x: !f) -> !f {
  %r = stablehlo.subtract %x, %x : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %r = stablehlo.constant dense<0.0> : !f
  return %r : !f
}

// -----

// So is an infinity times zero, which is worse than the sign of a zero.
// finds: is NaN before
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

// Adding zero loses the sign of a zero.
// finds: is 0.0 before, and -0.0 after
func.func @before(%x: !f) -> !f {
  %z = stablehlo.constant dense<0.0> : !f
  %r = stablehlo.add %x, %z : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  return %x : !f
}

// -----

// A NaN is neither less nor greater.
// finds: is true before
func.func @before(%x: !f, %y: !f) -> !p {
  %p = stablehlo.compare LT, %x, %y : (!f, !f) -> !p
  %r = stablehlo.not %p : !p
  return %r : !p
}
func.func @after(%x: !f, %y: !f) -> !p {
  %r = stablehlo.compare GE, %x, %y : (!f, !f) -> !p
  return %r : !p
}

// -----

// A square overflows.
// finds: is inf before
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

// An exponential leaves the range of its type, at either end.
// finds: inf before
func.func @before(%x: !f) -> !f {
  %e = stablehlo.exponential %x : !f
  %r = stablehlo.log %e : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  return %x : !f
}

// -----

// A lone sum overflows after the pass.
// finds: inf after
func.func @before(%x: !f, %y: !f) -> !f {
  %h = stablehlo.constant dense<0.5> : !f
  %a = stablehlo.multiply %x, %h : !f
  %b = stablehlo.multiply %y, %h : !f
  %r = stablehlo.add %a, %b : !f
  return %r : !f
}
func.func @after(%x: !f, %y: !f) -> !f {
  %h = stablehlo.constant dense<0.5> : !f
  %s = stablehlo.add %x, %y : !f
  %r = stablehlo.multiply %s, %h : !f
  return %r : !f
}

// -----

// A round trip through a narrower type is no identity.
// finds: inf before
func.func @before(%x: !f) -> !f {
  %n = stablehlo.convert %x : (!f) -> tensor<4xbf16>
  %r = stablehlo.convert %n : (tensor<4xbf16>) -> !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  return %x : !f
}

// -----

// Nor may a pass bring one in.
// flags: --finite
// finds: after
func.func @before(%x: !f) -> !f {
  return %x : !f
}
func.func @after(%x: !f) -> !f {
  %n = stablehlo.convert %x : (!f) -> tensor<4xf16>
  %r = stablehlo.convert %n : (tensor<4xf16>) -> !f
  return %r : !f
}

// -----

// A new NaN counts for finite inputs too.
// flags: --finite
// finds: is 0.0 before, and NaN after
func.func @before(%x: !f, %y: !f) -> !f {
  %m = stablehlo.multiply %x, %y : !f
  %r = stablehlo.log %m : !f
  return %r : !f
}
func.func @after(%x: !f, %y: !f) -> !f {
  %a = stablehlo.log %x : !f
  %b = stablehlo.log %y : !f
  %r = stablehlo.add %a, %b : !f
  return %r : !f
}

// -----

// Ties round otherwise.
// finds: input_0
func.func @before(%x: !f) -> !f {
  %r = stablehlo.round_nearest_even %x : !f
  return %r : !f
}
func.func @after(%x: !f) -> !f {
  %r = stablehlo.round_nearest_afz %x : !f
  return %r : !f
}

// -----

// Only a tensor of one sign shows the start value.
// finds: is -1.0 before, and 0.0 after
func.func @before(%x: tensor<300xf32>) -> !s {
  %init = stablehlo.constant dense<0xFF800000> : !s
  %r = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [0] : (tensor<300xf32>, !s) -> !s
  return %r : !s
}
func.func @after(%x: tensor<300xf32>) -> !s {
  %init = stablehlo.constant dense<0.0> : !s
  %r = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [0] : (tensor<300xf32>, !s) -> !s
  return %r : !s
}

// -----

// A shift rounds down, and a quotient towards zero.
// finds: is 0 before, and -1 after
func.func @before(%x: !i) -> !i {
  %k = stablehlo.constant dense<4> : !i
  %r = stablehlo.divide %x, %k : !i
  return %r : !i
}
func.func @after(%x: !i) -> !i {
  %k = stablehlo.constant dense<2> : !i
  %r = stablehlo.shift_right_arithmetic %x, %k : !i
  return %r : !i
}

// -----

// Open behaviour that the pass brings in is no excuse.
// finds: input_1 = dense<[0, 0, 0, 0]>
func.func @before(%x: !i, %y: !i) -> !i {
  %k = stablehlo.constant dense<2> : !i
  %a = stablehlo.divide %x, %k : !i
  %b = stablehlo.multiply %a, %k : !i
  %r = stablehlo.divide %b, %k : !i
  return %r : !i
}
func.func @after(%x: !i, %y: !i) -> !i {
  %k = stablehlo.constant dense<2> : !i
  %b = stablehlo.multiply %x, %k : !i
  %a = stablehlo.divide %b, %k : !i
  %r = stablehlo.divide %a, %k : !i
  return %r : !i
}

// -----

// Each slice clamps its own index.
// finds: input_2
func.func @before(%x: tensor<16xf32>, %a: !n, %b: !n) -> !f {
  %m = stablehlo.dynamic_slice %x, %a, sizes = [8] : (tensor<16xf32>, !n) -> tensor<8xf32>
  %r = stablehlo.dynamic_slice %m, %b, sizes = [4] : (tensor<8xf32>, !n) -> tensor<4xf32>
  return %r : !f
}
func.func @after(%x: tensor<16xf32>, %a: !n, %b: !n) -> !f {
  %k = stablehlo.add %a, %b : !n
  %r = stablehlo.dynamic_slice %x, %k, sizes = [4] : (tensor<16xf32>, !n) -> tensor<4xf32>
  return %r : !f
}

// -----

// Only the last index is wrong.
// finds: else zeros : tensor<700xf32>
func.func @before(%x: tensor<700xf32>, %a: !n) -> !f {
  %r = stablehlo.dynamic_slice %x, %a, sizes = [4] : (tensor<700xf32>, !n) -> tensor<4xf32>
  return %r : !f
}
func.func @after(%x: tensor<700xf32>, %a: !n) -> !f {
  %m = stablehlo.slice %x [0:699] : (tensor<700xf32>) -> tensor<699xf32>
  %r = stablehlo.dynamic_slice %m, %a, sizes = [4] : (tensor<699xf32>, !n) -> tensor<4xf32>
  return %r : !f
}

// -----

// A comparison differs at its constant.
// finds: 6.3
func.func @before(%x: !f) -> !p {
  %k = stablehlo.constant dense<6.3> : !f
  %r = stablehlo.compare GT, %x, %k : (!f, !f) -> !p
  return %r : !p
}
func.func @after(%x: !f) -> !p {
  %k = stablehlo.constant dense<6.3> : !f
  %r = stablehlo.compare GE, %x, %k : (!f, !f) -> !p
  return %r : !p
}

// -----

// One value, behind a product and a sum.
// finds: is -54321 before
func.func @before(%x: !i) -> !i {
  %a = stablehlo.constant dense<37> : !i
  %b = stablehlo.constant dense<11> : !i
  %m = stablehlo.multiply %x, %a : !i
  %v = stablehlo.add %m, %b : !i
  %k = stablehlo.constant dense<2009888> : !i
  %p = stablehlo.compare EQ, %v, %k : (!i, !i) -> !p
  %n = stablehlo.negate %x : !i
  %r = stablehlo.select %p, %n, %x : !p, !i
  return %r : !i
}
func.func @after(%x: !i) -> !i {
  return %x : !i
}

// -----

// One value, behind a mask and a sum.
// finds: is -1515311098 before
func.func @before(%x: !i) -> !i {
  %a = stablehlo.constant dense<1515852340> : !i
  %b = stablehlo.constant dense<99> : !i
  %m = stablehlo.xor %x, %a : !i
  %v = stablehlo.add %m, %b : !i
  %k = stablehlo.constant dense<777777> : !i
  %p = stablehlo.compare EQ, %v, %k : (!i, !i) -> !p
  %n = stablehlo.negate %x : !i
  %r = stablehlo.select %p, %n, %x : !p, !i
  return %r : !i
}
func.func @after(%x: !i) -> !i {
  return %x : !i
}

// -----

// One value, behind a square.
// finds: 1234 after
func.func @before(%x: !i) -> !i {
  %v = stablehlo.multiply %x, %x : !i
  %k = stablehlo.constant dense<1522756> : !i
  %p = stablehlo.compare EQ, %v, %k : (!i, !i) -> !p
  %n = stablehlo.negate %x : !i
  %r = stablehlo.select %p, %n, %x : !p, !i
  return %r : !i
}
func.func @after(%x: !i) -> !i {
  return %x : !i
}

// -----

// One value in each of two arguments.
// finds: is -98765 before, and 12345 after
func.func @before(%x: !i, %y: !i) -> !i {
  %a = stablehlo.constant dense<12345> : !i
  %b = stablehlo.constant dense<-98765> : !i
  %q = stablehlo.compare EQ, %y, %b : (!i, !i) -> !p
  %p = stablehlo.compare EQ, %x, %a : (!i, !i) -> !p
  %both = stablehlo.and %p, %q : !p
  %r = stablehlo.select %both, %y, %x : !p, !i
  return %r : !i
}
func.func @after(%x: !i, %y: !i) -> !i {
  return %x : !i
}

// -----

// A loop runs no fewer than zero times.
// finds: is 0 before, and -1 after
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
  return %n : !n
}

// -----

// A dynamic size is taken to be small.
// finds: and 6 after
func.func @before(%x: tensor<?xf32>) -> !n {
  %r = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> !n
  return %r : !n
}
func.func @after(%x: tensor<?xf32>) -> !n {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> !n
  %most = stablehlo.constant dense<6> : !n
  %r = stablehlo.minimum %n, %most : !n
  return %r : !n
}

// -----

// The result has another type.
// finds: is `tensor<4xf32>` before, and `tensor<4xf64>` after
func.func @before(%x: !f) -> !f {
  return %x : !f
}
func.func @after(%x: !f) -> tensor<4xf64> {
  %r = stablehlo.convert %x : (!f) -> tensor<4xf64>
  return %r : tensor<4xf64>
}

// -----

// What is sent differs.
// finds: infeed_0 = 
func.func @before(%t: !t) -> !t {
  %e, %u = "stablehlo.infeed"(%t) : (!t) -> (!f, !t)
  %a = stablehlo.abs %e : !f
  %r = "stablehlo.outfeed"(%a, %u) : (!f, !t) -> !t
  return %r : !t
}
func.func @after(%t: !t) -> !t {
  %e, %u = "stablehlo.infeed"(%t) : (!t) -> (!f, !t)
  %r = "stablehlo.outfeed"(%e, %u) : (!f, !t) -> !t
  return %r : !t
}

// -----

// Nothing is sent.
// finds: 1 outfeed entry before, and 0 after
func.func @before(%t: !t) -> !t {
  %e, %u = "stablehlo.infeed"(%t) : (!t) -> (!f, !t)
  %r = "stablehlo.outfeed"(%e, %u) : (!f, !t) -> !t
  return %r : !t
}
func.func @after(%t: !t) -> !t {
  %e, %u = "stablehlo.infeed"(%t) : (!t) -> (!f, !t)
  return %u : !t
}

// -----

// An entry that is not used is still taken.
// finds: 1 infeed entry before, and 0 after
func.func @before(%t: !t) -> !t {
  %e, %u = "stablehlo.infeed"(%t) : (!t) -> (!f, !t)
  return %u : !t
}
func.func @after(%t: !t) -> !t {
  return %t : !t
}

// -----

// Only the second program fails.
// finds: only the second one fails
func.func @before(%x: !i) -> !i {
  return %x : !i
}
func.func @after(%x: !i) -> !i {
  %k = stablehlo.constant dense<1> : !i
  %r = stablehlo.maximum %x, %k : !i
  check.expect_eq %r, %x : !i
  return %r : !i
}
