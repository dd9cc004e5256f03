//! Collectives that combine the operands of a group and give every member some of the outcome.

use spec::{Rule, rule};

use super::exchange::dimension_of;
use super::groups::{
    CHANNEL, GLOBAL_IDS, GroupRules, ID_TABLE, Numbering, REPLICA_GROUPS, verify_global_channel,
};
use super::{CollectiveOp, Groups, OPERAND, OPERANDS, Pattern, RESULT, RESULTS};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Vhlo};
use crate::ops::control::{Agreement, Models, RETURN};
use crate::ops::reduction::verify_reducer;
use crate::verify::{RawOp, Report, Reported, TensorValue, Typed, Verdict};
use ir::diagnostic::Kind;

const SCATTER_DIMENSION: Field = Field::required("scatter_dimension", AttributeKind::I64);
pub(super) const COMPUTATION: &[&str] = &["computation"];

pub(super) const ALL_REDUCE: Definition = Definition::new(
    "stablehlo.all_reduce",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Sum,
    verify_all_reduce,
)
.operands(OPERANDS)
.results(RESULTS)
.attributes(&[REPLICA_GROUPS, CHANNEL.rule(rule::all_reduce::I3), GLOBAL_IDS])
.regions(COMPUTATION)
.terminated_by(RETURN);

pub(super) const REDUCE_SCATTER: Definition = Definition::new(
    "stablehlo.reduce_scatter",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_reduce_scatter,
)
.operands(OPERAND)
.results(RESULT)
.attributes(&[
    SCATTER_DIMENSION,
    REPLICA_GROUPS,
    CHANNEL.rule(rule::reduce_scatter::I4),
    GLOBAL_IDS,
])
.regions(COMPUTATION);

pub(super) const CROSS_REPLICA_SUM: Definition = Definition::new(
    "stablehlo.cross-replica-sum",
    Form::Generic,
    Vhlo::Versions(1),
    NumericClass::Sum,
    verify_sum,
)
.operands(OPERAND)
.results(RESULT)
.attributes(&[Field::required(REPLICA_GROUPS.name, ID_TABLE)]);

/// Checks that the op's region can combine two elements of `operand`, and gives what the region returns.
fn verify_computation<'a>(
    rule: &'static Rule,
    operand: TensorValue<'a>,
    op: &RawOp<'a>,
    report: &mut Report,
) -> Result<TensorValue<'a>, Reported> {
    Ok(verify_reducer(report, rule, &op.region(0), &[operand], &[operand])?[0])
}

/// The rules are those of the computation, of the results' number and shapes, and of their element type.
pub(super) fn verify_reduced<'a>(
    [computation, shapes, elements]: [&'static Rule; 3],
    data: &[Typed<'a>],
    op: &RawOp<'a>,
    report: &mut Report,
) {
    let models = Models {
        values: data,
        noun: "data operand",
        ..Models::operands(op, Agreement::Compatible)
    };
    let counts_agree =
        models.require_count(shapes, "result", op.results().len(), op.span(), report);
    let mut returned = Err(Report::already_reported());
    for (index, operand) in data.iter().map(Typed::tensor).enumerate() {
        // One fault of the region is not reported again for each operand.
        if index == 0 || returned.is_ok() {
            returned = verify_computation(computation, operand, op, report);
        }
        if counts_agree {
            let result = op.tensor_result(index);
            if let Some(error) = report.result_shape(shapes, index, result, &operand.shape) {
                error.label(operand.span, "the result has the shape of this").emit();
            }
            if let Ok(returned) = returned {
                report.compatible_element_type(elements, returned, result);
            }
        }
    }
}

fn verify_all_reduce(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = GroupRules {
        rank: rule::all_reduce::I2,
        unique: rule::all_reduce::C1,
        grid: rule::all_reduce::C2,
        range: rule::all_reduce::C3,
        global_ids: Some(rule::all_reduce::C4),
        numbering: Numbering::Padded,
        kind: Kind::Invalid,
    };
    let groups = rules.verify(op, report);
    verify_global_channel(rule::all_reduce::C4, Kind::Invalid, op, report);
    verify_reduced(
        [rule::all_reduce::C5, rule::all_reduce::C6, rule::all_reduce::C7],
        op.operands(),
        op,
        report,
    );
    report.finish(CollectiveOp::Grouped(Box::new(groups?), Pattern::AllReduce))
}

fn verify_reduce_scatter(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = GroupRules {
        rank: rule::reduce_scatter::I3,
        unique: rule::reduce_scatter::C3,
        grid: rule::reduce_scatter::C4,
        range: rule::reduce_scatter::C5,
        global_ids: Some(rule::reduce_scatter::C6),
        numbering: Numbering::Complete,
        kind: Kind::Invalid,
    };
    let groups = rules.verify(op, report);
    verify_global_channel(rule::reduce_scatter::C6, Kind::Invalid, op, report);
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let returned = verify_computation(rule::reduce_scatter::C7, operand, op, report);
    let dimension =
        dimension_of(rule::reduce_scatter::C2, SCATTER_DIMENSION, &[operand], op, report)?;

    // The official verifier stops at a dynamic size along the dimension.
    let is_judged = operand.rank() != result.rank()
        || operand.shape[dimension].is_some() && result.shape[dimension].is_some();
    let kind = if is_judged { Kind::Invalid } else { Kind::Unrunnable };
    verify_scattered(kind, dimension, groups.as_ref().ok(), op, report);
    if let Some(returned) = returned.ok().filter(|returned| returned.element != result.element) {
        let message =
            format!("expected elements of type `{}`, found `{}`", returned.element, result.element);
        let draft = report.draft(kind, rule::reduce_scatter::C9, result.span, message);
        draft.label(returned.span, "`computation` returns this").emit();
    }
    report.finish(CollectiveOp::Grouped(Box::new(groups?), Pattern::ReduceScatter { dimension }))
}

fn verify_scattered(
    kind: Kind,
    dimension: usize,
    groups: Option<&Groups>,
    op: &RawOp,
    report: &mut Report,
) {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    let (size, found) = (operand.shape[dimension], result.shape.get(dimension).copied().flatten());
    if kind == Kind::Invalid && !op.at_run_time() && (size == Some(0) || found == Some(0)) {
        let span = if size == Some(0) { operand.span } else { result.span };
        let message = format!("cannot scatter along dimension {dimension}, whose size is 0");
        report.error(rule::reduce_scatter::nonempty_dimension, span, message).emit();
        return;
    }
    let known = size.zip(groups.and_then(Groups::size));
    let even = known.filter(|(size, (members, _))| size % members == 0);
    let part = even.and_then(|(size, (members, exact))| exact.then_some(size / members));
    let mut expected = operand.shape.clone();
    expected[dimension] = None;
    let divides = size.zip(found).is_none_or(|(size, found)| found == 0 || size % found == 0);
    let kind = match known {
        _ if !expected.is_compatible_with(&result.shape) || !divides => kind,
        Some((size, (members, _))) if even.is_none() => {
            let message = format!(
                "cannot cut dimension {dimension}, of size {size}, into equal parts for {members} members"
            );
            report.unrunnable(rule::reduce_scatter::C1, operand.span, message).emit();
            return;
        }
        _ if part.zip(found).is_some_and(|(part, found)| part != found) => Kind::Unrunnable,
        _ => return,
    };
    expected[dimension] = part;
    let divisor = match size {
        Some(size) if part.is_none() => {
            format!(" with a divisor of {size} in dimension {dimension}")
        }
        _ => String::new(),
    };
    let message = format!("expected a result of shape {expected}{divisor}, found {}", result.shape);
    report
        .draft(kind, rule::reduce_scatter::C8, result.span, message)
        .label(
            operand.span,
            format!("each member gets one part of this, cut along dimension {dimension}"),
        )
        .maybe_help(groups.and_then(Groups::explain_size))
        .emit();
}

fn verify_sum(op: &RawOp, report: &mut Report) -> Verdict {
    let (operand, result) = (op.tensor_operand(0), op.tensor_result(0));
    Models::operands(op, Agreement::Compatible).require_one(
        rule::cross_replica_sum::same_type,
        0,
        op.results()[0],
        report,
    );
    if operand.shape.is_compatible_with(&result.shape) {
        report.infer(0, &operand.shape);
    }
    let rules = GroupRules {
        rank: rule::cross_replica_sum::groups,
        unique: rule::cross_replica_sum::groups,
        range: rule::cross_replica_sum::groups,
        grid: rule::cross_replica_sum::all_replicas,
        global_ids: None,
        numbering: Numbering::Padded,
        kind: Kind::Unrunnable,
    };
    let groups = Groups { ids: super::IdSpace::Replicas, channel: 0, ..rules.verify(op, report)? };
    report.finish(CollectiveOp::Grouped(Box::new(groups), Pattern::Sum))
}
