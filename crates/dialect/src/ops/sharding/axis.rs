//! An axis as a sharding names it, and the rules of a list of them.

use std::fmt;

use rustc_hash::FxHashMap;
use spec::rule;

use super::Mesh;
use crate::verify::{Report, Reported};
use ir::display::{Quoted, list};
use ir::{Name, Span};

/// `"x"`, or the sub-axis `"x":(before)size`.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) name: Name,
    pub(super) factor: Option<(i64, i64)>,
    /// It plays no part in equality.
    pub(super) span: Span,
}

impl PartialEq for Axis {
    fn eq(&self, other: &Axis) -> bool {
        self.name == other.name && self.factor == other.factor
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Quoted(self.name.as_bytes()).fmt(f)?;
        self.factor.map_or(Ok(()), |(before, size)| write!(f, ":({before}){size}"))
    }
}

impl Axis {
    /// The product of the factors of the whole axis that come before this one.
    fn start(&self) -> i64 {
        self.factor.map_or(1, |(before, _)| before)
    }

    /// The same with this one included. A whole axis reaches past any of its parts.
    fn end(&self) -> i64 {
        self.factor.map_or(i64::MAX, |(before, size)| before.saturating_mul(size))
    }

    fn whole_size(&self, mesh: &Mesh) -> i64 {
        mesh.axis(&self.name).map_or(1, |(_, size)| size as i64)
    }

    pub(super) fn size(&self, mesh: &Mesh) -> i64 {
        self.factor.map_or_else(|| self.whole_size(mesh), |(_, size)| size)
    }

    pub(super) fn overlaps(&self, other: &Axis) -> bool {
        let is_whole = self.factor.is_none() || other.factor.is_none();
        self.name == other.name
            && (is_whole || self.start() < other.end() && other.start() < self.end())
    }

    pub(super) fn contains(&self, other: &Axis) -> bool {
        self.name == other.name && self.start() <= other.start() && other.end() <= self.end()
    }

    pub(super) fn mesh_order(&self, mesh: &Mesh) -> (Option<usize>, i64, i64) {
        (mesh.axis(&self.name).map(|(position, _)| position), self.start(), self.end())
    }

    /// The one axis that this and `next` make, if `next` goes on where this ends.
    fn merged(&self, next: &Axis, mesh: &Mesh) -> Option<Axis> {
        let ((before, size), (middle, next_size)) = self.factor.zip(next.factor)?;
        let factor = (before, size.saturating_mul(next_size));
        (self.name == next.name && self.end() == middle).then(|| Axis {
            factor: Some(factor).filter(|&factor| factor != (1, self.whole_size(mesh))),
            ..self.clone()
        })
    }
}

/// `{"x", "y"}`
pub(super) fn braced(axes: &[Axis]) -> String {
    format!("{{{}}}", list(axes))
}

/// The number of shards that `axes` cut a dimension into.
pub(super) fn shard_count<'a>(axes: impl IntoIterator<Item = &'a Axis>, mesh: &Mesh) -> i64 {
    axes.into_iter().fold(1, |count, axis| count.saturating_mul(axis.size(mesh)))
}

pub(super) fn append(axes: &mut Vec<Axis>, next: &Axis, mesh: &Mesh) {
    match axes.last().and_then(|last| last.merged(next, mesh)) {
        Some(merged) => *axes.last_mut().expect("it has just been merged") = merged,
        None => axes.push(next.clone()),
    }
}

/// Takes `suffix` off the end of `axes`, and says whether they ended with it.
pub(super) fn remove_suffix(axes: &mut Vec<Axis>, suffix: &Axis, mesh: &Mesh) -> bool {
    let Some(last) = axes.last_mut().filter(|last| last.name == suffix.name) else { return false };
    if last == suffix {
        axes.pop();
        return true;
    }
    let (start, end) = (last.start(), last.end().min(last.whole_size(mesh)));
    let is_suffix = suffix.end() == end && start < suffix.start();
    if is_suffix {
        last.factor = Some((start, suffix.start() / start.max(1)));
    }
    is_suffix
}

/// `axes` with each cut into sub-axes where one of `others` begins or ends inside it.
pub(super) fn split(axes: &[Axis], others: &[Axis], mesh: &Mesh) -> Vec<Axis> {
    let mut pieces = Vec::new();
    for axis in axes {
        let (mut start, end) = (axis.start(), axis.end().min(axis.whole_size(mesh)));
        let overlapping = others.iter().filter(|other| other.overlaps(axis));
        let mut borders: Vec<i64> =
            overlapping.flat_map(|other| [other.start(), other.end()]).collect();
        borders.sort_unstable();
        let mut rest = axis.clone();
        for border in borders {
            if 0 < start
                && start < border
                && border < end
                && border % start == 0
                && end % border == 0
            {
                pieces.push(Axis { factor: Some((start, border / start)), ..axis.clone() });
                (start, rest.factor) = (border, Some((border, end / border)));
            }
        }
        pieces.push(rest);
    }
    pieces
}

/// `axes` in the order of the mesh, with neighbouring sub-axes merged.
pub(super) fn union<'a>(axes: impl Iterator<Item = &'a Axis>, mesh: &Mesh) -> Vec<Axis> {
    let (mut sorted, mut merged) = (axes.collect::<Vec<_>>(), Vec::new());
    sorted.sort_by_key(|axis| axis.mesh_order(mesh));
    sorted.into_iter().for_each(|axis| append(&mut merged, axis, mesh));
    merged
}

/// Each axis is one of the mesh and comes once in all `lists`, and none is split needlessly.
pub(super) fn verify_lists<'a>(
    lists: impl IntoIterator<Item = &'a [Axis]>,
    mesh: &Mesh,
    report: &mut Report,
) -> Result<(), Reported> {
    let mut seen = FxHashMap::default();
    for axes in lists {
        for axis in axes {
            if mesh.axis(&axis.name).is_none() {
                return Err(report
                    .error(rule::sdy::axes, axis.span, mesh.lacks(&axis.name))
                    .emit());
            }
            if let Some(first) = seen.insert((&axis.name, axis.factor), axis.span) {
                let draft = report.error(
                    rule::sdy::axes,
                    axis.span,
                    format!("axis `{axis}` is used twice"),
                );
                return Err(draft.label(first, "first used here").emit());
            }
        }
        for pair in axes.windows(2) {
            if let Some(merged) = pair[0].merged(&pair[1], mesh) {
                let message = format!(
                    "`{}` and `{}` are neighbours, and must be written as one axis",
                    pair[0], pair[1]
                );
                let draft = report.error(rule::sdy::axes, pair[1].span, message);
                return Err(draft.help(format!("write `{merged}`")).emit());
            }
        }
    }
    Ok(())
}

/// Each sub-axis is a proper factor of its axis, and no two of `axes` share a part.
pub(super) fn verify_sub_axes<'a>(
    axes: impl Iterator<Item = &'a Axis>,
    mesh: &Mesh,
    report: &mut Report,
) -> Result<(), Reported> {
    let mut axes: Vec<&Axis> = axes.collect();
    for axis in &axes {
        let (Some((before, size)), whole) = (axis.factor, axis.whole_size(mesh)) else { continue };
        let message = if before < 1 || size < 2 {
            format!(
                "expected a sub-axis `(m)k` with m of 1 or more and k of 2 or more, found `{axis}`"
            )
        } else if whole % axis.end() != 0 {
            format!("`{axis}` is not a factor of its axis, whose size is {whole}")
        } else if size == whole {
            format!("`{axis}` is the whole axis, and must be written without `:(1){size}`")
        } else {
            continue;
        };
        return Err(report.error(rule::sdy::sub_axes, axis.span, message).emit());
    }
    axes.sort_by_key(|axis| (&axis.name, axis.start()));
    axes.windows(2).find(|pair| pair[0].overlaps(pair[1])).map_or(Ok(()), |pair| {
        let draft = report.error(
            rule::sdy::sub_axes,
            pair[1].span,
            format!("`{}` overlaps `{}`", pair[1], pair[0]),
        );
        Err(draft.label(pair[0].span, "the other use").emit())
    })
}

/// `what` names the list.
pub(super) fn verify_order(
    axes: &[Axis],
    what: &str,
    mesh: &Mesh,
    report: &mut Report,
) -> Result<(), Reported> {
    let swapped = axes.windows(2).find(|pair| pair[0].mesh_order(mesh) > pair[1].mesh_order(mesh));
    swapped.map_or(Ok(()), |pair| {
        let message = format!(
            "{what} must be in the order of the mesh, where `{}` comes before `{}`",
            pair[1], pair[0]
        );
        let help = format!("write `{}`", braced(&union(axes.iter(), mesh)));
        Err(report.error(rule::sdy::axis_order, pair[1].span, message).help(help).emit())
    })
}
