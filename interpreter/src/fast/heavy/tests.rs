//! Each kernel gives the reference engine's bits. Shapes and layouts are covered by the kernels' own tests.

use std::sync::Arc;

use dialect::text;
use dialect::verify::{Options, verify};
use ir::Module;
use kernels::view::row_major;
use scalar::Number;

use super::*;
use crate::Random;
use crate::testing::Entries;
use crate::{Engine, Executable, Feeds, Settings, Tensor};

const FLOATS: &[&str] = &["f32", "f64", "bf16", "f16"];
const NUMBERS: &[&str] = &["f32", "f64", "bf16", "f8E4M3FN", "i4", "i8", "i32", "ui64"];
const SEEDS: u64 = 6;

/// An op in generic form, with `T` for the element type. Types are written as `2x3xT`.
struct Case<'a> {
    name: &'a str,
    operands: &'a [&'a str],
    results: &'a [&'a str],
    /// Regions and attributes.
    rest: &'a str,
}

impl Case<'_> {
    fn load(&self, element: &str) -> (Executable, OpId, OpId) {
        let list = |items: Vec<String>| items.join(", ");
        let types = |types: &[&str]| list(types.iter().map(|ty| format!("tensor<{ty}>")).collect());
        let names = |prefix: &str, count: usize| {
            list((0..count).map(|at| format!("%{prefix}{at}")).collect())
        };
        let parameters = list(
            (0..).zip(self.operands).map(|(at, ty)| format!("%p{at}: tensor<{ty}>")).collect(),
        );
        let (inputs, outputs) = (names("p", self.operands.len()), names("r", self.results.len()));
        let (name, rest, operands, results) =
            (self.name, self.rest, types(self.operands), types(self.results));
        let source = format!(
            "func.func @main({parameters}) -> ({results}) {{
               {outputs} = \"{name}\"({inputs}) {rest} : ({operands}) -> ({results})
               return {outputs} : {results}
             }}"
        )
        .replace("xT>", &format!("x{element}>"))
        .replace("<T>", &format!("<{element}>"));
        let (mut module, mut diagnostics) = (Module::default(), Vec::new());
        let root = text::read(&source, 0..source.len(), &mut module, &mut diagnostics);
        let verified =
            root.and_then(|root| verify(module, root, Options::default(), &mut diagnostics).ok());
        let module = verified.unwrap_or_else(|| panic!("{source}\n{diagnostics:?}"));
        let function = module.children(module.root()).next().unwrap();
        let op = module.children(function).next().unwrap();
        (Executable::new(Arc::new(module)), function, op)
    }

    fn has_kernel(&self, element: &str) -> bool {
        let (executable, _, op) = self.load(element);
        select(executable.module(), op).is_some()
    }

    fn assert_same_bits(&self, elements: &[&str]) {
        for element in elements {
            let (executable, function, op) = self.load(element);
            let module = executable.module();
            let kernel = select(module, op)
                .unwrap_or_else(|| panic!("no kernel for {element}: {}", self.rest));
            let compare = |seed: u64| {
                let mut random = Random::new(seed);
                let layouts = module[op]
                    .operand_values()
                    .map(|value| Layout::of(module.type_of(value)).unwrap());
                let operands: Vec<_> =
                    layouts.map(|layout| sample(&mut random, &layout, seed % 2 == 1)).collect();
                let actual = run(&kernel, &operands)?;
                let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
                let settings = Settings { engine: Engine::Reference, ..Settings::default() };
                let arguments = operands.into_iter().map(Into::into).collect();
                let expected =
                    executable.run(function, arguments, feeds, &settings, &mut Vec::new()).unwrap();
                for (actual, expected) in actual.iter().zip(&expected) {
                    assert_eq!(
                        actual.bytes(),
                        expected.tensor().bytes(),
                        "{element}, seed {seed}: {}",
                        self.rest
                    );
                }
                Some(())
            };
            assert!(
                (0..SEEDS).filter_map(compare).count() >= SEEDS as usize / 2,
                "the kernel declines {element}"
            );
        }
    }
}

fn select(module: &VerifiedModule, id: OpId) -> Option<Kernel> {
    let operands: Vec<_> = module[id].operand_values().map(|value| module.type_of(value)).collect();
    let results: Vec<_> = module[id].results.iter().map(|&value| module.type_of(value)).collect();
    Kernel::select(module, id, module.op(id), &operands, &results)
}

fn run(kernel: &Kernel, operands: &[Tensor]) -> Option<Vec<Tensor>> {
    let mut results: Vec<_> =
        kernel.results().iter().map(|layout| Tensor::zeros(layout.scalar, &layout.shape)).collect();
    if let Some(operand) = kernel.in_place_operand() {
        results[0] = operands[operand].clone();
    }
    let strides: Vec<_> = operands.iter().map(|operand| row_major(operand.shape())).collect();
    let views: Vec<_> = (operands.iter().zip(&strides))
        .map(|(operand, strides)| View {
            bytes: operand.bytes(),
            offset: 0,
            shape: operand.shape(),
            strides,
        })
        .collect();
    let mut targets: Vec<_> = results.iter_mut().map(Tensor::bytes_mut).collect();
    kernel.run(&views, &mut targets, None).then_some(results)
}

/// Small integers, which also serve as indices, and floats with ties and perhaps special values.
fn sample(random: &mut Random, layout: &Layout, has_specials: bool) -> Tensor {
    let specials = [0.0, -0.0, 1.0, 1.0, f64::NAN, f64::INFINITY];
    let float = |random: &mut Random| {
        let choices = &specials[..if has_specials { 6 } else { 4 }];
        choices
            .get(random.word() as usize % 24)
            .copied()
            .unwrap_or_else(|| 4.0 * random.float() - 2.0)
    };
    let number = |_| match layout.scalar {
        scalar if scalar.is_complex() => Number::Complex(float(random), float(random)),
        scalar if scalar.is_float() => Number::Float(float(random)),
        scalar => Number::Integer(scalar.wrap(i128::from(random.word() % 9) - 2)),
    };
    Tensor::from_numbers(
        layout.scalar,
        &layout.shape,
        (0..layout.count()).map(number).collect::<Vec<_>>(),
    )
}

/// A region on `%a` and `%b` that returns `%r`.
fn region(statements: &str, result: &str) -> String {
    format!(
        "{{ ^bb0(%a: tensor<T>, %b: tensor<T>): {statements} \n stablehlo.return %r : tensor<{result}> }}"
    )
}

fn binary(op: &str, operands: &str) -> String {
    region(&format!("%r = stablehlo.{op} {operands} : tensor<T>"), "T")
}

fn compare(name: &str, comparison: &str) -> String {
    format!("%{name} = stablehlo.compare {comparison} : (tensor<T>, tensor<T>) -> tensor<i1>\n")
}

#[test]
fn dot_general() {
    let rest = "{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [1], rhs_batching_dimensions = [2],
                lhs_contracting_dimensions = [3, 0], rhs_contracting_dimensions = [0, 3]>}";
    let case = Case {
        name: "stablehlo.dot_general",
        operands: &["2x3x7x4xT", "4x5x3x2xT"],
        results: &["3x7x5xT"],
        rest,
    };
    case.assert_same_bits(NUMBERS);
    case.assert_same_bits(&["complex<f32>", "complex<f64>"]);
    Case { results: &["3x7x5xf32"], ..case }.assert_same_bits(FLOATS);
    Case { results: &["3x7x5xi16"], ..case }.assert_same_bits(&["i4", "ui8", "i64"]);
    Case { operands: &["0x3x7x4xT", "4x5x3x0xT"], ..case }.assert_same_bits(&[
        "f32",
        "f8E8M0FNU",
        "complex<f32>",
    ]);
    assert!(!case.has_kernel("i1"));
}

#[test]
fn convolution() {
    let window = "dimension_numbers = #stablehlo.conv<[f, 1, b, 0]x[o, 0, i, 1]->[0, f, 1, b]>,
        window_strides = array<i64: 2, 1>, padding = dense<[[2, 1], [-1, 2]]> : tensor<2x2xi64>,
        lhs_dilation = array<i64: 1, 2>, rhs_dilation = array<i64: 2, 1>, window_reversal = array<i1: true, false>";
    for (features, batches, input) in
        [(1, 1, "2x3x2x6xT"), (2, 1, "4x3x2x6xT"), (4, 1, "8x3x2x6xT"), (1, 4, "2x3x8x6xT")]
    {
        let rest = &format!(
            "{{{window}, feature_group_count = {features}, batch_group_count = {batches}}}"
        );
        Case {
            name: "stablehlo.convolution",
            operands: &[input, "8x3x2x2xT"],
            results: &["3x8x5x2xT"],
            rest,
        }
        .assert_same_bits(&["f32", "bf16", "i8"]);
    }
}

#[test]
fn reduce_window() {
    let pooling = "window_dimensions = array<i64: 2, 3>, window_strides = array<i64: 2, 1>,
        base_dilations = array<i64: 1, 2>, window_dilations = array<i64: 2, 1>,
        padding = dense<[[1, 1], [-1, 2]]> : tensor<2x2xi64>";
    let cumulative =
        "window_dimensions = array<i64: 1, 4>, padding = dense<[[0, 0], [3, 0]]> : tensor<2x2xi64>";
    let name = "stablehlo.reduce_window";
    for (attributes, result) in [(pooling, "3x6xT"), (cumulative, "5x4xT")] {
        for body in
            [binary("add", "%b, %a"), binary("maximum", "%a, %b"), binary("subtract", "%a, %b")]
        {
            let rest = &format!("({body}) {{{attributes}}}");
            Case { name, operands: &["5x4xT", "T"], results: &[result], rest }
                .assert_same_bits(NUMBERS);
        }
    }
    let rest = &format!("({}) {{{cumulative}}}", binary("subtract", "%b, %a"));
    Case { name, operands: &["5x4xT", "T"], results: &["5x4xT"], rest }.assert_same_bits(&["f32"]);
}

#[test]
fn select_and_scatter() {
    for direction in ["GE", "GT", "LE", "LT"] {
        let rest = &format!(
            "({}, {}) {{window_dimensions = array<i64: 2, 3>, window_strides = array<i64: 1, 2>,
                        padding = dense<[[2, 0], [1, 1]]> : tensor<2x2xi64>}}",
            region(&compare("r", &format!("{direction}, %a, %b")), "i1"),
            binary("add", "%a, %b"),
        );
        Case {
            name: "stablehlo.select_and_scatter",
            operands: &["4x7xT", "5x4xT", "T"],
            results: &["4x7xT"],
            rest,
        }
        .assert_same_bits(FLOATS);
    }
}

/// A sort of two inputs whose comparator takes `%a`, `%b`, `%c` and `%d` and returns `%r`.
fn with_sort<R>(statements: &str, body: impl FnOnce(Case) -> R) -> R {
    let rest = &format!(
        "({{ ^bb0(%a: tensor<T>, %b: tensor<T>, %c: tensor<T>, %d: tensor<T>): {statements}
             stablehlo.return %r : tensor<i1> }}) {{dimension = 0}}"
    );
    body(Case { name: "stablehlo.sort", operands: &["19x2xT"; 2], results: &["19x2xT"; 2], rest })
}

#[test]
fn sort_by_keys() {
    let by_two = |equal: &str| {
        compare("less", "LT, %a, %b")
            + &compare("equal", equal)
            + &compare("next", "GT, %c, %d")
            + "%tie = stablehlo.and %equal, %next : tensor<i1> \n %r = stablehlo.or %less, %tie : tensor<i1>"
    };
    for statements in [
        compare("r", "LT, %a, %b"),
        compare("r", "GT, %d, %c"),
        compare("r", "LT, %b, %a"),
        by_two("EQ, %a, %b"),
    ] {
        with_sort(&statements, |case| {
            case.assert_same_bits(&["f32", "f16", "i1", "i4", "i32", "ui64"])
        });
    }
    with_sort(&compare("r", "GT, %a, %b, TOTALORDER"), |case| case.assert_same_bits(FLOATS));
    for statements in [compare("r", "LE, %a, %b"), compare("r", "LT, %a, %d"), by_two("EQ, %c, %d")]
    {
        assert!(!with_sort(&statements, |case| case.has_kernel("f32")), "{statements}");
    }
}

#[test]
fn sort_with_uniform_zeros_and_nans() {
    let comparator = |nan: &str| {
        let side = |x: &str| {
            compare(&format!("zero_{x}"), &format!("EQ, %{x}, %zero, FLOAT"))
                + &compare(&format!("nan_{x}"), &format!("NE, %{x}, %{x}, FLOAT"))
                + &format!(
                    "%number_{x} = stablehlo.select %zero_{x}, %zero, %{x} : tensor<i1>, tensor<T>
                     %key_{x} = stablehlo.select %nan_{x}, %nan, %number_{x} : tensor<i1>, tensor<T>\n"
                )
        };
        format!(
            "%zero = stablehlo.constant dense<0.0> : tensor<T> \n %nan = stablehlo.constant dense<{nan}> : tensor<T>\n"
        ) + &side("a")
            + &side("b")
            + &compare("r", "LT, %key_a, %key_b, TOTALORDER")
    };
    with_sort(&comparator("0x7FC00000"), |case| case.assert_same_bits(&["f32"]));
    assert!(!with_sort(&comparator("0xFFC00000"), |case| case.has_kernel("f32")));
}

#[test]
fn top_k() {
    Case {
        name: "chlo.top_k",
        operands: &["3x17xT"],
        results: &["3x5xT", "3x5xi32"],
        rest: "{k = 5}",
    }
    .assert_same_bits(&["f32", "bf16", "i8", "ui32"]);
}

#[test]
fn gather() {
    let rest = "{slice_sizes = array<i64: 1, 2, 1, 3>, dimension_numbers = #stablehlo.gather<offset_dims = [1, 3],
        collapsed_slice_dims = [0], operand_batching_dims = [2], start_indices_batching_dims = [2],
        start_index_map = [3, 0], index_vector_dim = 1>}";
    for indices in ["4x2x3xi32", "4x2x3xui64", "4x2x3xi4"] {
        Case {
            name: "stablehlo.gather",
            operands: &["5x2x3x6xT", indices],
            results: &["4x2x3x3xT"],
            rest,
        }
        .assert_same_bits(&["f32", "i1", "complex<f64>"]);
    }
}

#[test]
fn scatter() {
    let numbers = "{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [2, 3],
        inserted_window_dims = [0], input_batching_dims = [2], scatter_indices_batching_dims = [2],
        scatter_dims_to_operand_dims = [3, 0], index_vector_dim = 1>}";
    let replace =
        "{ ^bb0(%a: tensor<T>, %b: tensor<T>): stablehlo.return %b : tensor<T> }".to_owned();
    for body in [
        replace,
        binary("add", "%a, %b"),
        binary("subtract", "%a, %b"),
        binary("minimum", "%b, %a"),
    ] {
        let (operands, rest) =
            (&["5x2x3x6xT", "9x2x3xi64", "9x3x2x3xT"], &format!("({body}) {numbers}"));
        Case { name: "stablehlo.scatter", operands, results: &["5x2x3x6xT"], rest }
            .assert_same_bits(NUMBERS);
    }
}
