//! Judges each op on the operands that the back end itself computed. `spec/bounds.md` has the bounds.
//!
//! A [`Plan`] splits the values of our run into batches. For each batch the back end runs a program that returns them
//! (`shown`), while `replay` goes through our run again with the back end's values in place of ours.

mod bounds;
mod cause;
mod cursor;
mod execution;
mod measure;
mod numbers;
mod plan;
mod replay;
mod shown;
mod sums;
#[cfg(test)]
mod tests;

use dialect::verify::VerifiedModule;
use interpreter::{Result, Tensor, Values};
use ir::diagnostic::Finding;
use ir::{OpId, TensorType};

pub use cause::Cause;
pub use measure::{Fault, Worst};
pub use plan::Plan;

use crate::Verdict;

/// Reads the result at a position among a back end's, as the given type.
pub type Results = Box<dyn Fn(usize, &TensorType) -> Result<Tensor> + Send>;

/// Runs a program on the back end, with the inputs of our own run. Its entry has the id of ours.
pub type Backend<'a> = dyn FnMut(&VerifiedModule) -> Result<Results> + 'a;

#[derive(Default)]
pub struct Checked {
    /// The executions that were judged, in the order of the run. Of a very long run, the start.
    pub steps: Vec<Step>,
    /// How many there were in all.
    pub judged: usize,
    /// One for each op that missed its bound, in the order of the run.
    pub suspects: Vec<Suspect>,
    /// The ops that compute something and were never judged.
    pub unseen: Vec<OpId>,
    /// The ops in whose results the spec left something open.
    pub open: Vec<OpId>,
    /// Why the check ended early.
    pub interruption: Option<Finding>,
}

/// One execution of an op.
#[derive(Clone, Debug)]
pub struct Step {
    pub op: OpId,
    /// Of the loops around it, the outermost first.
    pub trips: Vec<usize>,
    pub verdict: Verdict,
    /// The largest share of its bound that the op's own error uses.
    pub share: f64,
    /// The error of that element.
    pub ulps: f64,
    /// The relative L2 distance from our own run, on a sample: all error so far.
    pub drift: f64,
}

/// An op that missed its bound. A compiler may have used other operands than it showed, so it may still be right.
pub struct Suspect {
    pub op: OpId,
    /// The execution that `fault` is about.
    pub trips: Vec<usize>,
    pub fault: Fault,
    /// Operands that are a few roundings off would not explain it.
    pub is_gross: bool,
    pub executions: usize,
    pub misses: usize,
    /// As the back end showed them, unless there was no room to keep them.
    pub operands: Option<Values>,
}
