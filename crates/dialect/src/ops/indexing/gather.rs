//! `gather` and `dynamic_gather`.

use spec::{Rule, rule};

use super::windows::{List, Numbers, Vocabulary};
use super::{IndexingOp, Windows};
use crate::definition::elements::INTEGER;
use crate::definition::{
    AttributeKind, Definition, Field, Form, Holds, InVhlo, Member, NumericClass, Order, Record,
    Slot, TypeClass, Vhlo,
};
use crate::ops::layout::shape_operand::{known_values, length};
use crate::ops::layout::shared::{
    OPERAND, RESULT, box_fits, expect_result, one_for_each_dimension,
};
use crate::ops::reduction::same_element_or_requantized;
use crate::verify::{RawOp, Report, Verdict};
use ir::{Span, TensorType};

#[derive(Clone, Debug)]
pub struct Gather {
    pub windows: Windows,
    /// One for each dimension of the operand. Outside the window it is 1 or 0; with 0 a start may be past the end.
    pub slice_sizes: Vec<usize>,
}

const INDICES: Slot = Slot::one("start_indices", TypeClass::tensor(INTEGER));
const GATHER_NUMBERS: Record = Record {
    name: "stablehlo.gather",
    order: Order::Free,
    code: Some(7),
    vhlo: InVhlo::Spread,
    members: &[
        Member::new("offset_dims", Holds::Integers),
        Member::new("collapsed_slice_dims", Holds::Integers),
        Member::new("operand_batching_dims", Holds::Integers).since(2),
        Member::new("start_indices_batching_dims", Holds::Integers).since(2),
        Member::new("start_index_map", Holds::Integers),
        Member::new("index_vector_dim", Holds::Integer),
    ],
};

const NUMBERS: Field = Field::required("dimension_numbers", AttributeKind::Record(&GATHER_NUMBERS));
const SIZES: Field = Field::required("slice_sizes", AttributeKind::I64_ARRAY);
const SORTED: Field = Field::optional("indices_are_sorted", AttributeKind::Bool);

pub(super) const GATHER: Definition = Definition::new(
    "stablehlo.gather",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Exact,
    verify_gather,
)
.operands(&[OPERAND, INDICES])
.results(&[RESULT])
.attributes(&[NUMBERS.rule(rule::gather::I3), SIZES, SORTED]);

pub(super) const DYNAMIC_GATHER: Definition = Definition::new(
    "stablehlo.dynamic_gather",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Exact,
    verify_dynamic_gather,
)
.operands(&[
    OPERAND,
    INDICES,
    Slot::one(SIZES.name, TypeClass::tensor(INTEGER).rank(1).static_shape()),
])
.results(&[RESULT])
.attributes(&[NUMBERS.rule(rule::dynamic_gather::I4), SORTED])
.reads_operand_values();

struct Rules {
    numbers: Vocabulary,
    thin_collapsed: &'static Rule,
    thin_batching: &'static Rule,
    size_count: &'static Rule,
    size_range: &'static Rule,
    result_shape: &'static Rule,
}

const OFFSET: &str = "offset_dims";
const COLLAPSED: &str = "collapsed_slice_dims";
const OPERAND_BATCHING: &str = "operand_batching_dims";
const INDEX_BATCHING: &str = "start_indices_batching_dims";
const INDEX_MAP: &str = "start_index_map";

static GATHER_RULES: Rules = Rules {
    numbers: Vocabulary {
        window: List { name: OFFSET, in_range: rule::gather::C5, distinct: rule::gather::C4 },
        collapsed: List { name: COLLAPSED, in_range: rule::gather::C8, distinct: rule::gather::C6 },
        operand_batching: List {
            name: OPERAND_BATCHING,
            in_range: rule::gather::C11,
            distinct: rule::gather::C6,
        },
        index_batching: List {
            name: INDEX_BATCHING,
            in_range: rule::gather::C14,
            distinct: rule::gather::C13,
        },
        index_map: List {
            name: INDEX_MAP,
            in_range: rule::gather::C19,
            distinct: rule::gather::C18,
        },
        rank: rule::gather::C1,
        index_vector_dim: rule::gather::C2,
        index_vector_length: rule::gather::C3,
        collapsed_ascends: rule::gather::C7,
        batching_ascends: rule::gather::C10,
        batching_avoids_vector: rule::gather::C15,
        batching_pairs: rule::gather::C16,
        batching_sizes: rule::gather::C17,
    },
    thin_collapsed: rule::gather::C9,
    thin_batching: rule::gather::C12,
    size_count: rule::gather::C20,
    size_range: rule::gather::C21,
    result_shape: rule::gather::C22,
};

const BATCHING: &Rule = rule::dynamic_gather::batching;

static DYNAMIC_GATHER_RULES: Rules = Rules {
    numbers: Vocabulary {
        window: List {
            name: OFFSET,
            in_range: rule::dynamic_gather::C5,
            distinct: rule::dynamic_gather::C4,
        },
        collapsed: List {
            name: COLLAPSED,
            in_range: rule::dynamic_gather::C7,
            distinct: rule::dynamic_gather::C6,
        },
        operand_batching: List {
            name: OPERAND_BATCHING,
            in_range: BATCHING,
            distinct: rule::dynamic_gather::C6,
        },
        index_batching: List { name: INDEX_BATCHING, in_range: BATCHING, distinct: BATCHING },
        index_map: List {
            name: INDEX_MAP,
            in_range: rule::dynamic_gather::C10,
            distinct: rule::dynamic_gather::C9,
        },
        rank: rule::dynamic_gather::C1,
        index_vector_dim: rule::dynamic_gather::C2,
        index_vector_length: rule::dynamic_gather::C3,
        collapsed_ascends: rule::dynamic_gather::C6,
        batching_ascends: BATCHING,
        batching_avoids_vector: BATCHING,
        batching_pairs: BATCHING,
        batching_sizes: BATCHING,
    },
    thin_collapsed: rule::dynamic_gather::C8,
    thin_batching: BATCHING,
    size_count: rule::dynamic_gather::C11,
    size_range: rule::dynamic_gather::C12,
    result_shape: rule::dynamic_gather::C13,
};

struct SliceSizes<'a> {
    count: usize,
    values: Option<&'a [i64]>,
    span: Span,
}

fn verify_gather(op: &RawOp, report: &mut Report) -> Verdict {
    report.same_element_type(rule::gather::C23, op.tensor_operand(0), op.tensor_result(0));
    let list = op.integers(SIZES.name);
    let sizes = SliceSizes { count: list.values.len(), values: Some(list.values), span: list.span };
    verify(op, report, &GATHER_RULES, &sizes)
}

fn verify_dynamic_gather(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    same_element_or_requantized(report, rule::dynamic_gather::C14, operand, result);
    let values = known_values(op, 2);
    let sizes =
        SliceSizes { count: length(op, 2), values: values.as_deref(), span: op.operands()[2].span };
    verify(op, report, &DYNAMIC_GATHER_RULES, &sizes)
}

fn verify(op: &RawOp, report: &mut Report, rules: &'static Rules, sizes: &SliceSizes) -> Verdict {
    let (operand, indices) = (op.tensor_operand(0), op.tensor_operand(1));
    let numbers =
        Numbers { names: &rules.numbers, record: op.attribute(NUMBERS.name), operand, indices };
    let windows = numbers.verify(report, op.attribute(SORTED.name).is_set());
    one_for_each_dimension(
        report,
        rules.size_count,
        (SIZES.name, sizes.count, sizes.span),
        operand,
    )?;
    let values = sizes.values.unwrap_or(&[]);
    box_fits(report, rules.size_range, values.iter().copied().map(Some), sizes.span, operand)?;
    let windows = windows?;

    for (list, rule) in [
        (rules.numbers.collapsed, rules.thin_collapsed),
        (rules.numbers.operand_batching, rules.thin_batching),
    ] {
        let axes = numbers.list(list);
        let sized = |&axis: &i64| Some((axis, *values.get(axis as usize)?));
        if let Some((axis, size)) = axes.values.iter().filter_map(sized).find(|&(_, size)| size > 1)
        {
            let message =
                format!("expected a slice size of at most 1 in dimension {axis}, found {size}");
            let origin = format!("the result leaves out the dimensions in `{}`", list.name);
            report.error(rule, sizes.span, message).label(axes.span, origin).emit();
        }
    }

    let window_size = |position: usize| values.get(windows.operand_dimensions[position]).copied();
    let shape = windows.stacked(indices.rank(), window_size, |axis| indices.shape[axis]);
    let bounds = windows.stacked(indices.rank(), |_| None, |axis| indices.bound(axis));
    let expected = TensorType::new(shape, operand.element.clone()).with_bounds(&bounds);
    let origin = (sizes.span, || {
        format!(
            "dimensions {:?} of the result have entries {:?} of these sizes, and the rest come from the indices",
            windows.stack_dimensions, windows.operand_dimensions
        )
    });
    expect_result(op, report, rules.result_shape, &expected, origin);
    report.finish(sizes.values.map_or(IndexingOp::Deferred, |values| {
        let slice_sizes = values.iter().map(|&size| size as usize).collect();
        IndexingOp::Gather(Box::new(Gather { windows, slice_sizes }))
    }))
}
