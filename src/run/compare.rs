//! Judging what another back end gave.

use std::str::FromStr;
use std::time::Instant;

use arrays::conform;
use interpreter::{GridSize, Settings};
use ir::OpId;
use ir::diagnostic::{Finding, counted};
use judge::{Baseline, Criteria, Slot};
use spec::rule;

use super::{Comparison, Inputs, Outputs, RunOptions, Tensor};
use crate::{Error, Module};

/// How far a float may be from ours. NaN equals NaN.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Tolerance {
    /// As far as rounding explains for this program on these inputs. Further runs, which round differently, find out.
    #[default]
    Derived,
    /// Within `atol + rtol * |ours|`, or within `ulp` representable values. Integers and booleans are exact.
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

/// What a back end is allowed to do. It parses from what `--profile` takes: the names `ieee`, `tf32`, `bf16` and
/// `narrow-sums` joined by commas, or the path of a TOML file.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile(pub(crate) judge::Profile);

impl FromStr for Profile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Profile, Error> {
        judge::Profile::parse(text).map(Profile).map_err(|flaw| Error::about(text.to_owned(), flaw))
    }
}

/// What another back end gave, and how close it must be. Element types are converted when no value changes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Candidate {
    pub(super) results: Vec<Tensor>,
    pub(super) outfeed: Option<Vec<Tensor>>,
    tolerance: Tolerance,
    least_correlation: Option<f64>,
    profile: Option<Profile>,
}

impl Candidate {
    /// One tensor for each of [`Outputs::results`], under the derived tolerance.
    pub fn new<T: Into<Tensor>>(results: impl IntoIterator<Item = T>) -> Candidate {
        let results = results.into_iter().map(Into::into).collect();
        Candidate {
            results,
            outfeed: None,
            tolerance: Tolerance::Derived,
            least_correlation: None,
            profile: None,
        }
    }

    /// Its outfeed. Without this, only the results are judged.
    pub fn outfeed<T: Into<Tensor>>(self, entries: impl IntoIterator<Item = T>) -> Candidate {
        Candidate { outfeed: Some(entries.into_iter().map(Into::into).collect()), ..self }
    }

    /// How close it must be.
    pub fn tolerance(self, tolerance: Tolerance) -> Candidate {
        Candidate { tolerance, ..self }
    }

    /// Each float tensor must have at least this correlation with ours. That takes the place of a derived tolerance.
    pub fn least_correlation(self, correlation: impl Into<Option<f64>>) -> Candidate {
        Candidate { least_correlation: correlation.into(), ..self }
    }

    /// What the back end is allowed. Without one it is held to `ieee`, and a result that another built-in profile
    /// explains is "cannot judge".
    pub fn profile(self, profile: impl Into<Option<Profile>>) -> Candidate {
        Candidate { profile: profile.into(), ..self }
    }

    fn criteria(&self) -> interpreter::Result<Criteria> {
        if self.least_correlation.is_some_and(|least| !(0.0..=1.0).contains(&least)) {
            return Err(Finding::bad_data(
                rule::data::arguments,
                "a least correlation is a number from 0 to 1",
            ));
        }
        let profile = self.profile.clone().map(|profile| profile.0);
        Ok(Criteria {
            tolerance: self.tolerance.stated()?,
            least_correlation: self.least_correlation,
            profile,
        })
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
            let (name, ty) = (Slot::at(typed.len(), results).to_string(), ours.ty());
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
    /// As [`Module::assess`], and unless every tensor passes: a diagnostic with the code `expect.mismatch` for each that
    /// is wrong, and one that is "cannot judge" for each of which that cannot be told.
    pub fn compare<'a>(
        &self,
        inputs: impl Into<Inputs<'a>>,
        candidate: &Candidate,
        options: &RunOptions,
    ) -> Result<Comparison, Error> {
        self.assess(inputs, candidate, options)?.passed()
    }

    /// As [`Module::compare`], but the comparison comes back whatever its verdict.
    ///
    /// # Errors
    /// As [`Module::run`], or if the candidate has other shapes or another number of tensors than the program gives.
    pub fn assess<'a>(
        &self,
        inputs: impl Into<Inputs<'a>>,
        candidate: &Candidate,
        options: &RunOptions,
    ) -> Result<Comparison, Error> {
        let function = self.runnable_entry(options)?;
        let inputs = inputs.into();
        let baseline = || self.baseline(function, inputs, &options.settings);
        let baseline = interpreter::within_limits(&options.settings, baseline).flatten();
        self.judge(&baseline.map_err(|fault| self.error(fault))?, candidate, &options.settings)
    }

    pub(super) fn baseline(
        &self,
        function: OpId,
        Inputs { arguments, infeed }: Inputs<'_>,
        settings: &Settings,
    ) -> interpreter::Result<Baseline> {
        let (mut drawn, start) = (Vec::new(), Instant::now());
        let inputs = Inputs::from(arguments.clone())
            .infeed(infeed.inspect(|entry| drawn.push(entry.0.clone())));
        let Outputs { results, outfeed, .. } =
            self.run_function(function, GridSize::ONE, vec![inputs], settings)?.remove(0);
        Ok(Baseline {
            function,
            arguments: self.bind(function, arguments)?,
            infeed: drawn,
            time: start.elapsed(),
            results: results.len(),
            expected: results.into_iter().chain(outfeed).map(|tensor| tensor.0).collect(),
        })
    }

    pub(crate) fn judge(
        &self,
        baseline: &Baseline,
        candidate: &Candidate,
        settings: &Settings,
    ) -> Result<Comparison, Error> {
        let compare = || {
            let theirs = candidate.typed_as(&baseline.expected, baseline.results)?;
            baseline.compare(self.executable(), settings, &theirs, &candidate.criteria()?)
        };
        let found = interpreter::within_limits(settings, compare).flatten();
        found.map(|found| Comparison::new(self, found)).map_err(|fault| self.error(fault))
    }
}
