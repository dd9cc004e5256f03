//! Watching a run op by op.

use dialect::ops::Op;
use ir::{OpId, RegionId, Type};

use crate::{Result, Value};

/// Sees each op of a run. An error from any method ends the run with that error.
///
/// The regions of calls, composites, branches, loops, asynchronous ops and manual computations are entered between
/// `before` and `after` of the op that runs them. The bodies of `reduce`, `sort`, `scatter` and the like are a part of
/// their op, and are not shown. Neither are terminators: `leave` has what they return.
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
    pub id: OpId,
    /// The flattened id of the process in its grid.
    pub process: usize,
    /// With what only a run can tell filled in, such as the padding of `dynamic_pad`.
    pub op: &'a Op,
    pub operands: &'a [Value],
    /// With run-time sizes.
    pub operand_types: &'a [&'a Type],
    pub result_types: &'a [&'a Type],
}
