//! The attribute `result_accuracy`.

use spec::rule;

use crate::definition::{
    AttributeKind, Enumeration, Field, Holds, InVhlo, Member, Order, Record, Unset,
};
use crate::verify::{RawOp, Report};

const MODES: Enumeration = Enumeration {
    name: "stablehlo.result_accuracy_mode",
    code: Some(16),
    vhlo_code: Some(19),
    first: 0,
    cases: &["DEFAULT", "HIGHEST", "TOLERANCE"],
};

const ACCURACY: Record = Record {
    name: "stablehlo.result_accuracy",
    order: Order::Fixed,
    code: Some(17),
    vhlo: InVhlo::Code(20),
    members: &[
        Member::new("atol", Holds::Float).defaulted(),
        Member::new("rtol", Holds::Float).defaulted(),
        Member::new("ulps", Holds::Integer).defaulted(),
        Member::new("mode", Holds::Case(&MODES)),
    ],
};

pub(super) const RESULT_ACCURACY: Field =
    Field::optional("result_accuracy", AttributeKind::Record(&ACCURACY))
        .unset(Unset::Case("DEFAULT"))
        .rule(rule::result_accuracy::kind);

pub(super) fn verify_accuracy(op: &RawOp, report: &mut Report) {
    let accuracy = op.attribute(RESULT_ACCURACY.name);
    let mode = accuracy.field("mode");
    for name in ["atol", "rtol", "ulps"] {
        let field = accuracy.field(name);
        let Some(tolerance) = field.float().or(field.integer().map(|ulps| ulps as f64)) else {
            continue;
        };
        if tolerance.is_sign_negative() {
            let message = format!("expected `{name}` not to be negative, found {tolerance}");
            report.error(rule::result_accuracy::not_negative, field.span, message).emit();
        } else if tolerance != 0.0 && mode.text() != Some("TOLERANCE") {
            let message = format!("expected `{name}` to be 0, found {tolerance}");
            report
                .error(rule::result_accuracy::needs_tolerance_mode, field.span, message)
                .label(mode.span, "this mode takes no tolerances")
                .help(format!("remove `{name}`, or use the mode `TOLERANCE`"))
                .emit();
        }
    }
}
