func.func @valid(%a0: tensor<2xf32>) {
  %r = "interpreter.probe"(%a0) {probe_id = "p"} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func @probe_result(%a0: tensor<2xf32>) {
  // expected-error @+1 {{interpreter.operands}}
  %r = "interpreter.probe"(%a0) {probe_id = "p"} : (tensor<2xf32>) -> tensor<2xf64>
  return
}

// -----

func.func @probe_id(%a0: tensor<2xf32>) {
  // expected-error @+1 {{interpreter.attributes}}
  %r = "interpreter.probe"(%a0) {probe_id = 1 : i64} : (tensor<2xf32>) -> tensor<2xf32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @grid(%a0: tensor<f32>) {
  %r = "interpreter.run_parallel"(%a0) {programs = [[@one]]} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @flat(%a0: tensor<f32>) {
  // expected-error @+1 {{interpreter.attributes}}
  %r = "interpreter.run_parallel"(%a0) {programs = [@one]} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @no_programs(%a0: tensor<f32>) {
  // expected-error @+1 {{interpreter.programs}}
  %r = "interpreter.run_parallel"(%a0) {programs = []} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @ragged(%a0: tensor<f32>) {
  // expected-error @+1 {{interpreter.programs}}
  %r = "interpreter.run_parallel"(%a0) {programs = [[@one], [@one, @one]]} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @unknown(%a0: tensor<f32>) {
  // expected-error @+1 {{interpreter.programs}}
  %r = "interpreter.run_parallel"(%a0) {programs = [[@two]]} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @operand_count() {
  // expected-error @+1 {{interpreter.signature}}
  %r = "interpreter.run_parallel"() {programs = [[@one]]} : () -> tensor<f32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @result_type(%a0: tensor<f32>) {
  // expected-warning @+1 {{interpreter.signature}}
  %r = "interpreter.run_parallel"(%a0) {programs = [[@one]]} : (tensor<f32>) -> tensor<i32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @empty_infeed(%a0: tensor<f32>) {
  // expected-error @+1 {{interpreter.infeed}}
  %r = "interpreter.run_parallel"(%a0) {programs = [[@one]], infeed = []} : (tensor<f32>) -> tensor<f32>
  return
}

// -----

func.func private @one(tensor<f32>) -> tensor<f32>

func.func @infeed_with_argument(%a0: tensor<f32>) {
  // expected-warning @+1 {{interpreter.infeed}}
  %r = "interpreter.run_parallel"(%a0) {programs = [[@one]], infeed = [@one]} : (tensor<f32>) -> tensor<f32>
  return
}
