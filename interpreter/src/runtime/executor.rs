//! What an engine is to the runtime.

use dialect::ops::Op;
use dialect::ops::reduction::Window;
use ir::RegionId;

use super::context::OpContext;
use super::process::Process;
use crate::{Result, Tensor, Values};

/// An engine. Ops and custom calls reach the one in charge only through this.
pub(crate) trait Executor: Sync {
    /// Runs a region that has a block and uses no outer value.
    fn run_isolated(
        &self,
        process: &mut Process,
        region: RegionId,
        arguments: Values,
    ) -> Result<Values>;

    /// Evaluates an op that nothing has planned.
    fn evaluate(&self, op: &Op, context: &mut OpContext) -> Result<Values>;

    /// `None` leaves the work to the caller, who also finds what may be wrong with a region.
    fn shortcut(
        &self,
        process: &Process,
        work: &Shortcut,
        operands: &[Tensor],
    ) -> Option<Vec<Tensor>>;
}

/// The work of a custom call that is also the work of an op, so that an engine may have a kernel for it.
pub(crate) enum Shortcut<'a> {
    /// The first `kept` places of a stable sort. The comparator takes the first `parameters` elements of the pairs.
    Sort { comparator: RegionId, parameters: usize, dimension: usize, kept: usize },
    /// The values and indices of the greatest or least elements along the last dimension.
    TopK { k: usize, greatest: bool },
    /// The operands are the inputs, then their initial values.
    ReduceWindow { body: RegionId, window: &'a Window, places: &'a [usize] },
}
