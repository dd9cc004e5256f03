//! `dynamic_slice` and `dynamic_update_slice`.

use spec::{Rule, rule};

use super::LayoutOp;
use super::shared::{
    OPERAND, RESULT, box_fits, expect_result, one_for_each_dimension, per_dimension,
};
use crate::definition::elements::INTEGER;
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::TensorType;

const START_INDICES: Slot = Slot::many("start_indices", TypeClass::tensor(INTEGER).rank(0));
const SLICE_SIZES: Field = Field::required("slice_sizes", AttributeKind::I64_ARRAY);

pub(super) const DYNAMIC_SLICE: Definition = Definition::new(
    "stablehlo.dynamic_slice",
    Form::Keywords(&[("sizes", SLICE_SIZES)], Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_dynamic_slice,
)
.operands(&[OPERAND, START_INDICES])
.results(&[RESULT])
.attributes(&[SLICE_SIZES]);

pub(super) const DYNAMIC_UPDATE_SLICE: Definition = Definition::new(
    "stablehlo.dynamic_update_slice",
    Form::Plain(Types::Functional),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_dynamic_update_slice,
)
.operands(&[OPERAND, Slot::one("update", TypeClass::TENSOR), START_INDICES])
.results(&[RESULT]);

fn verify_dynamic_slice(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    report.same_element_type(rule::dynamic_slice::C1, operand, result);
    verify_start_indices(op, report, (rule::dynamic_slice::C2, rule::dynamic_slice::C3), 1);
    let [sizes] = per_dimension(op, report, rule::dynamic_slice::C2, [SLICE_SIZES], operand)?;
    let dims = sizes.values.iter().copied().map(Some);
    box_fits(report, rule::dynamic_slice::C4, dims.clone(), sizes.span, operand)?;

    let expected = TensorType::new(dims.collect(), operand.element.clone());
    let origin = (sizes.span, || "the result has these sizes".to_owned());
    expect_result(op, report, rule::dynamic_slice::C5, &expected, origin);
    report.finish(LayoutOp::DynamicSlice)
}

fn verify_dynamic_update_slice(op: &RawOp, report: &mut Report) -> Verdict {
    use rule::dynamic_update_slice::{C1, C2, C3, C4, C5, C6};
    let (operand, update) = (op.tensor_operand(0), op.tensor_operand(1));
    report.same_element_type(C1, operand, op.tensor_result(0));
    let origin = (operand.span, || "the result has the type of this".to_owned());
    expect_result(op, report, C1, &operand, origin);
    report.same_element_type(C2, operand, update);
    verify_start_indices(op, report, (C4, C5), 2);
    if update.rank() != operand.rank() {
        let message =
            format!("expected an update of rank {}, found {}", operand.rank(), update.rank());
        let origin = format!("this has rank {}", operand.rank());
        return Err(report.error(C3, update.span, message).label(operand.span, origin).emit());
    }
    box_fits(report, C6, update.shape.iter().copied(), update.span, operand)?;
    report.finish(LayoutOp::DynamicUpdateSlice)
}

/// The operands from `first` on are one for each dimension, and of one type.
fn verify_start_indices(
    op: &RawOp,
    report: &mut Report,
    (count, same_type): (&'static Rule, &'static Rule),
    first: usize,
) {
    let indices = &op.operands()[first..];
    let list = (START_INDICES.name, indices.len(), indices.last().map_or(op.span(), |i| i.span));
    if one_for_each_dimension(report, count, list, op.tensor_operand(0)).is_ok()
        && let Some(&other) = indices.iter().find(|i| i.ty.element() != indices[0].ty.element())
    {
        let origin = "all start indices must have the type of the first";
        report.type_mismatch(same_type, indices[0], other, origin).emit();
    }
}
