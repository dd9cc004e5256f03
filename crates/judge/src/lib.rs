//! Judges another back end's results against ours. `docs/expect.md` has the method.

mod comparison;
mod derived;
mod evidence;
mod model;
pub mod op_check;
mod open;
mod profile;
mod stated;
mod steering;
mod subject;
mod trial;

use interpreter::{Result, Settings, Tensor};

pub use comparison::{Comparison, Element, Mismatch, Reason, TensorComparison, Verdict};
pub use evidence::Figures;
pub use profile::{Accuracy, Profile};
pub use stated::Tolerance;
pub use subject::{Baseline, Output, Replay, Run, Slot, Subject, tensors_of};
use trial::Trial;

/// How many further runs one profile can take, beside those that follow open behaviour.
pub const MOST_RUNS: usize = derived::MOST_IN_ALL as usize;

/// How close a back end must be. With neither a tolerance nor a correlation, the allowance is derived.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Criteria {
    pub tolerance: Option<Tolerance>,
    /// Pearson's, for each float tensor that has one.
    pub least_correlation: Option<f64>,
    /// Without one, a result is held to `ieee`, and "cannot judge" if another built-in profile explains it.
    pub profile: Option<Profile>,
}

/// Holds `theirs` against the subject's outputs: one tensor of the same type and shape for each, or `None` to leave it out.
pub fn judge(
    subject: &Subject,
    theirs: &[Option<Tensor>],
    criteria: &Criteria,
) -> Result<Comparison> {
    // Each further run has the whole timeout.
    let settings = Settings { timeout: None, ..subject.settings.clone() };
    interpreter::within_limits(&settings, || Trial::new(subject, theirs).conduct(criteria))?
}
