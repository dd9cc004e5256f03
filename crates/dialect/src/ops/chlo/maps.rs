//! The CHLO functions whose operands have the shape of their result.

use spec::rule;

use crate::ops::elementwise::agreement::{Bounds, Port, all_ports, one_baseline, one_shape};
use crate::ops::elementwise::{Binary, ElementwiseOp, Predicate, Unary};
use crate::verify::{RawOp, Report, Verdict};

pub(super) fn verify_unary(op: &RawOp, report: &mut Report, function: Unary) -> Verdict {
    one_baseline(rule::chlo::result_element_type, &all_ports(op), report);
    verify_unary_shape(op, report);
    report.finish(ElementwiseOp::Unary(function))
}

pub(super) fn verify_test(op: &RawOp, report: &mut Report, predicate: Predicate) -> Verdict {
    verify_unary_shape(op, report);
    report.finish(ElementwiseOp::Test(predicate))
}

pub(super) fn verify_binary(op: &RawOp, report: &mut Report, function: Binary) -> Verdict {
    let ports = all_ports(op);
    if one_baseline(rule::chlo::same_element_type, &ports[..2], report) {
        one_baseline(rule::chlo::result_element_type, &ports, report);
    }
    one_shape(rule::chlo::same_shape, &ports, Bounds::OfAll, report);
    report.finish(ElementwiseOp::Binary(function))
}

fn verify_unary_shape(op: &RawOp, report: &mut Report) {
    let (operand, result) = (Port::operand(op, 0), Port::result(op));
    if !op.at_run_time() && operand.ty.is_tensor() != result.ty.is_tensor() {
        let rank = if operand.ty.is_tensor() { "a known" } else { "an unknown" };
        report
            .error(
                rule::chlo::same_shape,
                result.span,
                format!("expected `result` to have {rank} rank, found `{}`", result.ty),
            )
            .label(operand.span, format!("`operand` has {rank} rank"))
            .emit();
    }
    one_shape(rule::chlo::same_shape, &[operand, result], Bounds::OfAll, report);
}
