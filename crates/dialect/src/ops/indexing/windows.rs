//! The dimension numbers that `gather` and `scatter` share under different names.

use spec::Rule;

use crate::ops::layout::shared::dimensions_of;
use crate::verify::{Attr, Integers, Report, Reported, TensorValue, distinct_axes};
use ir::diagnostic::counted;
use ir::{Dim, Shape, Span, dims_compatible};

/// How windows of an operand are stacked in another tensor: the result of a `gather`, the updates of a `scatter`.
#[derive(Clone, Debug)]
pub struct Windows {
    /// The dimensions of the stack that run over a window, ascending. The others pick an index vector, in order.
    pub stack_dimensions: Vec<usize>,
    /// The dimension of the operand that each of `stack_dimensions` lies along, ascending.
    pub operand_dimensions: Vec<usize>,
    /// The dimension of the operand in which each component of an index vector is the start.
    pub index_map: Vec<usize>,
    /// Pairs of a dimension of the operand and one of the indices, which share their position.
    pub batching: Vec<(usize, usize)>,
    /// The rank of the indices if each of their elements is a whole vector.
    pub index_vector_dim: usize,
    pub indices_are_sorted: bool,
}

/// A list in the dimension numbers, and the rules that its entries are in range and not repeated.
#[derive(Clone, Copy)]
pub(super) struct List {
    pub(super) name: &'static str,
    pub(super) in_range: &'static Rule,
    pub(super) distinct: &'static Rule,
}

/// What one op calls the lists and their rules.
pub(super) struct Vocabulary {
    pub(super) window: List,
    pub(super) collapsed: List,
    pub(super) operand_batching: List,
    pub(super) index_batching: List,
    pub(super) index_map: List,
    pub(super) rank: &'static Rule,
    pub(super) index_vector_dim: &'static Rule,
    pub(super) index_vector_length: &'static Rule,
    pub(super) collapsed_ascends: &'static Rule,
    pub(super) batching_ascends: &'static Rule,
    pub(super) batching_avoids_vector: &'static Rule,
    pub(super) batching_pairs: &'static Rule,
    pub(super) batching_sizes: &'static Rule,
}

/// The dimension numbers of one op, about to be checked.
pub(super) struct Numbers<'a> {
    pub(super) names: &'static Vocabulary,
    pub(super) record: Attr<'a>,
    pub(super) operand: TensorValue<'a>,
    pub(super) indices: TensorValue<'a>,
}

impl<'a> Numbers<'a> {
    /// Checks each list by itself, so that all their faults are reported, and then how they fit together.
    pub(super) fn verify(
        &self,
        report: &mut Report,
        indices_are_sorted: bool,
    ) -> Result<Windows, Reported> {
        let names = self.names;
        let accounted = self.accounts_for_rank(report);
        let vector_dim = self.index_vector_dim(report);
        let window = vector_dim.and_then(|vector_dim| self.window(report, vector_dim));
        let collapsed = self.ascending(report, names.collapsed, names.collapsed_ascends);
        let batching = self.ascending(report, names.operand_batching, names.batching_ascends);
        let index_batching = self.dimensions(report, names.index_batching, self.indices);
        let index_map = self.dimensions(report, names.index_map, self.operand);

        let (batching, vector_dim) = (batching?, vector_dim?);
        let collapsed =
            collapsed.and_then(|list| self.avoids(report, names.collapsed, list, &batching));
        let index_map =
            index_map.and_then(|list| self.avoids(report, names.index_map, list, &batching));
        let covered = self.index_map_covers_vector(report, vector_dim);
        let pairs = self.pairs(report, &batching, &index_batching?, vector_dim)?;
        let collapsed = accounted.and(covered).and(collapsed)?;
        let is_in_window = |axis: &usize| !collapsed.contains(axis) && !batching.contains(axis);
        Ok(Windows {
            stack_dimensions: window?,
            operand_dimensions: (0..self.operand.rank()).filter(is_in_window).collect(),
            index_map: index_map?,
            batching: pairs,
            index_vector_dim: vector_dim,
            indices_are_sorted,
        })
    }

    pub(super) fn list(&self, list: List) -> Integers<'a> {
        self.record.field(list.name).integers()
    }

    fn dimensions(
        &self,
        report: &mut Report,
        list: List,
        owner: TensorValue,
    ) -> Result<Vec<usize>, Reported> {
        dimensions_of(report, (list.in_range, list.distinct), self.list(list), owner)
    }

    fn ascending(
        &self,
        report: &mut Report,
        list: List,
        rule: &'static Rule,
    ) -> Result<Vec<usize>, Reported> {
        let axes = self.dimensions(report, list, self.operand)?;
        ascends(report, rule, list.name, axes, self.list(list).span)
    }

    fn accounts_for_rank(&self, report: &mut Report) -> Result<(), Reported> {
        let lists = [self.names.window, self.names.collapsed, self.names.operand_batching];
        let [window, collapsed, batching] = lists.map(|list| self.list(list).values.len());
        let rank = self.operand.rank();
        if window + collapsed + batching == rank {
            return Ok(());
        }
        let [first, second, third] = lists.map(|list| list.name);
        let message = format!(
            "expected `{first}`, `{second}` and `{third}` to have {} in all, found {window} + {collapsed} + {batching}",
            counted(rank, "entry")
        );
        Err(report
            .error(self.names.rank, self.record.span, message)
            .label(self.operand.span, format!("this has rank {rank}"))
            .emit())
    }

    fn index_vector_dim(&self, report: &mut Report) -> Result<usize, Reported> {
        let (field, rank) = (self.record.field("index_vector_dim"), self.indices.rank());
        let found = field.integer().unwrap_or(0);
        usize::try_from(found).ok().filter(|&axis| axis <= rank).ok_or_else(|| {
            let message = format!("expected `index_vector_dim` from 0 to {rank}, found {found}");
            report
                .error(self.names.index_vector_dim, field.span, message)
                .label(self.indices.span, format!("this has rank {rank}"))
                .emit()
        })
    }

    fn window(&self, report: &mut Report, vector_dim: usize) -> Result<Vec<usize>, Reported> {
        let (names, list) = (self.names.window, self.list(self.names.window));
        let picking = self.indices.rank() - usize::from(vector_dim < self.indices.rank());
        let rank = picking + list.values.len();
        let axes = distinct_axes(list.values, rank).map_err(|flaw| {
            let is_repeat = matches!(flaw, crate::verify::AxisFlaw::Repeated { .. });
            let rule = if is_repeat { names.distinct } else { names.in_range };
            let help = format!(
                "the rank is {rank}: {} for `{}`, and {picking} to pick an index vector",
                list.values.len(),
                names.name
            );
            report
                .error(rule, list.span, flaw.to_string())
                .maybe_help((!is_repeat).then_some(help))
                .emit()
        })?;
        ascends(report, names.distinct, names.name, axes, list.span)
    }

    /// Fails if one of `axes` is a batching dimension too.
    fn avoids(
        &self,
        report: &mut Report,
        list: List,
        axes: Vec<usize>,
        batching: &[usize],
    ) -> Result<Vec<usize>, Reported> {
        let Some(axis) = axes.iter().find(|axis| batching.contains(axis)) else { return Ok(axes) };
        let other = self.names.operand_batching;
        let message = format!("dimension {axis} is in both `{}` and `{}`", list.name, other.name);
        Err(report
            .error(list.distinct, self.list(list).span, message)
            .label(self.list(other).span, "it is named here too")
            .emit())
    }

    fn index_map_covers_vector(
        &self,
        report: &mut Report,
        vector_dim: usize,
    ) -> Result<(), Reported> {
        let list = self.list(self.names.index_map);
        let (length, origin) = match self.indices.shape.get(vector_dim) {
            Some(&size) => (size, "the index vectors run along dimension"),
            None => (Some(1), "each element is an index vector, as this has no dimension"),
        };
        let Some(length) = length.filter(|&length| length != list.values.len() as i64) else {
            return Ok(());
        };
        let message = format!(
            "expected `{}` to be as long as an index vector, so {length}, found {}",
            self.names.index_map.name,
            list.values.len()
        );
        Err(report
            .error(self.names.index_vector_length, list.span, message)
            .label(self.indices.span, format!("{origin} {vector_dim}"))
            .emit())
    }

    fn pairs(
        &self,
        report: &mut Report,
        of_operand: &[usize],
        of_indices: &[usize],
        vector_dim: usize,
    ) -> Result<Vec<(usize, usize)>, Reported> {
        let (names, span) = (self.names, self.list(self.names.index_batching).span);
        if of_indices.contains(&vector_dim) {
            let message = format!(
                "dimension {vector_dim} is `index_vector_dim`, so it cannot be a batching dimension"
            );
            return Err(report.error(names.batching_avoids_vector, span, message).emit());
        }
        if of_operand.len() != of_indices.len() {
            let message = format!(
                "expected `{}` to be as long as `{}`, so {}, found {}",
                names.index_batching.name,
                names.operand_batching.name,
                of_operand.len(),
                of_indices.len()
            );
            return Err(report.error(names.batching_pairs, span, message).emit());
        }
        let (operand, indices) = (&self.operand.shape, &self.indices.shape);
        let pairs: Vec<_> = of_operand.iter().copied().zip(of_indices.iter().copied()).collect();
        let Some((a, b)) = pairs.iter().find(|&&(a, b)| !dims_compatible(operand[a], indices[b]))
        else {
            return Ok(pairs);
        };
        let message = format!(
            "dimension {b} of {indices} and dimension {a} of {operand} are a batching pair, but differ in size"
        );
        Err(report
            .error(names.batching_sizes, self.indices.span, message)
            .label(self.operand.span, format!("this has shape {operand}"))
            .emit())
    }
}

fn ascends(
    report: &mut Report,
    rule: &'static Rule,
    name: &str,
    axes: Vec<usize>,
    span: Span,
) -> Result<Vec<usize>, Reported> {
    if axes.is_sorted() {
        return Ok(axes);
    }
    Err(report.error(rule, span, format!("expected `{name}` to ascend, found {axes:?}")).emit())
}

impl Windows {
    /// One entry for each dimension of the stack: `of_window` of the position in `stack_dimensions`, or `of_indices`
    /// of the dimension of the indices.
    pub(super) fn stacked(
        &self,
        indices_rank: usize,
        of_window: impl Fn(usize) -> Dim,
        of_indices: impl Fn(usize) -> Dim,
    ) -> Shape {
        let picking = (0..indices_rank).filter(|&axis| axis != self.index_vector_dim);
        let mut dims: Vec<Dim> = picking.map(of_indices).collect();
        for (position, &axis) in self.stack_dimensions.iter().enumerate() {
            dims.insert(axis, of_window(position));
        }
        dims.into_iter().collect()
    }
}
