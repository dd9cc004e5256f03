//! The attribute `precision_config`.

use spec::Rule;

use crate::definition::{AttributeKind, Enumeration, Field, Unset};
use crate::verify::{RawOp, Report};
use ir::Attribute;
use ir::diagnostic::Kind;

pub(super) const PRECISIONS: Enumeration = Enumeration {
    name: "stablehlo.precision",
    code: Some(8),
    vhlo_code: Some(11),
    first: 0,
    cases: &["DEFAULT", "HIGH", "HIGHEST"],
};

pub(super) const PRECISION: Field =
    Field::optional("precision_config", AttributeKind::ArrayOf(&AttributeKind::Enum(&PRECISIONS)))
        .unset(Unset::Case("DEFAULT"));

pub(super) fn precisions<'a>(op: &RawOp<'a>) -> &'a [Attribute] {
    op.attribute(PRECISION.name).value.and_then(Attribute::as_array).unwrap_or(&[])
}

/// More than two entries are an error. A single one is a warning under a label of the official spec.
pub(super) fn verify_precision_count(op: &RawOp, report: &mut Report, rule: &'static Rule) {
    let count = precisions(op).len();
    let kind = match count {
        1 if rule.label().starts_with('C') => Kind::Warning,
        0..=2 => return,
        _ => Kind::Invalid,
    };
    let message = format!("expected 2 precisions, one for each operand, found {count}");
    report.draft(kind, rule, op.attribute(PRECISION.name).span, message).emit();
}
