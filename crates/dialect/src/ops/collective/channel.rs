//! Ops that move data from one process to one other.

use rustc_hash::FxHashSet;
use spec::{Rule, rule};

use super::groups::{CHANNEL, ID_TABLE, IdTable, channel_id};
use super::{CollectiveOp, OPERAND, RESULT};
use crate::definition::{
    AttributeKind, Definition, Field, Form, NumericClass, Slot, TypeClass, Vhlo,
};
use crate::ops::control::{PAYLOAD_THEN_TOKEN, verify_payload_then_token};
use crate::verify::{RawOp, Report, Reported, Verdict};
use ir::diagnostic::Kind;

#[derive(Clone, Debug)]
pub struct Transfer {
    pub channel: i64,
    pub with_host: bool,
    /// Sources and their targets.
    pub pairs: Vec<(usize, usize)>,
}

const TOKEN: Slot = Slot::one("token", TypeClass::TOKEN);
const HOST: Field = Field::optional("is_host_transfer", AttributeKind::Bool);
const PAIRS: Field = Field::optional("source_target_pairs", ID_TABLE);

const DEVICE_TO_DEVICE: (i64, &str) = (1, "device to device");
const DEVICE_TO_HOST: (i64, &str) = (2, "device to host");
const HOST_TO_DEVICE: (i64, &str) = (3, "host to device");

pub(super) const SEND: Definition = Definition::new(
    "stablehlo.send",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Exact,
    verify_send,
)
.operands(&[Slot::many("inputs", TypeClass::ANY_TENSOR), TOKEN])
.results(&[Slot::one("result", TypeClass::TOKEN)])
.attributes(&[Field { required: true, ..CHANNEL.rule(rule::send::I3) }, HOST, PAIRS.since(2)]);

pub(super) const RECV: Definition = Definition::new(
    "stablehlo.recv",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Exact,
    verify_recv,
)
.operands(&[TOKEN])
.results(PAYLOAD_THEN_TOKEN)
.attributes(&[Field { required: true, ..CHANNEL.rule(rule::recv::I2) }, HOST, PAIRS.since(2)]);

pub(super) const PERMUTE: Definition = Definition::new(
    "stablehlo.collective_permute",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Exact,
    verify_permute,
)
.operands(OPERAND)
.results(RESULT)
.attributes(&[Field { required: true, ..PAIRS }, CHANNEL.rule(rule::collective_permute::I3)]);

fn verify_send(op: &RawOp, report: &mut Report) -> Verdict {
    verify_channel_type(rule::send::C5, DEVICE_TO_HOST, op, report);
    let rules = [rule::send::I6, rule::send::C1, rule::send::C2, rule::send::C3, rule::send::C4];
    let transfer = verify_pairs(Kind::Unrunnable, rules, op, report)?;
    report.finish(CollectiveOp::Send(transfer))
}

fn verify_recv(op: &RawOp, report: &mut Report) -> Verdict {
    verify_channel_type(rule::recv::C5, HOST_TO_DEVICE, op, report);
    verify_payload_then_token([rule::recv::payload_then_token; 3], op, report);
    let rules = [rule::recv::I5, rule::recv::C1, rule::recv::C2, rule::recv::C3, rule::recv::C4];
    let transfer = verify_pairs(Kind::Unrunnable, rules, op, report)?;
    report.finish(CollectiveOp::Recv(transfer))
}

fn verify_permute(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    report.same_element_type(rule::collective_permute::C5, operand, result);
    if let Some(error) = report.result_type(rule::collective_permute::C5, 0, result, &operand) {
        error.label(operand.span, "the result has the shape of this").emit();
    }
    let rules = [
        rule::collective_permute::I2,
        rule::collective_permute::C1,
        rule::collective_permute::C2,
        rule::collective_permute::C3,
        rule::collective_permute::C4,
    ];
    let transfer = verify_pairs(Kind::Invalid, rules, op, report)?;
    report.finish(CollectiveOp::Permute(transfer))
}

fn verify_channel_type(
    rule: &'static Rule,
    with_host: (i64, &str),
    op: &RawOp,
    report: &mut Report,
) {
    let is_host = op.attribute(HOST.name).is_set();
    let (expected, meaning) = if is_host { with_host } else { DEVICE_TO_DEVICE };
    let attribute = op.attribute(CHANNEL.name).field("type");
    let found = attribute.integer().unwrap_or_default();
    if found != expected {
        let message = format!(
            "expected channel type {expected} ({meaning}), as `is_host_transfer` is {is_host}, found {found}"
        );
        report.error(rule, attribute.span, message).emit();
    }
}

fn verify_pairs(
    kind: Kind,
    [rank, width, sources, targets, range]: [&'static Rule; 5],
    op: &RawOp,
    report: &mut Report,
) -> Result<Box<Transfer>, Reported> {
    let with_host = op.attribute(HOST.name).is_set();
    let mut transfer = Box::new(Transfer { channel: channel_id(op), with_host, pairs: Vec::new() });
    let attribute = op.attribute(PAIRS.name);
    // Portable artifacts spell absent pairs as an empty tensor of any shape.
    let is_absent = attribute.value.and_then(|value| value.as_elements()).is_none_or(|elements| {
        kind != Kind::Invalid && elements.ty.shape.element_count() == Some(0)
    });
    if is_absent {
        return Ok(transfer);
    }
    let table = IdTable::read(kind, rank, attribute, report)?;
    let mut fail = |rule, message| Err(report.draft(kind, rule, table.span, message).emit());
    if table.width != 2 {
        return fail(
            width,
            format!("expected a source and a target in each row, found {} ids", table.width),
        );
    }
    let (mut seen_sources, mut seen_targets) = (FxHashSet::default(), FxHashSet::default());
    for pair in table.ids.chunks_exact(2) {
        let (Ok(source), Ok(target)) = (usize::try_from(pair[0]), usize::try_from(pair[1])) else {
            return fail(range, format!("expected ids of 0 or more, found {pair:?}"));
        };
        if !seen_sources.insert(source) {
            return fail(sources, format!("{source} is the source of two pairs"));
        } else if !seen_targets.insert(target) {
            return fail(targets, format!("{target} is the target of two pairs"));
        }
        transfer.pairs.push((source, target));
    }
    Ok(transfer)
}
