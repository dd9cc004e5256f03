//! Judging what another back end gave.

use arrays::conform;
use interpreter::{Executable, GridSize, Settings, Value, Values};
use ir::OpId;
use ir::diagnostic::{Finding, counted};
use judge::{Judge, Rerun, open_behaviour, output_name, replay};
use spec::rule;

use super::{Inputs, Outputs, RunOptions, Tensor};
use crate::{Diagnostic, Error, Mismatch, Module};

/// How far a float may be from ours. Integers and booleans are always exact, and NaN equals NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// As far as rounding explains for this program on these inputs. Further runs, which round differently, find out.
    #[default]
    Derived,
    /// Within `atol + rtol * |ours|`, or within `ulp` representable values.
    Stated {
        /// The absolute tolerance.
        atol: f64,
        /// The relative tolerance.
        rtol: f64,
        /// The tolerance in units of the last place.
        ulp: u64,
    },
}

impl Tolerance {
    fn stated(self) -> interpreter::Result<Option<judge::Tolerance>> {
        match self {
            Tolerance::Derived => Ok(None),
            Tolerance::Stated { atol, rtol, ulp }
                if [atol, rtol].iter().all(|x| (0.0..f64::INFINITY).contains(x)) =>
            {
                Ok(Some(judge::Tolerance { atol, rtol, ulp }))
            }
            Tolerance::Stated { .. } => Err(Finding::bad_data(
                rule::data::arguments,
                "a tolerance is a finite number from 0 up",
            )),
        }
    }
}

/// What another back end gave, and how close it must be. Element types are converted when no value changes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Candidate {
    results: Vec<Tensor>,
    outfeed: Option<Vec<Tensor>>,
    tolerance: Tolerance,
}

impl Candidate {
    /// One tensor for each of [`Outputs::results`], under the derived tolerance.
    pub fn new<T: Into<Tensor>>(results: impl IntoIterator<Item = T>) -> Candidate {
        let results = results.into_iter().map(Into::into).collect();
        Candidate { results, outfeed: None, tolerance: Tolerance::Derived }
    }

    /// Its outfeed. Without this, only the results are judged.
    pub fn outfeed<T: Into<Tensor>>(self, entries: impl IntoIterator<Item = T>) -> Candidate {
        Candidate { outfeed: Some(entries.into_iter().map(Into::into).collect()), ..self }
    }

    /// How close it must be.
    pub fn tolerance(self, tolerance: Tolerance) -> Candidate {
        Candidate { tolerance, ..self }
    }

    /// Its tensors, each with the type of its like in `ours`: `results` results, and then the outfeed.
    fn typed_as(
        &self,
        ours: &[interpreter::Tensor],
        results: usize,
    ) -> interpreter::Result<Vec<interpreter::Tensor>> {
        let differs = |message: String| Err(Finding::invalid(rule::expect::mismatch, message));
        let counts = [
            ("result", results, Some(self.results.len())),
            ("outfeed entry", ours.len() - results, self.outfeed.as_ref().map(Vec::len)),
        ];
        for (noun, ours, theirs) in counts {
            if let Some(theirs) = theirs.filter(|&theirs| theirs != ours) {
                return differs(format!("the program gives {}, not {theirs}", counted(ours, noun)));
            }
        }
        let mut typed = Vec::new();
        for (theirs, ours) in self.results.iter().chain(self.outfeed.iter().flatten()).zip(ours) {
            let (name, ty) = (output_name(typed.len(), results), ours.ty());
            if theirs.shape() != ours.shape() {
                return differs(format!(
                    "{name}: the program gives `{ty}`, not `{}`",
                    theirs.0.ty()
                ));
            }
            typed.push(conform(&name, theirs.0.clone(), &ty)?);
        }
        Ok(typed)
    }
}

impl Module {
    /// Runs the program, and holds what another back end gave on the same inputs against it.
    ///
    /// # Errors
    /// As [`Module::run`], or a diagnostic with the code `expect.mismatch` for each tensor that differs. Where a change
    /// of rounding alone moves our own result as far, the code is `expect.unstable` and the verdict "cannot judge".
    /// Warnings beside them name the ops whose behaviour the spec leaves open.
    pub fn compare<'a>(
        &self,
        inputs: impl Into<Inputs<'a>>,
        candidate: &Candidate,
        options: &RunOptions,
    ) -> Result<(), Error> {
        let function = self.runnable_entry(options)?;
        let baseline = self.baseline(function, inputs.into(), &options.settings);
        self.judge(&baseline.map_err(|fault| self.error(fault))?, candidate, &options.settings)
    }

    fn baseline(
        &self,
        function: OpId,
        Inputs { arguments, infeed }: Inputs<'_>,
        settings: &Settings,
    ) -> interpreter::Result<Baseline> {
        let mut drawn = Vec::new();
        let inputs = Inputs::from(arguments.clone())
            .infeed(infeed.inspect(|entry| drawn.push(entry.0.clone())));
        let Outputs { results, outfeed, .. } =
            self.run_function(function, GridSize::ONE, vec![inputs], settings)?.remove(0);
        Ok(Baseline {
            function,
            arguments: self.bind(function, arguments)?,
            infeed: drawn,
            results: results.len(),
            expected: results.into_iter().chain(outfeed).map(|tensor| tensor.0).collect(),
        })
    }

    pub(crate) fn judge(
        &self,
        baseline: &Baseline,
        candidate: &Candidate,
        settings: &Settings,
    ) -> Result<(), Error> {
        match self.differences(baseline, candidate, settings) {
            Ok(diagnostics) if diagnostics.is_empty() => Ok(()),
            Ok(diagnostics) => Err(Error::new(diagnostics)),
            Err(fault) => Err(self.error(fault)),
        }
    }

    fn differences(
        &self,
        baseline: &Baseline,
        candidate: &Candidate,
        settings: &Settings,
    ) -> interpreter::Result<Vec<Diagnostic>> {
        let (executable, tolerance) = (self.executable(), candidate.tolerance.stated()?);
        let theirs = candidate.typed_as(&baseline.expected, baseline.results)?;
        let rerun: &mut Rerun = &mut |executable, settings, prepare| {
            baseline.rerun(executable, settings, prepare, &mut Vec::new())
        };
        let found = Judge { executable, settings, tolerance, rerun }
            .mismatches(&baseline.expected, &theirs)?;
        let describe = |(position, found): (usize, judge::Mismatch)| {
            let tensor = output_name(position, baseline.results);
            let diagnostic = self.diagnostic(found.diagnostic(&tensor));
            let judge::Mismatch { count, total, index, difference, allowed, .. } = found;
            let mut figures = Mismatch::default();
            (figures.tensor, figures.count, figures.total) = (tensor, count, total);
            (figures.index, figures.difference, figures.allowed) = (index, difference, allowed);
            diagnostic.with_mismatch(figures)
        };
        let mut diagnostics: Vec<_> = found.into_iter().map(describe).collect();
        if !diagnostics.is_empty() {
            let (sanitized, mut notices) =
                (Settings { sanitize: true, ..settings.clone() }, Vec::new());
            // The verdict stands even if this slower run does not finish.
            let _ = baseline.rerun(executable, &sanitized, &Value::clone, &mut notices);
            diagnostics.extend(open_behaviour(notices).map(|notice| self.diagnostic(notice)));
        }
        Ok(diagnostics)
    }
}

/// What a run of ours read, and what a back end should give for it.
pub(crate) struct Baseline {
    pub(crate) function: OpId,
    pub(crate) arguments: Values,
    /// One tensor for each entry that was taken.
    pub(crate) infeed: Vec<interpreter::Tensor>,
    /// `results` results, then the outfeed.
    pub(crate) expected: Vec<interpreter::Tensor>,
    pub(crate) results: usize,
}

impl Baseline {
    fn rerun(
        &self,
        executable: &Executable,
        settings: &Settings,
        prepare: &dyn Fn(&Value) -> Value,
        notices: &mut Vec<Finding>,
    ) -> interpreter::Result<Vec<interpreter::Tensor>> {
        let inputs = (self.arguments.iter().map(prepare).collect(), &self.infeed[..]);
        replay(executable, self.function, inputs, settings, notices)
    }
}
