//! Collectives that only move data: `all_gather` and `all_to_all`.

use spec::{Rule, rule};

use super::groups::{
    CHANNEL, GLOBAL_IDS, GroupRules, Numbering, REPLICA_GROUPS, verify_global_channel,
};
use super::{CollectiveOp, Groups, OPERANDS, Pattern, RESULTS, Rows};
use crate::definition::{AttributeKind, Definition, Field, Form, NumericClass, Vhlo};
use crate::ops::control::{Agreement, Models};
use crate::verify::{RawOp, Report, Reported, TensorValue, Verdict, distinct_axes};
use ir::diagnostic::Kind;
use ir::{Dim, TensorType};

const GATHER_DIMENSION: Field = Field::required("all_gather_dim", AttributeKind::I64);
const SPLIT_DIMENSION: Field = Field::required("split_dimension", AttributeKind::I64);
const CONCAT_DIMENSION: Field = Field::required("concat_dimension", AttributeKind::I64);
const SPLIT_COUNT: Field = Field::required("split_count", AttributeKind::I64);

pub(super) const ALL_GATHER: Definition = Definition::new(
    "stablehlo.all_gather",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Exact,
    verify_all_gather,
)
.operands(OPERANDS)
.results(RESULTS)
.attributes(&[GATHER_DIMENSION, REPLICA_GROUPS, CHANNEL.rule(rule::all_gather::I4), GLOBAL_IDS]);

pub(super) const ALL_TO_ALL: Definition = Definition::new(
    "stablehlo.all_to_all",
    Form::Generic,
    Vhlo::Versions(2),
    NumericClass::Exact,
    verify_all_to_all,
)
.operands(OPERANDS)
.results(RESULTS)
.attributes(&[
    SPLIT_DIMENSION,
    CONCAT_DIMENSION,
    SPLIT_COUNT,
    REPLICA_GROUPS,
    CHANNEL.rule(rule::all_to_all::I6),
]);

/// The attribute `field` as a dimension that each of `tensors` has.
pub(super) fn dimension_of(
    rule: &'static Rule,
    field: Field,
    tensors: &[TensorValue],
    op: &RawOp,
    report: &mut Report,
) -> Result<usize, Reported> {
    let attribute = op.attribute(field.name);
    let axis = attribute.integer().unwrap_or_default();
    for tensor in tensors {
        if let Err(flaw) = distinct_axes(&[axis], tensor.rank()) {
            let draft = report.error(rule, attribute.span, flaw.to_string());
            return Err(draft
                .label(tensor.span, format!("this has rank {}", tensor.rank()))
                .emit());
        }
    }
    usize::try_from(axis).map_err(|_| {
        report
            .error(rule, attribute.span, format!("expected a dimension of 0 or more, found {axis}"))
            .emit()
    })
}

/// Each operand with its result, once their numbers and element types agree.
fn paired<'a>(
    rule: &'static Rule,
    op: &RawOp<'a>,
    report: &mut Report,
) -> Result<Vec<(TensorValue<'a>, TensorValue<'a>)>, Reported> {
    let count = op.results().len();
    if !Models::operands(op, Agreement::Exact).require_count(
        rule,
        "result",
        count,
        op.span(),
        report,
    ) {
        return Err(Report::already_reported());
    }
    let pairs: Vec<_> = op.tensor_operands().into_iter().zip(op.tensor_results()).collect();
    for &(operand, result) in &pairs {
        report.same_element_type(rule, operand, result);
    }
    Ok(pairs)
}

fn verify_all_gather(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = GroupRules {
        rank: rule::all_gather::I3,
        unique: rule::all_gather::C2,
        grid: rule::all_gather::C3,
        range: rule::all_gather::C4,
        global_ids: Some(rule::all_gather::C5),
        numbering: Numbering::Complete,
        kind: Kind::Invalid,
    };
    let groups = rules.verify(op, report);
    verify_global_channel(rule::all_gather::C5, Kind::Warning, op, report);
    let pairs = paired(rule::all_gather::C6, op, report)?;

    // The official verifier looks at nothing after the first pair with a dynamic size along the dimension.
    let axis =
        op.attribute(GATHER_DIMENSION.name).integer().and_then(|axis| usize::try_from(axis).ok());
    let is_dynamic =
        |tensor: &TensorValue| axis.and_then(|axis| tensor.shape.get(axis)) == Some(&None);
    let last_judged =
        pairs.iter().position(|(operand, result)| is_dynamic(operand) || is_dynamic(result));
    let judged = last_judged.map_or(pairs.len(), |last| last + 1);
    let operands = &op.tensor_operands()[..judged];
    let dimension = dimension_of(rule::all_gather::C1, GATHER_DIMENSION, operands, op, report)?;
    for (index, &(operand, result)) in pairs.iter().enumerate() {
        let kind = if index < judged { Kind::Invalid } else { Kind::Unrunnable };
        verify_gathered(kind, dimension, groups.as_ref().ok(), (operand, result), op, report);
    }
    report.finish(CollectiveOp::Grouped(Box::new(groups?), Pattern::AllGather { dimension }))
}

fn verify_gathered(
    kind: Kind,
    dimension: usize,
    groups: Option<&Groups>,
    (operand, result): (TensorValue, TensorValue),
    op: &RawOp,
    report: &mut Report,
) {
    let Some(&size) = operand.shape.get(dimension) else {
        let message =
            format!("there is no dimension {dimension} in a tensor of rank {}", operand.rank());
        report.draft(kind, rule::all_gather::C1, operand.span, message).emit();
        return;
    };
    if size == Some(0) && !op.at_run_time() {
        let message = format!("cannot gather along dimension {dimension}, whose size is 0");
        report.draft(kind, rule::all_gather::nonempty_dimension, operand.span, message).emit();
        return;
    }
    let members = groups.and_then(Groups::size);
    let least = size.zip(members).and_then(|(size, (members, _))| size.checked_mul(members));
    let exact = members.is_some_and(|(_, exact)| exact);
    let mut expected = operand.shape.clone();
    expected[dimension] = None;
    let fits_elsewhere = expected.is_compatible_with(&result.shape);
    let found = result.shape.get(dimension).copied().flatten();
    let misses =
        |unit: Dim| found.zip(unit).is_some_and(|(found, unit)| unit != 0 && found % unit != 0);
    let kind = match () {
        _ if !fits_elsewhere || misses(size) => kind,
        _ if misses(least) || exact && found.zip(least).is_some_and(|(a, b)| a != b) => {
            Kind::Unrunnable
        }
        _ => return,
    };
    expected[dimension] = least.filter(|_| exact);
    let multiple = match least.or(size) {
        Some(unit) if expected[dimension].is_none() => {
            format!(" with a multiple of {unit} in dimension {dimension}")
        }
        _ => String::new(),
    };
    let message =
        format!("expected a result of shape {expected}{multiple}, found {}", result.shape);
    report
        .draft(kind, rule::all_gather::C6, result.span, message)
        .label(
            operand.span,
            format!("one of these from each member is joined along dimension {dimension}"),
        )
        .maybe_help(groups.and_then(Groups::explain_size))
        .emit();
}

fn verify_all_to_all(op: &RawOp, report: &mut Report) -> Verdict {
    let rules = GroupRules {
        rank: rule::all_to_all::I5,
        unique: rule::all_to_all::C5,
        grid: rule::all_to_all::C6,
        range: rule::all_to_all::C7,
        global_ids: None,
        numbering: Numbering::Complete,
        kind: Kind::Invalid,
    };
    let groups = rules.verify(op, report);
    let operands = op.tensor_operands();
    let split = dimension_of(rule::all_to_all::C1, SPLIT_DIMENSION, &operands, op, report);
    let concat = dimension_of(rule::all_to_all::C3, CONCAT_DIMENSION, &operands, op, report);
    let attribute = op.attribute(SPLIT_COUNT.name);
    let count = attribute.integer().unwrap_or_default();
    if count <= 0 {
        let message = format!("expected a positive `split_count`, found {count}");
        return Err(report.error(rule::all_to_all::C4, attribute.span, message).emit());
    }
    if let Ok(groups) = &groups {
        let members = groups.size().map_or(0, |(members, _)| members);
        if members != count {
            let kind = if matches!(groups.rows, Rows::Mesh(..)) {
                Kind::Unrunnable
            } else {
                Kind::Invalid
            };
            let message = format!(
                "expected groups of {count}, one member for each part, found groups of {members}"
            );
            let draft = report.draft(
                kind,
                rule::all_to_all::C8,
                op.attribute(REPLICA_GROUPS.name).span,
                message,
            );
            draft.label(attribute.span, "the number of parts").emit();
        }
    }

    let pairs = paired(rule::all_to_all::C9, op, report)?;
    let (split_dimension, concat_dimension) = (split?, concat?);
    for (index, (operand, result)) in pairs.into_iter().enumerate() {
        if let Some(size) = operand.shape[split_dimension].filter(|size| size % count != 0) {
            let message = format!(
                "cannot cut dimension {split_dimension}, of size {size}, into {count} equal parts"
            );
            let draft = report.error(rule::all_to_all::C2, operand.span, message);
            draft.label(attribute.span, "the number of parts").emit();
            continue;
        }
        let exchange = |dims: &mut [Dim]| {
            dims[split_dimension] = dims[split_dimension].map(|size| size / count);
            dims[concat_dimension] = dims[concat_dimension].map(|size| size.saturating_mul(count));
        };
        let mut shape = operand.shape.clone();
        let mut bounds: Vec<Dim> = (0..operand.rank()).map(|axis| operand.bound(axis)).collect();
        exchange(&mut shape);
        exchange(&mut bounds);
        let expected = TensorType::new(shape, operand.element.clone()).with_bounds(&bounds);
        if let Some(error) = report.result_type(rule::all_to_all::C9, index, result, &expected) {
            let origin = format!(
                "{count} parts of this, cut along dimension {split_dimension} and joined along {concat_dimension}"
            );
            error.label(operand.span, origin).emit();
        }
    }
    let pattern = Pattern::AllToAll { split_dimension, concat_dimension };
    report.finish(CollectiveOp::Grouped(Box::new(groups?), pattern))
}
