//! `select` and `clamp`, in which an operand of rank 0 may serve every element.

use spec::{Rule, rule};

use super::ElementwiseOp;
use super::agreement::{Bounds, Port, one_baseline, one_element, one_shape};
use super::compare::BOOLEANS;
use crate::definition::{Definition, Form, NumericClass, Slot, Syntax, TypeClass, Types, Vhlo};
use crate::verify::{RawOp, Report, Verdict};
use ir::TensorType;

const fn tensor(name: &'static str) -> Slot {
    Slot::one(name, TypeClass::TENSOR)
}

pub(super) const SELECT: Definition = Definition::new(
    "stablehlo.select",
    Form::Own(Syntax::select_form, " %pred, %on_true, %on_false : pred_type, type"),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_select,
)
.operands(&[Slot::one("pred", BOOLEANS), tensor("on_true"), tensor("on_false")])
.results(&[tensor("result")]);

pub(super) const CLAMP: Definition = Definition::new(
    "stablehlo.clamp",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_clamp,
)
.operands(&[tensor("min"), tensor("operand"), tensor("max")])
.results(&[tensor("result")]);

fn verify_select(op: &RawOp, report: &mut Report) -> Verdict {
    let [pred, on_true, on_false] = [0, 1, 2].map(|index| Port::operand(op, index));
    let values = [on_true, on_false, Port::result(op)];
    scalar_or_shaped_like(rule::select::C1, on_true, pred, report);
    if one_baseline(rule::select::C2, &values, report) {
        one_element(rule::select::same_quantization, &values[..2], PartialEq::eq, report);
    }
    one_shape(rule::select::C2, &values, Bounds::OfAll, report);
    report.finish(ElementwiseOp::Select)
}

fn verify_clamp(op: &RawOp, report: &mut Report) -> Verdict {
    let [min, operand, max] = [0, 1, 2].map(|index| Port::operand(op, index));
    let result = Port::result(op);
    limit_fits(rule::clamp::C1, operand, min, report);
    limit_fits(rule::clamp::C2, operand, max, report);
    // A limit may state a size or a bound that the operand leaves open.
    let has_shape = |limit: &Port| limit.ranked().is_some_and(|tensor| tensor.rank() > 0);
    if report.checkpoint().is_ok() && has_shape(&min) {
        limit_fits(rule::clamp::C2, min, max, report);
    }
    for limit in [min, max].into_iter().filter(has_shape) {
        if report.checkpoint().is_ok() && limit.ty != operand.ty {
            one_shape(rule::clamp::C4, &[limit, result], Bounds::OfResultAndFirst, report);
        }
    }
    if report.checkpoint().is_ok() {
        one_shape(rule::clamp::C4, &[operand, result], Bounds::OfResultAndFirst, report);
    }
    if one_baseline(rule::clamp::C3, &[operand, min, max], report) {
        one_baseline(rule::clamp::C4, &[operand, result], report);
    }
    report.finish(ElementwiseOp::Clamp)
}

/// Where `model` and `limit` both state a size or a bound, they state the same.
fn limit_fits(rule: &'static Rule, model: Port, limit: Port, report: &mut Report) {
    scalar_or_shaped_like(rule, model, limit, report);
    let Some((wanted, found)) = model.ranked().zip(limit.ranked()) else { return };
    if !wanted.shape.is_compatible_with(&found.shape) {
        return;
    }
    let stated = |tensor: &TensorType, axis: usize| {
        let bound = tensor.bounds().and_then(|bounds| *bounds.get(axis)?);
        Some((tensor.shape[axis], bound)).filter(|&stated| stated != (None, None))
    };
    let differs =
        |&axis: &usize| stated(wanted, axis).zip(stated(found, axis)).is_some_and(|(a, b)| a != b);
    if let Some(axis) = (0..found.rank()).find(differs) {
        let message = format!(
            "expected dimension {axis} of `{}` to have the size or the bound of that of `{}`",
            limit.name, model.name
        );
        report
            .error(rule, limit.span, message)
            .label(model.span, format!("`{}` has this type", model.name))
            .emit();
    }
}

fn scalar_or_shaped_like(rule: &'static Rule, model: Port, found: Port, report: &mut Report) {
    let Some((wanted, tensor)) = model.ranked().zip(found.ranked()) else { return };
    if tensor.rank() != 0 && !tensor.shape.is_compatible_with(&wanted.shape) {
        let or_shape =
            if wanted.rank() == 0 { String::new() } else { format!(" or shape {}", wanted.shape) };
        let message = format!(
            "expected `{}` to have rank 0{or_shape}, found shape {}",
            found.name, tensor.shape
        );
        report
            .error(rule, found.span, message)
            .label(model.span, format!("`{}` has shape {}", model.name, wanted.shape))
            .emit();
    }
}
