func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @valid(%a0: tensor<2xf32>) {
  %r = "stablehlo.composite"(%a0) {
    name = "a_1.b$.c",
    decomposition = @same,
    version = 3 : i32
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @buffer(%a0: memref<2xf32>) {
  // expected-error @+1 {{composite.I1}}
  %r = "stablehlo.composite"(%a0) {name = "lib.same", decomposition = @same} : (memref<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @name_is_a_symbol(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.I2}}
  %r = "stablehlo.composite"(%a0) {name = @same, decomposition = @same} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @attributes(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.I3}}
  %r = "stablehlo.composite"(%a0) {
    name = "lib.same",
    decomposition = @same,
    composite_attributes = []
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @decomposition_is_a_string(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.I4}}
  %r = "stablehlo.composite"(%a0) {name = "lib.same", decomposition = "same"} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @version(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.I5}}
  %r = "stablehlo.composite"(%a0) {
    name = "lib.same",
    decomposition = @same,
    version = 1 : i64
  } : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @no_namespace(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.C1}}
  %r = "stablehlo.composite"(%a0) {name = "same", decomposition = @same} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @empty_part(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.C1}}
  %r = "stablehlo.composite"(%a0) {name = "lib..same", decomposition = @same} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @digit_first(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.C1}}
  %r = "stablehlo.composite"(%a0) {name = "1lib.same", decomposition = @same} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @missing(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.C2}}
  %r = "stablehlo.composite"(%a0) {name = "lib.same", decomposition = @other} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @operand(%a0: tensor<?xf32>) {
  // expected-error @+1 {{composite.C3}}
  %r = "stablehlo.composite"(%a0) {name = "lib.same", decomposition = @same} : (tensor<?xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @same(tensor<2xf32>) -> tensor<2xf32>

func.func @result(%a0: tensor<2xf32>) {
  // expected-error @+1 {{composite.C4}}
  "stablehlo.composite"(%a0) {name = "lib.same", decomposition = @same} : (tensor<2xf32>) -> ()
  return
}
