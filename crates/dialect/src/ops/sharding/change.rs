//! The shardings before and after a collective, and the checks that several collectives share.

use spec::{Rule, rule};

use super::axis::{self, Axis};
use super::site::Placement;
use super::syntax::{self, Dimension, Sharding, Syntax};
use super::{OUT_SHARDING, Reduction, placement, require_same_type};
use crate::definition::Field;
use crate::verify::{RawOp, Report, Reported};
use ir::Span;
use ir::diagnostic::counted;

/// What a collective makes of an operand that has no sharding.
#[derive(PartialEq)]
pub(super) enum Unsharded {
    Refused,
    Replicated,
}

pub(super) struct Change<'o, 'a> {
    op: &'o RawOp<'a>,
    pub(super) operand: Placement,
    pub(super) result: Placement,
}

impl<'o, 'a> Change<'o, 'a> {
    pub(super) fn new(
        op: &'o RawOp<'a>,
        unsharded: Unsharded,
        report: &mut Report,
    ) -> Result<Self, Reported> {
        require_same_type(op, report)?;
        let result = placement::verify_one(
            op.site(),
            op.attribute(OUT_SHARDING.name),
            OUT_SHARDING.name,
            op.results()[0],
            report,
        )?;
        let used = op.operation().operands[0];
        let operand = match op.site().sharding_of(used.value)? {
            Some(operand) => operand,
            None if unsharded == Unsharded::Replicated => {
                let sharding = Sharding {
                    mesh: result.sharding.mesh.clone(),
                    dimensions: vec![Dimension::default(); result.dimensions.len()],
                    replicated: Vec::new(),
                    unreduced: Vec::new(),
                    reduction: Reduction::Sum,
                    span: Span::UNKNOWN,
                };
                Placement { sharding, mesh: result.mesh.clone() }
            }
            None => {
                let draft = report.error(
                    rule::sdy::collective,
                    used.span.or(op.span()),
                    "the operand of this collective has no sharding",
                );
                return Err(draft.help("give it one with `sdy.sharding` where it is defined, or with `sdy.reshard`").emit());
            }
        };
        let change = Change { op, operand, result };
        let (before, after) = (change.operand.dimensions.len(), change.result.dimensions.len());
        if before != after {
            let message = format!(
                "expected a sharding of {}, like the operand's, found {after}",
                counted(before, "dimension")
            );
            return Err(change.fail(rule::sdy::collective, change.result.span, message, report));
        }
        Ok(change)
    }

    pub(super) fn fail(
        &self,
        rule: &'static Rule,
        span: Span,
        message: String,
        report: &mut Report,
    ) -> Reported {
        report
            .error(rule, span, message)
            .label(self.operand.span, "the sharding of the operand")
            .emit()
    }

    pub(super) fn read<T>(
        &self,
        field: Field,
        syntax: Syntax<T>,
        report: &mut Report,
    ) -> Result<T, Reported> {
        syntax.read(self.op.attribute(field.name), field.name, report)
    }

    pub(super) fn require_one_mesh(&self, report: &mut Report) -> Result<(), Reported> {
        if self.operand.mesh == self.result.mesh {
            return Ok(());
        }
        Err(self.fail(
            rule::sdy::collective,
            self.result.span,
            "the result must be on the mesh of the operand".to_owned(),
            report,
        ))
    }

    /// The axes that cut each dimension of the operand.
    pub(super) fn operand_axes(&self) -> Vec<Vec<Axis>> {
        self.operand.dimensions.iter().map(|dimension| dimension.axes.clone()).collect()
    }

    pub(super) fn require_result(
        &self,
        expected: &[Vec<Axis>],
        report: &mut Report,
    ) -> Result<(), Reported> {
        for (index, (expected, found)) in expected.iter().zip(&self.result.dimensions).enumerate() {
            if *expected != found.axes {
                let message = format!(
                    "expected dimension {index} of the result to be cut along `{}`, found `{}`",
                    axis::braced(expected),
                    axis::braced(&found.axes)
                );
                return Err(self.fail(rule::sdy::out_sharding, found.span, message, report));
            }
        }
        Ok(())
    }

    /// Reads one list of axes, in the order of the mesh.
    pub(super) fn sorted_axes(
        &self,
        field: Field,
        report: &mut Report,
    ) -> Result<Vec<Axis>, Reported> {
        let axes = self.read(field, syntax::AXES, report)?;
        axis::verify_lists([&axes[..]], &self.result.mesh, report)?;
        axis::verify_sub_axes(axes.iter(), &self.result.mesh, report)?;
        axis::verify_order(&axes, &format!("`{}`", field.name), &self.result.mesh, report)?;
        Ok(axes)
    }

    fn axes_by_dimension(
        &self,
        field: Field,
        report: &mut Report,
    ) -> Result<Vec<Vec<Axis>>, Reported> {
        let (lists, rank) =
            (self.read(field, syntax::AXIS_LISTS, report)?, self.result.dimensions.len());
        if lists.len() != rank {
            let message = format!(
                "expected a `{{...}}` for each dimension, so {rank}, found {}",
                lists.len()
            );
            return Err(report
                .error(rule::sdy::collective, self.op.attribute(field.name).span, message)
                .emit());
        }
        axis::verify_lists(lists.iter().map(Vec::as_slice), &self.result.mesh, report)?;
        Ok(lists)
    }

    /// Takes `axes` off the end of a dimension's.
    pub(super) fn gather(
        &self,
        cuts: &mut [Vec<Axis>],
        dimension: usize,
        axes: &[Axis],
        report: &mut Report,
    ) -> Result<(), Reported> {
        let kept = axes
            .iter()
            .rev()
            .find(|axis| !axis::remove_suffix(&mut cuts[dimension], axis, &self.result.mesh));
        kept.map_or(Ok(()), |axis| {
            let found = axis::braced(&self.operand.dimensions[dimension].axes);
            let message = format!("cannot take `{}` from dimension {dimension}: the operand's `{found}` does not end with that", axis::braced(axes));
            Err(self.fail(rule::sdy::gathered_axes, axis.span, message, report))
        })
    }

    /// The result lacks the axes of `field`, which are returned.
    pub(super) fn verify_gathered(
        &self,
        field: Field,
        report: &mut Report,
    ) -> Result<Vec<Axis>, Reported> {
        let (lists, mut expected) = (self.axes_by_dimension(field, report)?, self.operand_axes());
        for (dimension, axes) in lists.iter().enumerate() {
            self.gather(&mut expected, dimension, axes, report)?;
        }
        self.require_result(&expected, report).map(|()| lists.concat())
    }

    /// The result has the axes of `field` too, which are returned.
    pub(super) fn verify_sliced(
        &self,
        field: Field,
        report: &mut Report,
    ) -> Result<Vec<Axis>, Reported> {
        let (lists, mut expected) = (self.axes_by_dimension(field, report)?, self.operand_axes());
        for (cuts, axes) in expected.iter_mut().zip(&lists) {
            axes.iter().for_each(|next| axis::append(cuts, next, &self.result.mesh));
        }
        self.require_result(&expected, report).map(|()| lists.concat())
    }
}
