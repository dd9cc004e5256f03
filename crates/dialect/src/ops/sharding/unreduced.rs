//! How an op may change the axes along which a value is unreduced.

use spec::rule;

use super::axis::{self, Axis};
use super::site::Placement;
use crate::verify::{Report, Reported};
use ir::Span;

/// What makes the whole of the partial values that devices hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Max,
    Min,
}

impl Reduction {
    /// In the order of their numbers.
    pub(crate) const ALL: [Reduction; 3] = [Reduction::Sum, Reduction::Max, Reduction::Min];
    pub(crate) const NAMES: [&str; 3] = ["sum", "max", "min"];

    pub(crate) fn name(self) -> &'static str {
        Reduction::NAMES[self as usize]
    }
}

fn fail(
    operand: &Placement,
    span: Span,
    message: String,
    report: &mut Report,
) -> Result<(), Reported> {
    let draft = report.error(rule::sdy::unreduced, span, message);
    Err(draft.label(operand.span, "the sharding of the operand").emit())
}

fn require_same_reduction(
    operand: &Placement,
    result: &Placement,
    report: &mut Report,
) -> Result<(), Reported> {
    if operand.reduction == result.reduction {
        return Ok(());
    }
    let (before, after) = (operand.reduction.name(), result.reduction.name());
    fail(
        operand,
        result.span,
        format!("axes that stay unreduced must keep their reduction `{before}`, found `{after}`"),
        report,
    )
}

/// For an op that may reduce along any axes, or stop being reduced along them.
pub(super) fn verify_kept(
    operand: &Placement,
    result: &Placement,
    report: &mut Report,
) -> Result<(), Reported> {
    let is_kept = |axis: &Axis| result.unreduced.iter().any(|kept| kept.overlaps(axis));
    if operand.mesh == result.mesh && operand.unreduced.iter().any(is_kept) {
        require_same_reduction(operand, result, report)?;
    }
    Ok(())
}

/// For an op that applies `reduction`.
pub(super) fn verify_reduced(
    operand: &Placement,
    result: &Placement,
    reduction: Reduction,
    span: Span,
    report: &mut Report,
) -> Result<(), Reported> {
    let outside = |axes: &'_ [Axis], others: &[Axis]| {
        axes.iter().find(|axis| !others.iter().any(|other| other.contains(axis))).cloned()
    };
    if let Some(added) = outside(&result.unreduced, &operand.unreduced) {
        return fail(
            operand,
            added.span,
            format!("the result cannot be unreduced along `{added}`, since the operand is not"),
            report,
        );
    }
    verify_kept(operand, result, report)?;
    match outside(&operand.unreduced, &result.unreduced) {
        Some(axis) if operand.reduction != reduction => {
            let (wanted, found) = (operand.reduction.name(), reduction.name());
            fail(
                operand,
                span,
                format!(
                    "expected the reduction `{wanted}`, which the operand awaits along `{axis}`, found `{found}`"
                ),
                report,
            )
        }
        _ => Ok(()),
    }
}

/// For an op that makes its operand unreduced along `axes` too.
pub(super) fn verify_added(
    operand: &Placement,
    result: &Placement,
    axes: &[Axis],
    report: &mut Report,
) -> Result<(), Reported> {
    let expected = axis::union(operand.unreduced.iter().chain(axes), &result.mesh);
    if expected != result.unreduced {
        let (expected, found) = (axis::braced(&expected), axis::braced(&result.unreduced));
        return fail(
            operand,
            result.span,
            format!("expected a result that is unreduced along `{expected}`, found `{found}`"),
            report,
        );
    }
    if operand.unreduced.is_empty() {
        Ok(())
    } else {
        require_same_reduction(operand, result, report)
    }
}
