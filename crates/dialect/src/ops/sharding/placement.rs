//! A sharding, checked against its mesh, its value and the manual computations around it.

use spec::rule;

use super::axis::{self, Axis};
use super::site::{Placement, Site};
use super::syntax::{self, Sharding};
use crate::verify::{Attr, Report, Reported, Typed};
use ir::diagnostic::{Kind, counted};
use ir::{Shape, Type};

/// The sizes of a ranked tensor or buffer.
pub(super) fn shape(ty: &Type) -> Option<&Shape> {
    match ty {
        Type::Tensor(tensor) => Some(&tensor.shape),
        Type::Buffer(buffer) => Some(&buffer.shape),
        _ => None,
    }
}

/// MLIR gives these a shape, which we do not read.
pub(super) fn has_unread_shape(ty: &Type) -> bool {
    matches!(ty, Type::Opaque(text) if text.starts_with("vector") || text.starts_with("memref"))
}

pub(super) fn require_readable(value: Typed, report: &mut Report) -> Result<(), Reported> {
    if *value.ty == Type::Invalid {
        return Err(Report::already_reported());
    } else if has_unread_shape(value.ty) {
        let message = format!("cannot judge a sharding of `{}`", value.ty);
        return Err(report
            .draft(Kind::CannotJudge, rule::sdy::sharding, value.span, message)
            .emit());
    }
    Ok(())
}

/// Checks the `#sdy.sharding` of one value.
pub(super) fn verify_one(
    site: Site,
    attribute: Attr,
    name: &str,
    value: Typed,
    report: &mut Report,
) -> Result<Placement, Reported> {
    verify(site, syntax::SHARDING.read(attribute, name, report)?, Some(value), report)
}

/// Checks a `#sdy.sharding_per_value`. `noun` says what one of `values` is.
pub(super) fn verify_each(
    site: Site,
    attribute: Attr,
    name: &str,
    (noun, values): (&str, &[Typed]),
    report: &mut Report,
) -> Result<Vec<Placement>, Reported> {
    let shardings = syntax::SHARDINGS.read(attribute, name, report)?;
    // Without values, one sharding may say where the op itself runs.
    if shardings.len() != values.len() && (shardings.len(), values.len()) != (1, 0) {
        let message = format!(
            "expected {}, one for each {noun}, found {}",
            counted(values.len(), "sharding"),
            shardings.len()
        );
        return Err(report.error(rule::sdy::sharding_count, attribute.span, message).emit());
    }
    let verify =
        |(index, sharding)| verify(site, sharding, values.get::<usize>(index).copied(), report);
    let verdicts: Vec<_> = shardings.into_iter().enumerate().map(verify).collect();
    verdicts.into_iter().collect()
}

fn verify(
    site: Site,
    sharding: Sharding,
    value: Option<Typed>,
    report: &mut Report,
) -> Result<Placement, Reported> {
    let placed = site.place(sharding, report)?;
    let mesh = &placed.mesh;
    match value {
        Some(value) if !mesh.is_single_device() => verify_rank(&placed, value, report)?,
        Some(_) => require_bare(&placed, "a sharding on a single device", report)?,
        None => require_bare(&placed, "the sharding of an op without values", report)?,
    }
    let dimensions = placed.dimensions.iter().map(|dimension| &dimension.axes[..]);
    axis::verify_lists(
        dimensions.chain([&placed.replicated[..], &placed.unreduced]),
        mesh,
        report,
    )?;
    axis::verify_sub_axes(placed.axes(), mesh, report)?;
    axis::verify_order(&placed.replicated, "`replicated` axes", mesh, report)?;
    axis::verify_order(&placed.unreduced, "`unreduced` axes", mesh, report)?;
    for dimension in &placed.dimensions {
        if dimension.priority.is_some() && !dimension.is_open && dimension.axes.is_empty() {
            let draft = report.error(
                rule::sdy::priority,
                dimension.span,
                "a closed dimension without axes cannot have a priority",
            );
            return Err(draft.help("drop the priority, or open the dimension with `{?}`").emit());
        }
    }
    require_free(site, placed.axes(), report)?;
    Ok(placed)
}

fn require_bare(sharding: &Sharding, what: &str, report: &mut Report) -> Result<(), Reported> {
    if sharding.dimensions.is_empty() && sharding.axes().next().is_none() {
        return Ok(());
    }
    let draft = report.error(
        rule::sdy::sharding,
        sharding.span,
        format!("{what} can have no dimensions and no axes"),
    );
    Err(draft.help("write only `[]` after the mesh").emit())
}

fn verify_rank(sharding: &Sharding, mut value: Typed, report: &mut Report) -> Result<(), Reported> {
    if let Type::Tuple(parts) = value.ty {
        let [only] = &parts[..] else {
            let message =
                format!("expected a tuple of one element for a sharding, found `{}`", value.ty);
            return Err(report
                .error(rule::sdy::sharding, sharding.span, message)
                .label(value.span, "the value's type")
                .emit());
        };
        value.ty = only;
    }
    require_readable(value, report)?;
    let (message, label) = match (shape(value.ty).map(|shape| shape.len()), value.ty) {
        (Some(rank), _) if rank == sharding.dimensions.len() => return Ok(()),
        (Some(rank), _) => (
            format!(
                "expected a `{{...}}` for each dimension, so {rank}, found {}",
                sharding.dimensions.len()
            ),
            format!("this has rank {rank}"),
        ),
        (None, Type::Unranked(_)) => (
            format!("a sharding needs a ranked tensor, found `{}`", value.ty),
            "this has no rank".to_owned(),
        ),
        (None, ty) => return require_bare(sharding, &format!("a sharding of `{ty}`"), report),
    };
    Err(report.error(rule::sdy::sharding, sharding.span, message).label(value.span, label).emit())
}

/// None of `axes` is manual around the op.
pub(super) fn require_free<'a>(
    site: Site,
    axes: impl IntoIterator<Item = &'a Axis>,
    report: &mut Report,
) -> Result<(), Reported> {
    let bound = site.bound_axes();
    for axis in axes {
        if let Some(manual) = bound.iter().find(|manual| manual.overlaps(axis)) {
            let message = format!(
                "axis `{axis}` cannot be used inside a computation that is manual along it"
            );
            let draft = report.error(rule::sdy::bound_axes, axis.span, message);
            return Err(draft.label(manual.span, "made manual here").emit());
        }
    }
    Ok(())
}
