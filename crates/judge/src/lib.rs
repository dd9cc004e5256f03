//! Judges another back end's results against ours.

mod flip;
mod mismatch;
mod narrow_sums;
pub mod open;
mod perturb;
mod replay;
mod rewrite;
mod spread;
mod widen;

use ir::diagnostic::{Finding, Kind};
use scalar::Scalar;

pub use mismatch::Mismatch;
use mismatch::{Allowance, compare};
pub use replay::{open_behaviour, output_name, outputs_in_order, replay};
use spread::Spread;

use interpreter::{Executable, Result, Settings, Tensor, Value};

/// Each is one more sample of what rounding can do.
const PERTURBED_RUNS: u64 = 3;

/// A float passes within `atol + rtol * |ours|`, or within `ulp` representable values. Integers are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub atol: f64,
    pub rtol: f64,
    pub ulp: u64,
}

/// What one run gives: for each process in turn, the tensors among its results and then its outfeed.
pub struct Run {
    pub outputs: Vec<Tensor>,
    pub notices: Vec<Finding>,
}

/// Runs the entry again, on another executable and settings, with each argument passed through the function, and with
/// the same infeed. It returns the tensors in the order of those that are being judged.
pub type Rerun<'a> =
    dyn FnMut(&Executable, &Settings, &dyn Fn(&Value) -> Value) -> Result<Vec<Tensor>> + 'a;

/// One run of ours, ready to be held against a back end's.
pub struct Judge<'a> {
    pub executable: &'a Executable,
    pub settings: &'a Settings,
    /// Without one, it is derived from further runs.
    pub tolerance: Option<Tolerance>,
    pub rerun: &'a mut Rerun<'a>,
}

impl Judge<'_> {
    /// The tensors of `theirs` that do not pass, by position. Each has the type and shape of its like in `ours`, which
    /// may go on beyond them.
    pub fn mismatches(
        &mut self,
        ours: &[Tensor],
        theirs: &[Tensor],
    ) -> Result<Vec<(usize, Mismatch)>> {
        let least = self.tolerance.map_or(Allowance::Derived(Spread::default()), Allowance::Stated);
        let pairs = ours.iter().zip(theirs).enumerate();
        let mut found: Vec<_> = pairs
            .filter_map(|(index, (ours, theirs))| Some((index, compare(ours, theirs, &least)?)))
            .collect();
        if self.tolerance.is_some() || found.is_empty() {
            return Ok(found);
        }
        let quiet = Settings { sanitize: false, ..self.settings.unobserved() };
        let estimates = self.estimates(ours, &quiet)?;
        found.retain_mut(|(index, mismatch)| {
            let (ours, theirs) = (&ours[*index], &theirs[*index]);
            let others: Vec<&Tensor> = estimates.iter().map(|run| &run[*index]).collect();
            let (smooth, whole) = Spread::between(ours, &others);
            let Some(remaining) = compare(ours, theirs, &Allowance::Derived(smooth)) else {
                return false;
            };
            // What a change of rounding alone can bring about is no sure fault.
            let is_explained =
                others.is_empty() || mismatch::is_within(ours, theirs, whole, &others);
            *mismatch = Mismatch { is_sure: !is_explained, ..remaining };
            true
        });
        if found.iter().any(|(_, mismatch)| mismatch.is_sure) {
            let liberties = self.liberties(ours, &quiet)?;
            for (index, mismatch) in found.iter_mut().filter(|(_, mismatch)| mismatch.is_sure) {
                let runs = estimates.iter().chain(&liberties);
                let others: Vec<&Tensor> = runs.map(|run| &run[*index]).collect();
                let (_, whole) = Spread::between(&ours[*index], &others);
                mismatch.is_sure =
                    !mismatch::is_within(&ours[*index], &theirs[*index], whole, &others);
            }
        }
        Ok(found)
    }

    /// Runs that take liberties which few back ends do. They widen no tolerance, but can put a fault in doubt.
    fn liberties(&mut self, ours: &[Tensor], quiet: &Settings) -> Result<Vec<Vec<Tensor>>> {
        let (module, mut runs) = (self.executable.module(), Vec::new());
        if let Some(flipped) = flip::flipped(module) {
            runs.extend(comparable(ours, (self.rerun)(&flipped, quiet, &Value::clone))?);
        }
        if let Some(rough) = narrow_sums::roughened(module) {
            runs.extend(self.noisy_runs(&rough, ours, quiet)?);
        }
        Ok(runs)
    }

    fn noisy_runs(
        &mut self,
        noisy: &Executable,
        ours: &[Tensor],
        quiet: &Settings,
    ) -> Result<Vec<Vec<Tensor>>> {
        let run = |seed| {
            let settings = perturb::with_noise(quiet, seed);
            comparable(ours, (self.rerun)(noisy, &settings, &Value::clone)).transpose()
        };
        (0..PERTURBED_RUNS).filter_map(run).collect()
    }

    /// Runs that round differently from ours.
    fn estimates(&mut self, ours: &[Tensor], quiet: &Settings) -> Result<Vec<Vec<Tensor>>> {
        let (module, mut runs) = (self.executable.module(), Vec::new());
        if let Some(wide) = widen::widened(module) {
            runs.extend(comparable(ours, (self.rerun)(&wide, quiet, &widen::widened_value))?);
        }
        let was_widened = !runs.is_empty();
        // The widened run shows what the narrow types lose better than noise as coarse as they are.
        let is_perturbed = |scalar: Scalar| !was_widened || scalar.part().bits() >= 32;
        if let Some(noisy) = perturb::perturbed(module, &is_perturbed) {
            runs.extend(self.noisy_runs(&noisy, ours, quiet)?);
        }
        Ok(runs)
    }
}

/// A further run counts only if it ends well, with tensors of the same shapes as ours.
fn comparable(ours: &[Tensor], run: Result<Vec<Tensor>>) -> Result<Option<Vec<Tensor>>> {
    match run {
        Ok(run) if run.iter().map(Tensor::shape).eq(ours.iter().map(Tensor::shape)) => {
            Ok(Some(run))
        }
        Err(fault) if is_out_of_time(&fault) => Err(fault),
        _ => Ok(None),
    }
}

fn is_out_of_time(fault: &Finding) -> bool {
    fault.kind == Kind::CannotJudge
        && [spec::rule::limit::timeout, spec::rule::run::interrupted].contains(&fault.rule)
}
