//! `sdy.sharding_rule`: how the dimensions of an op's values are made of shared factors.

use spec::rule;

use super::placement::{require_readable, shape};
use super::syntax::{Factor, Mapping, ShardingRule, factor_name};
use crate::verify::{Report, Reported, Typed};
use ir::Span;
use ir::diagnostic::counted;

pub(super) fn verify(
    found: &ShardingRule,
    span: Span,
    operands: &[Typed],
    results: &[Typed],
    report: &mut Report,
) -> Result<(), Reported> {
    verify_ranks(&found.operands, "operand", operands, span, report)?;
    verify_ranks(&found.results, "result", results, span, report)?;

    let mut fail = |factor: &Factor, flaw: &str| {
        let message = format!("factor `{}` {flaw}", factor_name(factor.index));
        Err(report.error(rule::sdy::factors, factor.span, message).emit())
    };
    let mappings = || found.operands.iter().chain(&found.results);
    let mut all = mappings().flat_map(factors).chain(found.sets.iter().flatten());
    if let Some(factor) = all.find(|factor| factor.index >= found.sizes.len()) {
        return fail(factor, "is given no size");
    }
    let mut last_user = vec![None; found.sizes.len()];
    for (position, mapping) in mappings().enumerate() {
        for dimension in &mapping.dimensions {
            for factor in dimension {
                if last_user[factor.index].replace(position) == Some(position) {
                    return fail(factor, "comes twice in one tensor");
                } else if dimension.len() > 1 && found.sizes[factor.index] == 1 {
                    return fail(factor, "has size 1, so it cannot share a dimension with others");
                }
            }
        }
    }
    if let Some(index) = last_user.iter().position(Option::is_none) {
        return fail(&Factor { index, span }, "belongs to no operand or result");
    }
    if let Some(pair) =
        found.sets.iter().flat_map(|set| set.windows(2)).find(|pair| pair[0].index >= pair[1].index)
    {
        return fail(&pair[1], "is out of order: a set lists its factors once each, from `i` on");
    }
    let mut set_of = vec![None; found.sizes.len()];
    for (set, name) in found.sets.iter().zip(["reduction", "need_replication", "permutation"]) {
        for factor in set {
            if let Some(other) = set_of[factor.index].replace(name) {
                return fail(factor, &format!("cannot be in both `{other}` and `{name}`"));
            }
        }
    }
    let reduced = found
        .results
        .iter()
        .flat_map(factors)
        .find(|factor| set_of[factor.index] == Some("reduction"));
    reduced.map_or(Ok(()), |factor| fail(factor, "is reduced, so no result can have it"))
}

fn factors(mapping: &Mapping) -> impl Iterator<Item = &Factor> {
    mapping.dimensions.iter().flatten()
}

fn verify_ranks(
    mappings: &[Mapping],
    noun: &str,
    values: &[Typed],
    span: Span,
    report: &mut Report,
) -> Result<(), Reported> {
    if mappings.len() != values.len() {
        let message = format!(
            "expected {}, one for each {noun}, found {}",
            counted(values.len(), "mapping"),
            mappings.len()
        );
        return Err(report.error(rule::sdy::mappings, span, message).emit());
    }
    for (mapping, &value) in mappings.iter().zip(values) {
        require_readable(value, report)?;
        let message = match shape(value.ty)
            .filter(|shape| shape.is_static())
            .map(|shape| shape.len())
        {
            None => format!("a sharding rule needs tensors of static shape, found `{}`", value.ty),
            Some(rank) if rank != mapping.dimensions.len() => {
                format!(
                    "expected factors for {}, found them for {}",
                    counted(rank, "dimension"),
                    mapping.dimensions.len()
                )
            }
            Some(_) if mapping.dimensions.iter().any(Vec::is_empty) => {
                "each dimension needs a factor".to_owned()
            }
            Some(_) => continue,
        };
        return Err(report
            .error(rule::sdy::mappings, mapping.span, message)
            .label(value.span, format!("the {noun}"))
            .emit());
    }
    Ok(())
}
