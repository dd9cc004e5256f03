//! `slice` and `real_dynamic_slice`.

use spec::{Rule, rule};

use super::LayoutOp;
use super::shape_operand::{VECTOR, length, same_vector_types};
use super::shared::{
    OPERAND, RESULT, capacity, expect_result, one_for_each_dimension, per_dimension,
};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, Syntax, Types, Vhlo,
};
use crate::verify::{Integers, RawOp, Report, Reported, TensorValue, Verdict};
use ir::diagnostic::Kind;
use ir::{Shape, TensorType};

/// The limits follow from the result's shape.
#[derive(Clone, Debug)]
pub struct Slice {
    pub starts: Box<[usize]>,
    /// 1 wherever the result has at most one position, so that no stride reaches outside the operand.
    pub strides: Box<[usize]>,
}

const STARTS: Field = Field::required("start_indices", AttributeKind::I64_ARRAY);
const LIMITS: Field = Field::required("limit_indices", AttributeKind::I64_ARRAY);
const STRIDES: Field = Field::required("strides", AttributeKind::I64_ARRAY);

pub(super) const SLICE: Definition = Definition::new(
    "stablehlo.slice",
    Form::Own(Syntax::slice_form, " %x [start:limit:stride, ...] : (type) -> type"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_slice,
)
.operands(&[OPERAND])
.results(&[RESULT])
.attributes(&[STARTS, LIMITS, STRIDES]);

pub(super) const REAL_DYNAMIC_SLICE: Definition = Definition::new(
    "stablehlo.real_dynamic_slice",
    Form::Plain(Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_real_dynamic_slice,
)
.operands(&[
    OPERAND,
    Slot::one(STARTS.name, VECTOR),
    Slot::one(LIMITS.name, VECTOR),
    Slot::one(STRIDES.name, VECTOR),
])
.results(&[RESULT])
.reads_operand_values();

fn verify_slice(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    report.same_element_type(rule::slice::C1, operand, result);
    let lists = per_dimension(op, report, rule::slice::C2, [STARTS, LIMITS, STRIDES], operand)?;
    cut(op, report, (rule::slice::C3, rule::slice::C4, rule::slice::C5), lists)
}

fn verify_real_dynamic_slice(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let span = |index: usize| op.operands()[index].span;
    report.same_element_type(rule::real_dynamic_slice::element_type, operand, result);
    same_vector_types(op, report, rule::real_dynamic_slice::index_types, 1)?;
    if !op.tensor_operand(1).shape.is_static() {
        let message = format!("expected {} entries, found a dynamic number", operand.rank());
        return Err(report.error(rule::real_dynamic_slice::index_count, span(1), message).emit());
    }
    let starts = (STARTS.name, length(op, 1), span(1));
    one_for_each_dimension(report, rule::real_dynamic_slice::index_count, starts, operand)?;
    if result.rank() != operand.rank() {
        let message = format!("expected rank {}, found {}", operand.rank(), result.rank());
        return Err(report
            .draft(Kind::Unrunnable, rule::real_dynamic_slice::result_shape, result.span, message)
            .label(operand.span, format!("this has rank {}", operand.rank()))
            .emit());
    }

    let values = |index| op.at_run_time().then(|| op.operand_values(index)).flatten();
    let [Some(mut starts), Some(mut limits), Some(strides)] = [1, 2, 3].map(values) else {
        return report.finish(LayoutOp::Deferred);
    };
    if strides.iter().all(|&stride| stride == 1) {
        move_inside(&mut starts, &mut limits, &operand.shape);
    }
    let lists = [(&starts, 1), (&limits, 2), (&strides, 3)]
        .map(|(values, index)| Integers { values, span: span(index) });
    cut(
        op,
        report,
        (
            rule::real_dynamic_slice::range,
            rule::real_dynamic_slice::strides,
            rule::real_dynamic_slice::result_shape,
        ),
        lists,
    )
}

/// Shifts each range that can fit, as `dynamic_slice` does.
fn move_inside(starts: &mut [i64], limits: &mut [i64], shape: &Shape) {
    for ((start, limit), room) in starts.iter_mut().zip(limits).zip(shape.iter()) {
        if let Some((size, room)) = limit.checked_sub(*start).zip(*room)
            && (0..=room).contains(&size)
        {
            *start = (*start).clamp(0, room - size);
            *limit = *start + size;
        }
    }
}

fn cut(
    op: &RawOp,
    report: &mut Report,
    (range, stride, result_shape): (&'static Rule, &'static Rule, &'static Rule),
    [starts, limits, strides]: [Integers; 3],
) -> Verdict {
    let operand = op.tensor_operand(0);
    let in_range = ranges_fit(report, range, operand, starts, limits);
    if let Some(axis) = strides.values.iter().position(|&stride| stride < 1) {
        let found = strides.values[axis];
        let message = format!("expected a stride of at least 1 in dimension {axis}, found {found}");
        return Err(report.error(stride, strides.span, message).emit());
    }
    in_range?;

    let count = |axis: usize| {
        ((limits.values[axis] - starts.values[axis]) as u64).div_ceil(strides.values[axis] as u64)
    };
    let shape = (0..operand.rank()).map(|axis| Some(count(axis) as i64)).collect();
    let origin = (limits.span, || {
        let range = |axis: usize| {
            format!("{}:{}:{}", starts.values[axis], limits.values[axis], strides.values[axis])
        };
        format!("this takes [{}]", (0..operand.rank()).map(range).collect::<Vec<_>>().join(", "))
    });
    let expected = TensorType::new(shape, operand.element.clone());
    expect_result(op, report, result_shape, &expected, origin);

    let stride = |axis| if count(axis) > 1 { strides.values[axis] as usize } else { 1 };
    report.finish(LayoutOp::Slice(Slice {
        starts: starts.values.iter().map(|&start| start as usize).collect(),
        strides: (0..operand.rank()).map(stride).collect(),
    }))
}

fn ranges_fit(
    report: &mut Report,
    rule: &'static Rule,
    operand: TensorValue,
    starts: Integers,
    limits: Integers,
) -> Result<(), Reported> {
    for (axis, (&start, &limit)) in starts.values.iter().zip(limits.values).enumerate() {
        let (span, expected, found) = match capacity(&operand, axis) {
            _ if start < 0 => (starts.span, "a start of at least 0".to_owned(), start),
            Some(room) if limit > room => {
                (limits.span, format!("a limit of at most {room}"), limit)
            }
            _ if start > limit => {
                (starts.span, format!("a start of at most the limit {limit}"), start)
            }
            _ => continue,
        };
        return Err(report
            .error(rule, span, format!("expected {expected} in dimension {axis}, found {found}"))
            .label(operand.span, format!("this has shape {}", operand.shape))
            .emit());
    }
    Ok(())
}
