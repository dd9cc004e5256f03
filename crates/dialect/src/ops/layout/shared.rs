//! Checks that several layout and indexing ops make.

use spec::Rule;

use crate::definition::{Field, Slot, TypeClass};
use crate::verify::{AxisFlaw, Integers, RawOp, Report, Reported, TensorValue, distinct_axes};
use ir::diagnostic::Kind;
use ir::{Dim, Span, TensorType};

pub(in crate::ops) const OPERAND: Slot = Slot::one("operand", TypeClass::TENSOR);
pub(in crate::ops) const RESULT: Slot = Slot::one("result", TypeClass::TENSOR);
pub(super) const ANY_OPERAND: Slot = Slot::one("operand", TypeClass::ANY_TENSOR);
pub(super) const ANY_RESULT: Slot = Slot::one("result", TypeClass::ANY_TENSOR);

/// The numbers in `list` as distinct dimensions of `owner`.
pub(in crate::ops) fn dimensions_of(
    report: &mut Report,
    (in_range, distinct): (&'static Rule, &'static Rule),
    list: Integers,
    owner: TensorValue,
) -> Result<Vec<usize>, Reported> {
    distinct_axes(list.values, owner.rank()).map_err(|flaw| match flaw {
        AxisFlaw::Repeated { .. } => report.error(distinct, list.span, flaw.to_string()).emit(),
        _ => report
            .error(in_range, list.span, flaw.to_string())
            .label(owner.span, format!("this has rank {}", owner.rank()))
            .emit(),
    })
}

/// An integer attribute as a dimension of `owner`.
pub(super) fn dimension_of(
    op: &RawOp,
    report: &mut Report,
    rule: &'static Rule,
    field: Field,
    owner: TensorValue,
) -> Result<usize, Reported> {
    let attribute = op.attribute(field.name);
    let list = Integers { values: &[attribute.integer().unwrap_or(0)], span: attribute.span };
    Ok(dimensions_of(report, (rule, rule), list, owner)?[0])
}

/// Fails unless the list called `name`, which has `count` entries, has one for each dimension of `owner`.
pub(in crate::ops) fn one_for_each_dimension(
    report: &mut Report,
    rule: &'static Rule,
    (name, count, span): (&str, usize, Span),
    owner: TensorValue,
) -> Result<(), Reported> {
    let rank = owner.rank();
    if count == rank {
        return Ok(());
    }
    let message = format!(
        "expected `{name}` to have one entry for each dimension of the operand, so {rank}, found {count}"
    );
    Err(report.error(rule, span, message).label(owner.span, format!("this has rank {rank}")).emit())
}

/// Array attributes that each have one entry for each dimension of `owner`. Only the first misfit is reported.
pub(super) fn per_dimension<'a, const N: usize>(
    op: &RawOp<'a>,
    report: &mut Report,
    rule: &'static Rule,
    fields: [Field; N],
    owner: TensorValue,
) -> Result<[Integers<'a>; N], Reported> {
    let lists = fields.map(|field| op.integers(field.name));
    for (field, list) in fields.iter().zip(&lists) {
        one_for_each_dimension(report, rule, (field.name, list.values.len(), list.span), owner)?;
    }
    Ok(lists)
}

/// Fails unless a box with these sizes fits inside `operand`, which has its rank.
pub(in crate::ops) fn box_fits(
    report: &mut Report,
    rule: &'static Rule,
    sizes: impl Iterator<Item = Dim>,
    span: Span,
    operand: TensorValue,
) -> Result<(), Reported> {
    for (axis, (size, &room)) in sizes.zip(operand.shape.iter()).enumerate() {
        let Some(size) = size.filter(|&size| size < 0 || room.is_some_and(|room| size > room))
        else {
            continue;
        };
        let range = room.map_or("of at least 0".to_owned(), |room| format!("from 0 to {room}"));
        return Err(report
            .error(rule, span, format!("expected a size {range} in dimension {axis}, found {size}"))
            .label(operand.span, format!("this has shape {}", operand.shape))
            .emit());
    }
    Ok(())
}

/// Infers `expected` for the only result. `origin` marks and explains where the expectation came from.
pub(in crate::ops) fn expect_result(
    op: &RawOp,
    report: &mut Report,
    rule: &'static Rule,
    expected: &TensorType,
    origin: (Span, impl FnOnce() -> String),
) {
    if let Some(error) = report.result_type(rule, 0, op.tensor_result(0), expected) {
        error.label(origin.0, origin.1()).emit();
    }
}

/// Reports that `found` lacks the element type of `model`, for a check that the official verifier may skip.
pub(in crate::ops) fn element_fault(
    report: &mut Report,
    kind: Kind,
    rule: &'static Rule,
    model: TensorValue,
    found: TensorValue,
) -> Reported {
    report.element_mismatch(rule, model, found).kind(kind).emit()
}

/// The most that a dimension can hold: its static size, or its bound.
pub(super) fn capacity(ty: &TensorType, axis: usize) -> Dim {
    ty.shape[axis].or(ty.bound(axis))
}

/// The type that the program gives an operand, which a run replaces with a static one.
pub(super) fn declared_operand<'a>(op: &RawOp<'a>, index: usize) -> &'a TensorType {
    let declared = op.module().type_of(op.operation().operands[index].value);
    declared.as_tensor().unwrap_or(op.tensor_operand(index).ty)
}

/// Fails unless a result that no operand describes is static, or has one dynamic dimension with a bound.
pub(super) fn static_or_bounded(
    op: &RawOp,
    report: &mut Report,
    rule: &'static Rule,
) -> Result<Option<usize>, Reported> {
    let result = op.tensor_result(0);
    let mut dynamic = (0..result.rank()).filter(|&axis| result.shape[axis].is_none());
    match (dynamic.next(), dynamic.next()) {
        (None, _) => Ok(None),
        (Some(axis), None) if result.bound(axis).is_some() => Ok(Some(axis)),
        _ => {
            let message = format!(
                "expected a static result shape, or one bounded dimension, found {}",
                result.shape
            );
            let help = format!("`dynamic_{}` takes the shape as an operand", op.short_name());
            Err(report.error(rule, result.span, message).help(help).emit())
        }
    }
}
