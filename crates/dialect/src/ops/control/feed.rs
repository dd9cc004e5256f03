//! Tokens, and the two streams between a program and its host.

use spec::{Rule, rule};

use super::ControlOp;
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Types, Vhlo,
};
use crate::verify::{RawOp, Report, Verdict};
use ir::Attribute;
use ir::diagnostic::counted;

const TOKEN: Slot = Slot::one("token", TypeClass::TOKEN);
const TOKEN_RESULT: &[Slot] = &[Slot::one("result", TypeClass::TOKEN)];
const LAYOUT: Field = Field::optional("layout", AttributeKind::ArrayOf(&AttributeKind::Any))
    .rule(rule::infeed::layout);

/// The results of an op that brings data in.
pub(crate) const PAYLOAD_THEN_TOKEN: &[Slot] =
    &[Slot::many("results", TypeClass::ANY_TENSOR.static_shape().or_token())];

pub(super) const AFTER_ALL: Definition = Definition::new(
    "stablehlo.after_all",
    Form::Plain(Types::Shared),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_token,
)
.operands(&[Slot::many("inputs", TypeClass::TOKEN)])
.results(TOKEN_RESULT);

pub(super) const CREATE_TOKEN: Definition = Definition::new(
    "stablehlo.create_token",
    Form::Plain(Types::Result),
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_token,
)
.results(&[Slot::one("output", TypeClass::TOKEN)]);

pub(super) const INFEED: Definition = Definition::new(
    "stablehlo.infeed",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_infeed,
)
.operands(&[TOKEN])
.results(PAYLOAD_THEN_TOKEN)
.attributes(&[Field::optional("infeed_config", AttributeKind::String), LAYOUT]);

pub(super) const OUTFEED: Definition = Definition::new(
    "stablehlo.outfeed",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    |_, report| report.finish(ControlOp::Outfeed),
)
.operands(&[Slot::many("inputs", TypeClass::ANY_TENSOR), TOKEN])
.results(TOKEN_RESULT)
.attributes(&[Field::optional("outfeed_config", AttributeKind::String)]);

fn verify_token(_: &RawOp, report: &mut Report) -> Verdict {
    report.finish(ControlOp::Token)
}

fn verify_infeed(op: &RawOp, report: &mut Report) -> Verdict {
    verify_payload_then_token([rule::infeed::C1, rule::infeed::C2, rule::infeed::C3], op, report);
    // Until the results are right, nothing says how many layouts there should be.
    report.checkpoint()?;
    verify_layout(op, report);
    report.finish(ControlOp::Infeed)
}

/// The rules are: there are results, all but the last are tensors, and the last is a token.
pub(crate) fn verify_payload_then_token(
    [nonempty, tensors, token]: [&'static Rule; 3],
    op: &RawOp,
    report: &mut Report,
) {
    const HELP: &str = "list the tensors first, and end the results with one `!stablehlo.token`";
    let Some((last, payload)) = op.results().split_last() else {
        let message =
            format!("expected at least a token, but `{}` returns nothing", op.short_name());
        report.error(nonempty, op.span(), message).help(HELP).emit();
        return;
    };
    for result in payload.iter().filter(|result| !result.ty.is_tensor()) {
        let message = format!("expected a tensor before the last result, found `{}`", result.ty);
        report.error(tensors, result.span, message).help(HELP).emit();
    }
    if !last.ty.is_token() {
        let message = format!("expected a token as the last result, found `{}`", last.ty);
        report.error(token, last.span, message).help(HELP).emit();
    }
}

fn verify_layout(op: &RawOp, report: &mut Report) {
    let attribute = op.attribute(LAYOUT.name);
    let Some(layouts) = attribute.value.and_then(Attribute::as_array) else { return };
    let tensors = op.results().len() - 1;
    let is_integer = |item: &Attribute| matches!(item, Attribute::Integer(..) | Attribute::Bool(_));
    let is_list =
        |layout: &Attribute| layout.as_array().is_some_and(|items| items.iter().all(is_integer));
    let message = match layouts.iter().position(|layout| !is_list(layout)) {
        _ if layouts.len() != tensors => format!(
            "expected {}, one for each tensor among the results, found {}",
            counted(tensors, "layout"),
            layouts.len()
        ),
        Some(index) => format!("expected layout #{index} to be a list of integers"),
        None => return,
    };
    report
        .error(rule::infeed::layout, attribute.span, message)
        .help("for a matrix and a vector, write `layout = [[1, 0], [0]]`")
        .emit();
}
