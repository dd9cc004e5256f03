//! Collectives in which one member, the root, has a part of its own.

use scalar::Scalar;
use spec::{Rule, rule};

use super::groups::{
    CHANNEL, GLOBAL_IDS, GroupRules, Numbering, REPLICA_GROUPS, verify_global_channel,
};
use super::reducing::{COMPUTATION, verify_reduced};
use super::{CollectiveOp, OPERANDS, Pattern, RESULTS};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Vhlo};
use crate::ops::control::{Agreement, Models, RETURN};
use crate::verify::{RawOp, Report, Reported, Typed, Verdict};
use ir::diagnostic::Kind;

const DYNAMIC_ROOT: Field = Field::optional("has_dynamic_root", AttributeKind::Unit);

pub(super) const BROADCAST: Definition = Definition::new(
    "stablehlo.collective_broadcast",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Exact,
    verify_broadcast,
)
.operands(OPERANDS)
.results(RESULTS)
.attributes(&[REPLICA_GROUPS, CHANNEL.rule(rule::collective_broadcast::I3), DYNAMIC_ROOT.since(2)]);

pub(super) const REDUCE: Definition = Definition::new(
    "stablehlo.collective_reduce",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_reduce,
)
.operands(OPERANDS)
.results(RESULTS)
.attributes(&[REPLICA_GROUPS, CHANNEL.rule(rule::collective_reduce::I3), GLOBAL_IDS, DYNAMIC_ROOT])
.regions(COMPUTATION)
.terminated_by(RETURN);

fn verify_broadcast(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = GroupRules {
        rank: rule::collective_broadcast::I2,
        unique: rule::collective_broadcast::C1,
        range: rule::collective_broadcast::C2,
        grid: rule::collective_broadcast::C2,
        global_ids: None,
        numbering: Numbering::Sparse,
        kind: Kind::Invalid,
    };
    let groups = rules.verify(op, report);
    let dynamic_root = op.attribute(DYNAMIC_ROOT.name).is_set();
    let types =
        if dynamic_root { rule::collective_broadcast::C4 } else { rule::collective_broadcast::C3 };
    let values = data_operands(types, dynamic_root, op, report)?;
    let data =
        Models { values, noun: "data operand", ..Models::operands(op, Agreement::Compatible) };
    if data.require_count(
        rule::collective_broadcast::C5,
        "result",
        op.results().len(),
        op.span(),
        report,
    ) {
        for (index, &result) in op.results().iter().enumerate() {
            if data.require_one(types, index, result, report) {
                report.infer(index, &values[index].tensor().shape);
            }
        }
    }
    report.finish(CollectiveOp::Grouped(Box::new(groups?), Pattern::Broadcast { dynamic_root }))
}

fn verify_reduce(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = GroupRules {
        rank: rule::collective_reduce::I2,
        unique: rule::collective_reduce::C1,
        range: rule::collective_reduce::C2,
        grid: rule::collective_reduce::C2,
        global_ids: Some(rule::collective_reduce::global_ids),
        numbering: Numbering::Padded,
        kind: Kind::Invalid,
    };
    let groups = rules.verify(op, report);
    verify_global_channel(rule::collective_reduce::global_ids, Kind::Invalid, op, report);
    let dynamic_root = op.attribute(DYNAMIC_ROOT.name).is_set();
    let data = data_operands(rule::collective_reduce::C3, dynamic_root, op, report)?;
    let (shapes, computation) = (rule::collective_reduce::C3, rule::collective_reduce::C4);
    verify_reduced([computation, shapes, computation], data, op, report);
    report.finish(CollectiveOp::Grouped(Box::new(groups?), Pattern::Reduce { dynamic_root }))
}

/// The operands without the list of roots.
fn data_operands<'a>(
    rule: &'static Rule,
    dynamic_root: bool,
    op: &RawOp<'a>,
    report: &mut Report,
) -> Result<&'a [Typed<'a>], Reported> {
    let (data, roots) =
        op.operands().split_at(op.operands().len().saturating_sub(usize::from(dynamic_root)));
    if data.is_empty() {
        let then = if dynamic_root { " before the roots" } else { "" };
        return Err(report
            .error(rule, op.span(), format!("expected at least one data operand{then}, found none"))
            .emit());
    }
    if let Some(roots) = roots.first().map(Typed::tensor) {
        let is_32_bits = matches!(roots.element.as_scalar(), Some(Scalar::I32 | Scalar::U32));
        if !is_32_bits || roots.shape[..] != [Some(data.len() as i64)] {
            let message = format!(
                "expected `tensor<{}xi32>`, a root for each data operand, found `{}`",
                data.len(),
                roots.ty
            );
            report.error(rule, roots.span, message).emit();
        }
    }
    Ok(data)
}
