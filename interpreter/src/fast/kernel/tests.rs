//! Each kernel gives the reference engine's bits. Shapes and layouts are covered by the kernels' own tests.

use std::cell::Cell;
use std::sync::Arc;

use dialect::build::{Builder, NewOp, Result};
use ir::{Attribute, OpId, RegionId, Type, ValueId};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};
use scalar::Number;
use scalar::Scalar::{self, *};

use super::Kernel;
use crate::testing::Entries;
use crate::{Engine, Executable, Feeds, Layout, Settings, Tensor};

const FLOATS: [Scalar; 4] = [F32, F64, BF16, F16];
const NUMBERS: [Scalar; 8] = [F32, F64, BF16, F8E4M3FN, I4, I8, I32, U64];

/// A function of one op.
struct Case {
    executable: Executable,
    function: OpId,
    op: OpId,
}

impl Case {
    /// `complete` gives the op its attributes and regions.
    fn new(
        name: &str,
        operands: &[(&[usize], Scalar)],
        complete: impl FnOnce(&mut Builder, NewOp) -> Result<NewOp>,
    ) -> Case {
        let types = Vec::from_iter(operands.iter().map(|&(sizes, it)| Type::tensor(sizes, it)));
        let mut builder = Builder::new();
        let function = builder.function("main", &types, |builder, arguments| {
            let op = complete(builder, NewOp::new(name, arguments.to_vec()))?;
            builder.add(op)
        });
        let (function, module) = (function.unwrap(), builder.finish().unwrap());
        let op = module.children(function).next().unwrap();
        Case { executable: Executable::new(Arc::new(module)), function, op }
    }

    fn kernel(&self) -> Option<Kernel> {
        let (module, id) = (self.executable.module(), self.op);
        let operands = Vec::from_iter(module[id].operand_values().map(|it| module.type_of(it)));
        let results = Vec::from_iter(module[id].results.iter().map(|&it| module.type_of(it)));
        Kernel::select(module, id, module.op(id), &operands, &results)
    }

    fn reference(&self, operands: Vec<Tensor>) -> Vec<Tensor> {
        let feeds = Feeds { infeed: &mut Entries::default(), outfeed: &mut Vec::new() };
        let settings = Settings { engine: Engine::Reference, ..Settings::default() };
        let arguments = operands.into_iter().map(Into::into).collect();
        let results = self.executable.run(self.function, arguments, feeds, &settings, &mut vec![]);
        results.unwrap().iter().map(|result| result.tensor().clone()).collect()
    }

    fn assert_same_bits(&self) {
        let module = self.executable.module();
        let text = dialect::print::op(module, self.op);
        let kernel = self.kernel().unwrap_or_else(|| panic!("no kernel for {text}"));
        let types = module[self.op].operand_values().map(|value| module.type_of(value));
        let layouts = Vec::from_iter(types.map(|ty| Layout::of(ty).unwrap()));
        for has_specials in [false, true] {
            let operands = Vec::from_iter(layouts.iter().map(|it| tensors(it, has_specials)));
            let config = ProptestConfig {
                cases: 4,
                rng_seed: RngSeed::Fixed(7),
                failure_persistence: None,
                ..ProptestConfig::default()
            };
            let is_declined = Cell::new(false);
            let outcome = TestRunner::new(config).run(&operands, |operands| {
                match run(&kernel, &operands) {
                    Some(results) => {
                        prop_assert_eq!(bits(&results), bits(&self.reference(operands)))
                    }
                    None => is_declined.set(true),
                }
                Ok(())
            });
            outcome.unwrap_or_else(|failure| panic!("{text}\n{failure}"));
            assert!(has_specials || !is_declined.get(), "the kernel declines {text}");
        }
    }
}

fn bits(tensors: &[Tensor]) -> Vec<Vec<u8>> {
    tensors.iter().map(|tensor| tensor.bytes().to_vec()).collect()
}

fn run(kernel: &Kernel, operands: &[Tensor]) -> Option<Vec<Tensor>> {
    let mut results: Vec<_> =
        kernel.results().iter().map(|layout| Tensor::zeros(layout.scalar, &layout.shape)).collect();
    if let Some(operand) = kernel.in_place_operand() {
        results[0] = operands[operand].clone();
    }
    kernel.run_on_tensors(operands, results)
}

/// Small integers, which also serve as indices, and floats with ties and perhaps special values.
fn tensors(layout: &Layout, has_specials: bool) -> impl Strategy<Value = Tensor> + use<> {
    let specials =
        &[0.0, -0.0, 1.0, 1.0, f64::NAN, f64::INFINITY][..if has_specials { 6 } else { 4 }];
    let float = || prop_oneof![1 => prop::sample::select(specials), 4 => -2.0..2.0];
    let (scalar, shape) = (layout.scalar, layout.shape.clone());
    let numbers = match scalar.integer_range() {
        Some(_) => (-2..7_i128).prop_map(move |it| Number::Integer(scalar.wrap(it))).boxed(),
        None => (float(), float()).prop_map(|(re, im)| Number::Complex(re, im)).boxed(),
    };
    vec(numbers, layout.count()).prop_map(move |it| Tensor::from_numbers(scalar, &shape, it))
}

fn attribute(text: &str) -> Attribute {
    dialect::text::parse_attribute(text, &mut ir::Module::default()).unwrap()
}

/// Gives the op each entry of a dictionary.
fn with_all(op: NewOp, dictionary: &str) -> NewOp {
    let entries = attribute(dictionary);
    entries.fields().iter().fold(op, |op, named| op.with(&named.name, named.value.clone()))
}

/// Applies the op to its two elements, taken in that order.
fn binary(
    builder: &mut Builder,
    scalar: Scalar,
    (name, order): (&str, [usize; 2]),
) -> Result<RegionId> {
    builder.region(&vec![Type::tensor(&[], scalar); 2], |builder, elements| {
        builder.add(NewOp::new(name, order.map(|at| elements[at])))
    })
}

#[test]
fn dot_general() {
    let numbers = "{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = [1], rhs_batching_dimensions = [2],
                   lhs_contracting_dimensions = [3, 0], rhs_contracting_dimensions = [0, 3]>}";
    let case = |terms: usize, scalar, result: Scalar| {
        let operands = [(&[terms, 3, 7, 4][..], scalar), (&[4, 5, 3, terms], scalar)];
        Case::new("dot_general", &operands, |_, op| Ok(with_all(op, numbers).result_of(result)))
    };
    NUMBERS.into_iter().chain([C64, C128]).for_each(|it| case(2, it, it).assert_same_bits());
    FLOATS.into_iter().for_each(|it| case(2, it, F32).assert_same_bits());
    [I4, U8, I64].into_iter().for_each(|it| case(2, it, I16).assert_same_bits());
    [F32, F8E8M0FNU, C64].into_iter().for_each(|it| case(0, it, it).assert_same_bits());
    for (scalar, result) in
        [(I1, I1), (I1, I8), (I8, F32), (I32, BF16), (F64, C64), (C64, F32), (C32, C32)]
    {
        case(2, scalar, result).assert_same_bits();
    }
    assert!(case(2, F32, I8).kernel().is_none());
}

#[test]
fn ragged_dot() {
    let by_rows = "lhs_ragged_dimensions = [0], rhs_group_dimensions = [1]";
    let by_terms = "lhs_ragged_dimensions = [1]";
    for (ragged, lhs, rhs) in
        [(by_rows, &[9, 4, 2][..], &[4, 3, 5][..]), (by_terms, &[2, 9], &[9, 5])]
    {
        let numbers = format!(
            "{{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1],
            rhs_contracting_dimensions = [0], {ragged}>}}"
        );
        for scalar in [F32, BF16, I8] {
            let case = Case::new(
                "chlo.ragged_dot",
                &[(lhs, scalar), (rhs, scalar), (&[3], I32)],
                |_, op| Ok(with_all(op, &numbers).result_of(scalar)),
            );
            case.assert_same_bits();
        }
    }
}

#[test]
fn rng_bit_generator() {
    for (algorithm, words) in [("THREE_FRY", 2), ("PHILOX", 2), ("PHILOX", 3)] {
        for scalar in [U8, BF16, U32, I64] {
            for shape in [&[][..], &[3, 46], &[4, 3], &[3, 5, 3], &[7]] {
                let case = Case::new("rng_bit_generator", &[(&[words], U64)], |_, op| {
                    let op = op.with(
                        "rng_algorithm",
                        Attribute::case("stablehlo.rng_algorithm", algorithm),
                    );
                    Ok(op.result(Type::tensor(&[words], U64)).result(Type::tensor(shape, scalar)))
                });
                case.assert_same_bits();
            }
        }
    }
}

#[test]
fn convolution() {
    let window = "{dimension_numbers = #stablehlo.conv<[f, 1, b, 0]x[o, 0, i, 1]->[0, f, 1, b]>,
        window_strides = array<i64: 2, 1>, padding = dense<[[2, 1], [-1, 2]]> : tensor<2x2xi64>,
        lhs_dilation = array<i64: 1, 2>, rhs_dilation = array<i64: 2, 1>, window_reversal = array<i1: true, false>}";
    for (features, batches) in [(1, 1), (2, 1), (4, 1), (1, 4)] {
        for scalar in [F32, BF16, I8, C64] {
            let operands =
                [(&[2 * features, 3, 2 * batches, 6][..], scalar), (&[8, 3, 2, 2], scalar)];
            let case = Case::new("convolution", &operands, |_, op| {
                Ok(with_all(op, window)
                    .with("feature_group_count", Attribute::i64(features as i64))
                    .with("batch_group_count", Attribute::i64(batches as i64)))
            });
            case.assert_same_bits();
        }
    }
}

#[test]
fn reduce_window() {
    let pooling = "{window_dimensions = array<i64: 2, 3>, window_strides = array<i64: 2, 1>,
        base_dilations = array<i64: 1, 2>, window_dilations = array<i64: 2, 1>,
        padding = dense<[[1, 1], [-1, 2]]> : tensor<2x2xi64>}";
    let cumulative = "{window_dimensions = array<i64: 1, 4>, padding = dense<[[0, 0], [3, 0]]> : tensor<2x2xi64>}";
    let case = |window, body, scalar| {
        Case::new("reduce_window", &[(&[5, 4], scalar), (&[], scalar)], |builder, op| {
            Ok(with_all(op, window).region(binary(builder, scalar, body)?))
        })
    };
    for window in [pooling, cumulative] {
        for body in [("add", [1, 0]), ("maximum", [0, 1]), ("subtract", [0, 1])] {
            NUMBERS.into_iter().for_each(|scalar| case(window, body, scalar).assert_same_bits());
        }
    }
    case(cumulative, ("subtract", [1, 0]), F32).assert_same_bits();
}

#[test]
fn select_and_scatter() {
    let window = "{window_dimensions = array<i64: 2, 3>, window_strides = array<i64: 1, 2>,
                   padding = dense<[[2, 0], [1, 1]]> : tensor<2x2xi64>}";
    for direction in ["GE", "GT", "LE", "LT"] {
        for scalar in FLOATS {
            let operands = [(&[4, 7][..], scalar), (&[5, 4], scalar), (&[], scalar)];
            let case = Case::new("select_and_scatter", &operands, |builder, op| {
                let select = builder
                    .region(&vec![Type::tensor(&[], scalar); 2], |builder, pair| {
                        builder.add(NewOp::compare(direction, pair[0], pair[1]))
                    })?;
                Ok(with_all(op, window).region(select).region(binary(
                    builder,
                    scalar,
                    ("add", [0, 1]),
                )?))
            });
            case.assert_same_bits();
        }
    }
}

/// A sort of two inputs. The comparator gets two elements of the first, and two of the second.
fn sort(
    scalar: Scalar,
    comparator: impl FnOnce(&mut Builder, &[ValueId]) -> Result<NewOp>,
) -> Case {
    Case::new("sort", &[(&[19, 2][..], scalar); 2], |builder, op| {
        let region = builder.region(&vec![Type::tensor(&[], scalar); 4], |builder, elements| {
            let last = comparator(builder, elements)?;
            builder.add(last)
        })?;
        Ok(op.with("dimension", Attribute::i64(0)).region(region))
    })
}

fn in_total_order(compare: NewOp) -> NewOp {
    compare.with("compare_type", Attribute::case("stablehlo.comparison_type", "TOTALORDER"))
}

#[test]
fn sort_by_keys() {
    let by_one = |scalar, direction, [lhs, rhs]: [usize; 2]| {
        sort(scalar, |_, keys| Ok(NewOp::compare(direction, keys[lhs], keys[rhs])))
    };
    let by_two = |scalar, tied: usize| {
        sort(scalar, |builder, keys| {
            let less = builder.one(NewOp::compare("LT", keys[0], keys[1]))?;
            let equal = builder.one(NewOp::compare("EQ", keys[tied], keys[tied + 1]))?;
            let next = builder.one(NewOp::compare("GT", keys[2], keys[3]))?;
            Ok(NewOp::new("or", [less, builder.one(NewOp::new("and", [equal, next]))?]))
        })
    };
    for scalar in [F32, F16, I1, I4, I32, U64] {
        for (direction, keys) in [("LT", [0, 1]), ("GT", [3, 2]), ("LT", [1, 0])] {
            by_one(scalar, direction, keys).assert_same_bits();
        }
        by_two(scalar, 0).assert_same_bits();
    }
    for scalar in FLOATS {
        sort(scalar, |_, keys| Ok(in_total_order(NewOp::compare("GT", keys[0], keys[1]))))
            .assert_same_bits();
    }
    for case in [by_one(F32, "LE", [0, 1]), by_one(F32, "LT", [0, 3]), by_two(F32, 2)] {
        assert!(case.kernel().is_none());
    }
}

#[test]
fn sort_with_uniform_zeros_and_nans() {
    let case = |nan: u32| {
        sort(F32, |builder, keys| {
            let zero = builder.number(F32, Number::Float(0.0))?;
            let ty = ir::TensorType::new(ir::Shape::default(), F32);
            let nan = builder.constant(&ty, &nan.to_ne_bytes())?;
            let mut uniform = |key| {
                let is_zero = builder.one(NewOp::compare("EQ", key, zero))?;
                let is_nan = builder.one(NewOp::compare("NE", key, key))?;
                let number = builder.one(NewOp::new("select", [is_zero, zero, key]))?;
                builder.one(NewOp::new("select", [is_nan, nan, number]))
            };
            Ok(in_total_order(NewOp::compare("LT", uniform(keys[0])?, uniform(keys[1])?)))
        })
    };
    case(0x7FC0_0000).assert_same_bits();
    assert!(case(0xFFC0_0000).kernel().is_none());
}

#[test]
fn top_k() {
    for scalar in [F32, BF16, I8, U32] {
        let case = Case::new("chlo.top_k", &[(&[3, 17], scalar)], |_, op| {
            Ok(op.with("k", Attribute::i64(5)).result_of(scalar).result_of(I32))
        });
        case.assert_same_bits();
    }
}

#[test]
fn gather() {
    let windows = "{slice_sizes = array<i64: 1, 2, 1, 3>, dimension_numbers = #stablehlo.gather<offset_dims = [1, 3],
        collapsed_slice_dims = [0], operand_batching_dims = [2], start_indices_batching_dims = [2],
        start_index_map = [3, 0], index_vector_dim = 1>}";
    for indices in [I32, U64, I4] {
        for scalar in [F32, I1, C128] {
            let operands = [(&[5, 2, 3, 6][..], scalar), (&[4, 2, 3], indices)];
            Case::new("gather", &operands, |_, op| Ok(with_all(op, windows))).assert_same_bits();
        }
    }
}

#[test]
fn scatter() {
    let numbers = "{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [2, 3],
        inserted_window_dims = [0], input_batching_dims = [2], scatter_indices_batching_dims = [2],
        scatter_dims_to_operand_dims = [3, 0], index_vector_dim = 1>}";
    for body in [None, Some(("add", [0, 1])), Some(("subtract", [0, 1])), Some(("minimum", [1, 0]))]
    {
        for scalar in NUMBERS {
            let operands =
                [(&[5, 2, 3, 6][..], scalar), (&[9, 2, 3], I64), (&[9, 3, 2, 3], scalar)];
            let case = Case::new("scatter", &operands, |builder, op| {
                let region = match body {
                    Some(body) => binary(builder, scalar, body),
                    None => builder
                        .region(&vec![Type::tensor(&[], scalar); 2], |_, pair| Ok(vec![pair[1]])),
                };
                Ok(with_all(op, numbers).region(region?))
            });
            case.assert_same_bits();
        }
    }
}
