//! The work of a custom call that is also the work of an op, so that an engine may have a kernel for it.

use dialect::ops::reduction::Window;
use ir::RegionId;

use super::process::Process;
use crate::{Engine, Tensor, fast};

pub(crate) enum Shortcut<'a> {
    /// The first `kept` places of a stable sort. The comparator takes the first `parameters` elements of the pairs.
    Sort { comparator: RegionId, parameters: usize, dimension: usize, kept: usize },
    /// The values and indices of the greatest or least elements along the last dimension.
    TopK { k: usize, greatest: bool },
    /// The operands are the inputs, then their initial values.
    ReduceWindow { body: RegionId, window: &'a Window, places: &'a [usize] },
}

impl Process<'_> {
    /// `None` leaves the work to the caller, who also finds what may be wrong with a region.
    pub(crate) fn shortcut(&self, work: &Shortcut, operands: &[Tensor]) -> Option<Vec<Tensor>> {
        match self.run.settings.engine {
            Engine::Fast => fast::shortcut(self, work, operands),
            Engine::Reference => None,
        }
    }
}
