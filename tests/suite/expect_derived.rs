//! The derived allowance, against back ends that are written here and known to be right or wrong.

use stablehlo_oracle::ndarray::{Array1, Array2};
use stablehlo_oracle::{Candidate, Comparison, Inputs, Module, RunOptions, Tensor, Verdict};

use Verdict::{Pass, Unjudged, Wrong};

/// Spread evenly from -1 to 1.
fn numbers(seed: u64, count: usize) -> Vec<f32> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    let states = std::iter::successors(Some(seed), next).skip(2);
    states.take(count).map(|state| (state >> 40) as f32 / (1 << 23) as f32 - 1.0).collect()
}

fn vector<T: stablehlo_oracle::Element>(values: impl IntoIterator<Item = T>) -> Tensor {
    Array1::from_iter(values).into()
}

fn matrix(rows: usize, values: &[f32]) -> Tensor {
    Array2::from_shape_vec((rows, values.len() / rows), values.to_vec()).unwrap().into()
}

fn bf16(x: f32) -> f32 {
    f32::from_bits((x.to_bits() + 0x7FFF + (x.to_bits() >> 16 & 1)) & !0xFFFF)
}

struct Program(Module, Vec<Tensor>);

impl Program {
    fn new<const N: usize>(text: &str, arguments: [Tensor; N]) -> Program {
        Program(Module::parse(text).unwrap(), arguments.into())
    }

    fn ours<T: stablehlo_oracle::Element>(&self) -> Vec<T> {
        let outputs = self.0.run(self.1.clone()).unwrap();
        outputs.results[0].to_array::<T>().unwrap().into_iter().collect()
    }

    fn assess(&self, candidate: Candidate) -> Comparison {
        self.0.assess(Inputs::from(self.1.clone()), &candidate, &RunOptions::default()).unwrap()
    }

    fn verdict(&self, result: Tensor) -> Verdict {
        self.assess(Candidate::new([result])).verdict()
    }
}

fn unary(count: usize, body: &str, values: &[f32]) -> Program {
    let text = format!("func.func @main(%x: T) -> T {{\n{body}\nreturn %r : T\n}}");
    Program::new(
        &text
            .replace(": T", &format!(": tensor<{count}xf32>"))
            .replace("-> T", &format!("-> tensor<{count}xf32>")),
        [vector(values.to_vec())],
    )
}

fn changed(values: &[f32], at: usize, change: impl Fn(f32) -> f32) -> Tensor {
    vector(values.iter().enumerate().map(|(index, &x)| if index == at { change(x) } else { x }))
}

#[test]
fn exact_ops_and_one_rounding_get_no_allowance() {
    for body in ["%r = stablehlo.reverse %x, dims = [0] : T", "%r = stablehlo.multiply %x, %x : T"]
    {
        let program = unary(9, body, &numbers(1, 9));
        assert_eq!(program.verdict(changed(&program.ours(), 4, f32::next_up)), Wrong, "{body}");
    }
    let relu = unary(
        2,
        "%zero = stablehlo.constant dense<0.0> : T\n%r = stablehlo.maximum %x, %zero : T",
        &[-1.0, 1e-40],
    );
    assert_eq!(relu.verdict(vector([-0.0_f32, 1e-40])), Wrong);
    assert_eq!(relu.verdict(vector([0.0_f32, 0.0])), Pass, "a subnormal may be flushed");
}

#[test]
fn an_exact_element_gets_no_allowance_beside_inexact_ones() {
    let text = "func.func @main(%x: tensor<40xf32>) -> tensor<80xf32> {
        %e = stablehlo.tanh %x : tensor<40xf32>
        %r = stablehlo.concatenate %x, %e, dim = 0 : (tensor<40xf32>, tensor<40xf32>) -> tensor<80xf32>
        return %r : tensor<80xf32>
    }";
    let program = Program::new(text, [vector(numbers(2, 40))]);
    let verdicts = [3, 43].map(|at| program.verdict(changed(&program.ours(), at, f32::next_up)));
    assert_eq!(verdicts, [Wrong, Pass]);
}

#[test]
fn a_product_may_be_fused_with_a_sum() {
    let x = numbers(3, 64).iter().map(|x| 1.0 + x / 1024.0).collect::<Vec<_>>();
    let body = "%one = stablehlo.constant dense<1.0> : T\n%p = stablehlo.multiply %x, %x : T\n%r = stablehlo.subtract %p, %one : T";
    assert_eq!(unary(64, body, &x).verdict(vector(x.iter().map(|x| x.mul_add(*x, -1.0)))), Pass);
}

#[test]
fn one_of_two_equal_products_may_be_fused_with_their_difference() {
    let x = numbers(7, 64);
    let body = "%p = stablehlo.multiply %x, %x : T\n%q = stablehlo.multiply %x, %x : T\n%r = stablehlo.subtract %p, %q : T";
    let program = unary(64, body, &x);
    assert_eq!(program.verdict(vector(x.iter().map(|x| x.mul_add(*x, -(x * x))))), Pass);
    assert_ne!(program.verdict(vector(x.iter().map(|x| x * x * 1e-4))), Pass);
}

#[test]
fn narrow_factors_may_be_summed_in_any_order() {
    let algorithm = |precision: &str| {
        format!(
            ", algorithm = <lhs_precision_type = {precision}, rhs_precision_type = {precision},
            accumulation_type = f32, lhs_component_count = 1, rhs_component_count = 1,
            num_primitive_operations = 1, allow_imprecise_accumulation = false>"
        )
    };
    let [x, y] = [5, 6].map(|seed| Vec::from_iter(numbers(seed, 40 * 190).into_iter().map(bf16)));
    let backwards = |a: &[f32], b: &[f32]| a.iter().zip(b).rev().map(|(a, b)| a * b).sum::<f32>();
    let sums = x.chunks(190).flat_map(|a| y.chunks(190).map(move |b| backwards(a, b)));
    let sums = Vec::from_iter(sums);
    let forms = [
        ("bf16", String::new()),
        ("bf16", algorithm("bf16")),
        ("f32", algorithm("bf16")),
        ("f32", algorithm("tf32")),
    ];
    for (element, attribute) in forms {
        let ty = format!("tensor<40x190x{element}>");
        let text = format!(
            "func.func @main(%a: {ty}, %b: {ty}) -> tensor<40x40xf32> {{
            %r = stablehlo.dot_general %a, %b, contracting_dims = [1] x [1]{attribute} : ({ty}, {ty}) -> tensor<40x40xf32>
            return %r : tensor<40x40xf32>
        }}"
        );
        let program = Program::new(&text, [matrix(40, &x), matrix(40, &y)]);
        assert_eq!(program.verdict(matrix(40, &sums)), Pass, "{text}");
        let off = Vec::from_iter(sums.iter().map(|sum| sum + 1e-3));
        assert_eq!(program.verdict(matrix(40, &off)), Wrong, "{text}");
    }
}

#[test]
fn a_mask_hides_nothing_behind_it() {
    let x: Vec<f32> = numbers(4, 200)
        .iter()
        .enumerate()
        .map(|(at, &x)| if at % 10 == 0 { x } else { -1e9 })
        .collect();
    let program = unary(
        200,
        "%c = stablehlo.constant dense<0.3> : T\n%p = stablehlo.multiply %x, %c : T\n%r = stablehlo.add %p, %x : T",
        &x,
    );
    assert_eq!(program.verdict(vector(x.iter().map(|x| x * 1.3))), Pass);
    assert_eq!(program.verdict(changed(&program.ours(), 30, |x| x * 1.001)), Wrong);
}

#[test]
fn a_long_sum_may_go_in_any_order_but_not_lose_a_term() {
    let text = "func.func @main(%x: tensor<30000xf32>) -> tensor<f32> {
        %zero = stablehlo.constant dense<0.0> : tensor<f32>
        %r = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<30000xf32>, tensor<f32>) -> tensor<f32>
        return %r : tensor<f32>
    }";
    let program = Program::new(text, [vector([0.1_f32; 30000])]);
    let in_order: f32 = [0.1_f32; 30000].iter().sum();
    assert!((in_order - 3000.0).abs() > 0.5, "equal terms drift");
    assert_eq!(
        [in_order, 3000.0, 2990.0].map(|sum| program.verdict(sum.into())),
        [Pass, Pass, Wrong]
    );
}

const SIZE: usize = 24;

type Rounding = fn(f32) -> f32;

fn product(types: &str, precision: &str) -> (Program, impl Fn(Rounding, Rounding) -> Vec<f32>) {
    let text = format!(
        "func.func @main(%a: WIDE, %b: WIDE) -> WIDE {{
            %x = stablehlo.convert %a : (WIDE) -> OWN
            %y = stablehlo.convert %b : (WIDE) -> OWN
            %p = stablehlo.dot_general %x, %y, contracting_dims = [1] x [1], precision = [{precision}, {precision}] : (OWN, OWN) -> OWN
            %r = stablehlo.convert %p : (OWN) -> WIDE
            return %r : WIDE
        }}"
    );
    let text =
        text.replace("WIDE", "tensor<24x24xf32>").replace("OWN", &format!("tensor<24x24x{types}>"));
    let [a, b] = [5, 6].map(|seed| numbers(seed, SIZE * SIZE));
    let program = Program::new(&text, [matrix(SIZE, &a), matrix(SIZE, &b)]);
    let multiply = move |operand: Rounding, sum: Rounding| {
        let pairs =
            a.chunks(SIZE).flat_map(|row| b.chunks(SIZE).map(move |column| row.iter().zip(column)));
        pairs
            .map(|terms| {
                terms.rev().fold(0.0, |total, (&a, &b)| sum(total + operand(a) * operand(b)))
            })
            .collect()
    };
    (program, multiply)
}

#[test]
fn rounded_operands_need_their_profile_and_a_precision_that_permits_them() {
    let (program, multiply) = product("f32", "DEFAULT");
    let candidate = || Candidate::new([matrix(SIZE, &multiply(bf16, |sum| sum))]);
    assert_eq!(program.verdict(matrix(SIZE, &multiply(|x| x, |sum| sum))), Pass);
    let unnamed = program.assess(candidate());
    assert_eq!(unnamed.verdict(), Unjudged);
    assert_eq!(unnamed.diagnostics[0].mismatch().unwrap().profile.as_deref(), Some("bf16"));
    let under = |profile: &str| program.assess(candidate().profile(profile.parse().ok())).verdict();
    assert_eq!(["bf16", "tf32", "ieee"].map(under), [Pass, Wrong, Wrong]);
    assert_eq!(product("f32", "HIGHEST").0.assess(candidate()).verdict(), Wrong);
}

#[test]
fn a_small_error_in_every_element_is_wrong() {
    let (program, multiply) = product("bf16", "DEFAULT");
    let unrounded = multiply(|x| x, |sum| sum);
    assert_eq!(program.verdict(matrix(SIZE, &unrounded)), Pass, "more precision than asked");
    let swollen =
        Candidate::new([matrix(SIZE, &Vec::from_iter(unrounded.iter().map(|x| x * 1.012)))]);
    let found = program.assess(swollen.profile("ieee".parse().ok()));
    assert_eq!(found.verdict(), Wrong, "{found}");
}

#[test]
fn chaos_passes_nothing_and_fails_nothing() {
    let step = |count: usize| {
        let steps = (0..count).map(|step| format!("%d{step} = stablehlo.subtract %one, %x{step} : T\n%p{step} = stablehlo.multiply %d{step}, %x{step} : T\n%x{} = stablehlo.multiply %p{step}, %rate : T\n", step + 1));
        let start = "%one = stablehlo.constant dense<1.0> : T\n%rate = stablehlo.constant dense<3.9> : T\n%x0 = stablehlo.abs %x : T\n";
        unary(
            32,
            &format!("{start}{}%r = stablehlo.abs %x{count} : T", String::from_iter(steps)),
            &numbers(7, 32),
        )
    };
    let nonsense = || vector(numbers(8, 32).iter().map(|x| x.abs()));
    assert_eq!([5, 100].map(|count| step(count).verdict(nonsense())), [Wrong, Unjudged]);
}

#[test]
fn a_result_that_cancels_away_passes_no_nonsense() {
    let body = "%big = stablehlo.constant dense<1.0e9> : T\n%up = stablehlo.add %x, %big : T\n%r = stablehlo.subtract %up, %big : T";
    let x = numbers(10, 16);
    assert_eq!(unary(16, body, &x).verdict(vector(x.iter().map(|x| 40.0 * x))), Unjudged);
}

#[test]
fn one_last_bit_is_no_larger_an_error_for_being_repeated() {
    let body = "%c = stablehlo.constant dense<0.3> : T\n%p = stablehlo.multiply %x, %x : T\n%r = stablehlo.add %p, %c : T";
    let program = unary(50, body, &[0.123; 50]);
    assert_eq!(program.verdict(vector(program.ours::<f32>().into_iter().map(f32::next_up))), Pass);
}

#[test]
fn a_lone_quotient_by_the_reciprocal_is_not_called_wrong() {
    let text = "func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
        %r = stablehlo.divide %x, %y : tensor<2xf32>
        return %r : tensor<2xf32>
    }";
    let program = Program::new(text, [vector([1.0_f32, 2.0]), vector([3.0_f32, 7.0])]);
    let off = |change: Rounding| program.verdict(changed(&program.ours(), 1, change));
    assert_eq!([off(f32::next_up), off(|x| x * 1.0001)], [Unjudged, Wrong]);
}

#[test]
fn an_integer_may_take_either_side_of_a_near_tie_and_no_other_value() {
    let text = "func.func @main(%x: tensor<2xf32>) -> tensor<2xi32> {
        %tenth = stablehlo.constant dense<0.1> : tensor<2xf32>
        %q = stablehlo.divide %x, %tenth : tensor<2xf32>
        %r = stablehlo.convert %q : (tensor<2xf32>) -> tensor<2xi32>
        return %r : tensor<2xi32>
    }";
    let program = Program::new(text, [vector([70.0_f32, 70.05])]);
    let verdicts =
        [[700, 700], [699, 700], [710, 700], [700, 701]].map(|bins| program.verdict(vector(bins)));
    assert_eq!(verdicts, [Pass, Pass, Wrong, Wrong]);
}

/// Each token picks the next from its row of a table, whose scores are inexact.
#[test]
fn a_greedy_decode_is_followed_past_each_near_tie() {
    const STEPS: usize = 14;
    let text = "func.func @main(%table: tensor<32x32xf32>) -> tensor<14xi32> {
        %zero = stablehlo.constant dense<0> : tensor<i32>
        %one = stablehlo.constant dense<1> : tensor<i32>
        %steps = stablehlo.constant dense<14> : tensor<i32>
        %least = stablehlo.constant dense<0xFF800000> : tensor<f32>
        %empty = stablehlo.constant dense<0> : tensor<14xi32>
        %r:3 = stablehlo.while(%at = %zero, %token = %zero, %tokens = %empty) : tensor<i32>, tensor<i32>, tensor<14xi32>
        cond {
          %more = stablehlo.compare LT, %at, %steps : (tensor<i32>, tensor<i32>) -> tensor<i1>
          stablehlo.return %more : tensor<i1>
        } do {
          %row = stablehlo.dynamic_slice %table, %token, %zero, sizes = [1, 32] : (tensor<32x32xf32>, tensor<i32>, tensor<i32>) -> tensor<1x32xf32>
          %scores = stablehlo.exponential %row : tensor<1x32xf32>
          %indices = stablehlo.iota dim = 1 : tensor<1x32xi32>
          %best:2 = stablehlo.reduce(%scores init: %least), (%indices init: %zero) across dimensions = [1]
            : (tensor<1x32xf32>, tensor<1x32xi32>, tensor<f32>, tensor<i32>) -> (tensor<1xf32>, tensor<1xi32>)
          reducer(%a: tensor<f32>, %b: tensor<f32>) (%i: tensor<i32>, %j: tensor<i32>) {
            %first = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
            %score = stablehlo.select %first, %a, %b : tensor<i1>, tensor<f32>
            %index = stablehlo.select %first, %i, %j : tensor<i1>, tensor<i32>
            stablehlo.return %score, %index : tensor<f32>, tensor<i32>
          }
          %next = stablehlo.reshape %best#1 : (tensor<1xi32>) -> tensor<i32>
          %longer = stablehlo.dynamic_update_slice %tokens, %best#1, %at : (tensor<14xi32>, tensor<1xi32>, tensor<i32>) -> tensor<14xi32>
          %after = stablehlo.add %at, %one : tensor<i32>
          stablehlo.return %after, %next, %longer : tensor<i32>, tensor<i32>, tensor<14xi32>
        }
        return %r#2 : tensor<14xi32>
    }";
    // The next token leads by a hair, and the one after it comes second.
    let score = |at: usize| match (at % 32 + 32 - at / 32) % 32 {
        1 => 0.5_f32 + 2e-7,
        2 => 0.5,
        _ => 0.4,
    };
    let program = Program::new(text, [matrix(32, &Vec::from_iter((0..32 * 32).map(score)))]);
    let path = |stride: &dyn Fn(usize) -> i32| {
        vector((1..=STEPS).map(|count| (0..count).map(stride).sum::<i32>()))
    };
    assert_eq!(program.verdict(path(&|_| 2)), Pass);
    assert_eq!(program.verdict(path(&|step| if step == 9 { 3 } else { 2 })), Wrong);
}

#[test]
fn a_correlation_gates_and_the_figures_come_back() {
    let x = numbers(9, 100);
    let program = unary(100, "%r = stablehlo.negate %x : T", &x);
    let rough = || Candidate::new([changed(&program.ours(), 7, |x| x + 0.5)]);
    let [loose, strict] =
        [0.99, 0.9999].map(|least| program.assess(rough().least_correlation(least)));
    assert_eq!([loose.verdict(), strict.verdict()], [Pass, Wrong]);
    let figures = &loose.tensors[0];
    assert!(
        (figures.largest_error - 0.5).abs() < 1e-6
            && (0.99..0.9999).contains(&figures.correlation.unwrap())
    );
    let norm = x.iter().map(|&x| f64::from(x * x)).sum::<f64>().sqrt();
    assert!((figures.relative_l2_error - 0.5 / norm).abs() < 1e-6);
}

/// Programs that add up three numbers: by a reduction, a window and a scatter.
fn sums_of_three() -> [String; 3] {
    let body = "({ ^bb0(%a: tensor<f64>, %b: tensor<f64>):
        %s = stablehlo.add %a, %b : tensor<f64>
        stablehlo.return %s : tensor<f64> })";
    let ops = [
        format!(
            r#"%sum = "stablehlo.reduce"(%x, %zero) {body} {{dimensions = array<i64: 0>}}
              : (tensor<3xf64>, tensor<f64>) -> tensor<f64>
            %r = stablehlo.reshape %sum : (tensor<f64>) -> tensor<1xf64>"#
        ),
        format!(
            r#"%r = "stablehlo.reduce_window"(%x, %zero) {body} {{window_dimensions = array<i64: 3>}}
              : (tensor<3xf64>, tensor<f64>) -> tensor<1xf64>"#
        ),
        format!(
            r#"%into = stablehlo.reshape %zero : (tensor<f64>) -> tensor<1xf64>
            %at = stablehlo.constant dense<0> : tensor<3x1xi32>
            %r = "stablehlo.scatter"(%into, %at, %x) {body} {{scatter_dimension_numbers = #stablehlo.scatter<
                inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}}
              : (tensor<1xf64>, tensor<3x1xi32>, tensor<3xf64>) -> tensor<1xf64>"#
        ),
    ];
    ops.map(|op| {
        format!(
            "func.func @main(%x: tensor<3xf64>) -> tensor<1xf64> {{
              %zero = stablehlo.constant dense<0.0> : tensor<f64>
              {op}
              return %r : tensor<1xf64>
            }}"
        )
    })
}

#[test]
fn what_a_round_term_absorbs_before_it_cancels_depends_on_the_order() {
    let terms = [[-8_388_608.0, 0.515, 8_388_608.0], [1.0, -1.0, 1e-19], [1.0, 1e-19, -1.0_f64]];
    for text in sums_of_three() {
        for [a, b, c] in terms {
            let program = Program::new(&text, [vector([a, b, c])]);
            for sum in [a + b + c, c + b + a, a + c + b] {
                assert_ne!(program.verdict(vector([sum])), Wrong, "{a} {b} {c}: {sum}\n{text}");
            }
            let far_off = program.verdict(vector([a + b + c + 1e-3]));
            assert_eq!(far_off, Wrong, "{a} {b} {c}\n{text}");
        }
    }
}

#[test]
fn counts_that_cancel_leave_nothing() {
    for text in sums_of_three() {
        let program = Program::new(&text, [vector([3.0, -1.0, -2.0_f64])]);
        assert_eq!(program.verdict(vector([1e-16_f64])), Wrong, "{text}");
    }
}
