//! Watching a run op by op.

use dialect::ops::Op;
use dialect::ops::collective::{Groups, Pattern};
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::{OpId, RegionId, Type, ValueId};
use scalar::{Binary, Scalar};
use spec::rule;

use super::process::Process;
use crate::{Result, Settings, Tensor, Value, Values};

/// Sees each op of a run. An error from any method ends the run with that error.
///
/// The regions of calls, composites, branches, loops, asynchronous ops and manual computations are entered between
/// `before` and `after` of the op that runs them. The bodies of `reduce`, `sort`, `scatter` and the like are a part of
/// their op, and are not shown. (A sanitized run shows `scan`, and a body with loops or effects.) Neither are
/// terminators: `leave` has what they return.
///
/// The processes of a grid take turns, so their events interleave, but those of one process nest properly. A grid that
/// an op starts numbers its processes from 0, while the process that started it waits.
#[expect(unused_variables)]
pub trait OpObserver: Send + Sync {
    fn before(&self, op: &ObservedOp) -> Result<()> {
        Ok(())
    }

    /// A result may be replaced by another value of its type and shape.
    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()>;

    /// Also called for the body of the function that the run starts with.
    fn enter(&self, process: usize, region: RegionId, arguments: &[Value]) -> Result<()> {
        Ok(())
    }

    fn leave(&self, process: usize, region: RegionId, returned: &[Value]) -> Result<()> {
        Ok(())
    }
}

/// One execution of an op.
#[non_exhaustive]
pub struct ObservedOp<'a> {
    pub module: &'a VerifiedModule,
    pub id: OpId,
    /// The flattened id of the process in its grid.
    pub process: usize,
    /// With what only a run can tell filled in, such as the padding of `dynamic_pad`.
    pub op: &'a Op,
    pub operands: &'a [Value],
    /// With run-time sizes.
    pub operand_types: &'a [&'a Type],
    pub result_types: &'a [&'a Type],
    /// The values that nothing uses after this op.
    pub dying: &'a [ValueId],
    /// What the spec leaves open in the results. Empty before the op, and unless the run is sanitized.
    pub open: &'a [OpenElements],
    pub(crate) rerun: &'a dyn Rerun,
}

/// What each member of a group has offered, and this process's place in the group.
pub type Exchanged = (Vec<Vec<Tensor>>, usize);

pub(crate) trait Rerun {
    fn evaluate(&self, op: &Op, operands: Values, results: &[Scalar]) -> Result<Values>;
    fn exchange(
        &self,
        groups: &Groups,
        pattern: Pattern,
        offer: Vec<Tensor>,
    ) -> Result<Option<Exchanged>>;
}

impl ObservedOp<'_> {
    /// The same op on operands of the same shapes, with these element types for its results. Its effects happen again.
    pub fn evaluate(&self, operands: Values, results: &[Scalar]) -> Result<Values> {
        self.rerun.evaluate(self.op, operands, results)
    }

    /// Meets the other members of this collective's group, which must all call it. `None` for a process in no group.
    pub fn exchange(
        &self,
        groups: &Groups,
        pattern: Pattern,
        offer: Vec<Tensor>,
    ) -> Result<Option<Exchanged>> {
        self.rerun.exchange(groups, pattern, offer)
    }
}

impl Process<'_> {
    pub(crate) fn exchange(
        &self,
        op: OpId,
        groups: &Groups,
        pattern: Pattern,
        offer: Vec<Tensor>,
    ) -> Result<Option<Exchanged>> {
        let has_root = matches!(pattern, Pattern::Broadcast { .. } | Pattern::Reduce { .. });
        let Some(group) = self.member.group(groups, has_root)? else { return Ok(None) };
        let offers = self.member.meet(self.module(), op, groups.channel, &group, offer)?;
        Ok(group.iter().position(|&id| id == self.member.id).map(|place| (offers.to_vec(), place)))
    }
}

/// The elements of one result that the spec leaves open for one reason.
pub struct OpenElements {
    /// Its place among the results, with tuples flattened.
    pub result: usize,
    pub freedom: Freedom,
    /// In row-major order.
    pub mask: Vec<bool>,
    pub reason: String,
}

impl OpenElements {
    pub fn notice(&self) -> Finding {
        Finding::notice(rule::run::open_behaviour, self.reason.clone())
    }
}

/// What else than our value an open element may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Freedom {
    Any,
    /// Some other values, but not every one.
    Limited,
    /// As `Limited`, but our value is the one that programs which work on bits rely on.
    Wraparound,
    /// That of an eigenvector or singular vector with another sign or phase, or in another basis of its space.
    Basis,
    /// As `Basis`, and that of an eigenvalue or its vector in another place.
    Order,
}

impl Freedom {
    /// Whether an op treats integers as bits, which shows that the program means them to wrap around.
    pub fn means_wraparound(op: &Op) -> bool {
        use Binary::{And, Or, ShiftLeft, ShiftRightArithmetic, ShiftRightLogical, Xor};
        matches!(
            op,
            Op::Elementwise(ElementwiseOp::Binary(
                And | Or | Xor | ShiftLeft | ShiftRightArithmetic | ShiftRightLogical
            ))
        )
    }
}

/// What is being looked at in the ops that a process runs.
pub(crate) enum Watch {
    Nothing,
    /// Each op goes to the sanitizer and the observer.
    Ops,
    /// The sanitizer is running a scalar body again.
    Body(Box<BodyRun>),
}

impl Watch {
    pub(crate) fn of(settings: &Settings) -> Watch {
        if settings.sanitize || settings.op_observer.is_some() {
            Watch::Ops
        } else {
            Watch::Nothing
        }
    }
}

pub(crate) struct BodyRun {
    pub(crate) lanes: usize,
    /// A scalar of the body may then be a vector with an element for each lane.
    pub(crate) takes_vectors: bool,
    pub(crate) open: Option<OpenLanes>,
}

/// The lanes in which an op inside a body has met open behaviour, and what the first met.
pub(crate) type OpenLanes = (Vec<bool>, String);
