//! A sharding, checked against its mesh and its tensor.

use spec::rule;

use super::syntax::{AxisText, MeshSource, ShardingText};
use super::{AxisPart, Mesh};
use crate::verify::{RawOp, Report, Reported, Typed};
use ir::diagnostic::Kind;
use ir::{Span, Type};

pub(super) struct Placement {
    pub(super) mesh: Mesh,
    /// For each dimension, the axes that cut it.
    pub(super) dimensions: Vec<Vec<AxisPart>>,
    pub(super) unreduced: Vec<AxisPart>,
}

pub(super) fn parts(mesh: &Mesh, axes: &[AxisText]) -> Result<Vec<AxisPart>, String> {
    axes.iter().map(|axis| mesh.part(&axis.name, axis.factor)).collect()
}

pub(super) fn resolve(
    text: &ShardingText,
    value: Typed,
    span: Span,
    op: &RawOp,
    report: &mut Report,
) -> Result<Placement, Reported> {
    let mesh = match &text.mesh {
        MeshSource::Inline(mesh) => {
            mesh.build().map_err(|flaw| report.error(rule::sdy::mesh, span, flaw).emit())?
        }
        MeshSource::Symbol(name) => match op.symbol(name).map(|id| &op.module()[id]) {
            Some(symbol) if symbol.name == "sdy.mesh" => {
                Mesh::of_symbol(symbol).map_err(|_| Report::already_reported())?
            }
            _ => {
                let message = format!("there is no `sdy.mesh @{name}` in this module");
                return Err(report.error(rule::sdy::sharding, span, message).emit());
            }
        },
    };
    let rank = match value.ty {
        Type::Tensor(tensor) => tensor.rank(),
        Type::Unranked(_) => {
            let message = format!("a sharding needs a ranked tensor, found `{}`", value.ty);
            return Err(report.error(rule::sdy::sharding, value.span, message).emit());
        }
        Type::Buffer(_) | Type::Tuple(_) => {
            let message = format!("cannot judge a sharding of `{}`", value.ty);
            return Err(report
                .draft(Kind::CannotJudge, rule::sdy::sharding, value.span, message)
                .emit());
        }
        _ => 0,
    };
    // A value that lives on a single device has no entries.
    let is_whole = !mesh.has_axes() && text.dimensions.is_empty();
    if text.dimensions.len() != rank && !is_whole {
        let message = format!(
            "expected a `{{...}}` for each dimension, so {rank}, found {}",
            text.dimensions.len()
        );
        let draft = report.error(rule::sdy::sharding, span, message);
        return Err(draft.label(value.span, format!("this has rank {rank}")).emit());
    }
    place(mesh, text).map_err(|flaw| report.error(rule::sdy::sharding, span, flaw).emit())
}

fn place(mesh: Mesh, text: &ShardingText) -> Result<Placement, String> {
    let dimensions =
        text.dimensions.iter().map(|axes| parts(&mesh, axes)).collect::<Result<Vec<_>, _>>()?;
    let (replicated, unreduced) = (parts(&mesh, &text.replicated)?, parts(&mesh, &text.unreduced)?);
    mesh.require_disjoint(&[&dimensions.concat()[..], &replicated, &unreduced].concat())?;
    Ok(Placement { mesh, dimensions, unreduced })
}
