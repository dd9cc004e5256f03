//! What propagation leaves in a program: data flow edges, and the record of how shardings spread.

use spec::rule;

use super::site::Site;
use super::syntax::Edge;
use super::{
    MANUAL_COMPUTATION, NAMED_COMPUTATION, SHAPED, SHARDING, ShardingOp, optional, placement,
    require_same_type,
};
use crate::definition::{Definition, Form, NumericClass, Slot, Syntax, Vhlo};
use crate::verify::{RawOp, Report, Reported, Verdict};
use ir::diagnostic::counted;
use ir::{Span, Type};

const RESULT: &[Slot] = &[Slot::one("result", SHAPED)];

pub(super) const DATA_FLOW_EDGE: Definition = Definition::new(
    "sdy.data_flow_edge",
    Form::Own(Syntax::data_flow_edge_form, " %x sharding=<...> : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_edge,
)
.operands(&[Slot::one("input", SHAPED)])
.results(RESULT)
.attributes(&[optional(SHARDING)]);

pub(super) const FUNC_DATA_FLOW_EDGE: Definition = Definition::new(
    "sdy.func_data_flow_edge",
    Form::Own(Syntax::func_data_flow_edge_form, " %x : type"),
    Vhlo::Absent,
    NumericClass::Exact,
    verify_function_edge,
)
.operands(&[Slot::one("operand", SHAPED)])
.results(RESULT);

fn verify_edge(op: &RawOp, report: &mut Report) -> Verdict {
    verify_operand(op, report)?;
    let has_own_sharding = |name: &str| {
        name.starts_with("sdy.") && ![MANUAL_COMPUTATION, NAMED_COMPUTATION].contains(&name)
    };
    if let Some(definer) = op.defining_op(0).filter(|definer| has_own_sharding(&definer.name)) {
        let message = format!("the result of `{}` cannot have a data flow edge", definer.name);
        report
            .error(rule::sdy::data_flow_edge, op.span(), message)
            .label(definer.span, "defined here")
            .emit();
    }
    let sharding = op.attribute(SHARDING.name);
    if sharding.value.is_some() {
        placement::verify_one(op.site(), sharding, SHARDING.name, op.results()[0], report)?;
    }
    report.finish(ShardingOp::Identity)
}

fn verify_function_edge(op: &RawOp, report: &mut Report) -> Verdict {
    verify_operand(op, report)?;
    let (site, value) = (op.site(), op.operation().operands[0].value);
    let source = site.definer(value).or(site.owner(value));
    if let Some(source) = source.filter(|source| {
        !source.damaged && !matches!(source.name.as_str(), "func.func" | "func.call")
    }) {
        let message = format!(
            "expected an argument of a function or a result of a call, found a value of `{}`",
            source.name
        );
        report
            .error(rule::sdy::data_flow_edge, op.span(), message)
            .label(source.span, "defined here")
            .emit();
    }
    report.finish(ShardingOp::Identity)
}

fn verify_operand(op: &RawOp, report: &mut Report) -> Result<(), Reported> {
    require_same_type(op, report)?;
    let (own, result) = (op.operation().operands[0], op.results()[0]);
    if matches!(result.ty, Type::Unranked(_))
        || placement::shape(result.ty).is_some_and(|shape| !shape.is_static())
    {
        let message = format!("expected a static shape, found `{}`", result.ty);
        report.error(rule::sdy::data_flow_edge, result.span, message).emit();
    }
    let uses = op.site().uses(own.value);
    if uses.len() > 1 {
        let other = uses.iter().copied().find(|&span| span != own.span).unwrap_or_default();
        let draft = report.error(
            rule::sdy::data_flow_edge,
            own.span.or(op.span()),
            "a data flow edge must be the only user of its operand",
        );
        draft.label(other, "also used here").help("use the result of the edge instead").emit();
    }
    Ok(())
}

pub(super) fn verify_propagation(
    site: Site,
    edges: &[Edge],
    span: Span,
    report: &mut Report,
) -> Result<(), Reported> {
    let op = site.op();
    let mut fail = |span, message: String| {
        Err(report.error(rule::sdy::propagation_edges, span, message).emit())
    };
    let operands: Vec<_> = op.operand_values().collect();
    let mut meshes = Vec::new();
    for end in edges.iter().flat_map(|edge| &edge.ends) {
        let (noun, values) =
            if end.is_result { ("result", &op.results[..]) } else { ("operand", &operands[..]) };
        let Some(&value) = usize::try_from(end.index).ok().and_then(|index| values.get(index))
        else {
            return fail(
                end.span,
                format!(
                    "there is no {noun} {}: the op has {}",
                    end.index,
                    counted(values.len(), noun)
                ),
            );
        };
        meshes.extend(site.sharding_of(value)?.map(|placed| placed.mesh));
    }
    let Some(mesh) = meshes.iter().find(|mesh| !mesh.is_empty()).or(meshes.first()) else {
        return fail(span, "none of the values that these edges join has a sharding".to_owned());
    };
    if meshes.iter().any(|other| !other.is_empty() && other != mesh) {
        return fail(span, "the values that these edges join are on different meshes".to_owned());
    }
    let unknown = edges.iter().find(|edge| mesh.axis(&edge.axis.name).is_none());
    unknown.map_or(Ok(()), |edge| fail(edge.axis.span, mesh.lacks(&edge.axis.name)))
}
