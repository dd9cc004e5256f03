//! Looking for inputs on which two modules differ.

use std::fmt;
use std::path::Path;

use conform::oracle::Runnable;
use judge::{Baseline, tensors_of};

use super::{Outputs, Profile, RunOptions, Tensor, Verdict};
use crate::{Diagnostic, Error, Module};

/// How [`Module::equiv`] searches. The default makes up every argument.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search(conform::equiv::Search);

impl Search {
    /// Keeps an argument, such as a weight, as it is. Positions count as in [`Inputs`](super::Inputs), from 0.
    pub fn fix(mut self, position: usize, argument: impl Into<Tensor>) -> Search {
        self.0.fixed.push((position, argument.into().0));
        self
    }

    /// For a pass that assumes that there is no NaN or infinity, and that the sign of a zero does not matter.
    pub fn finite(mut self, finite: bool) -> Search {
        self.0.is_finite = finite;
        self
    }

    /// Another seed tries other inputs.
    pub fn seed(mut self, seed: u64) -> Search {
        self.0.seed = seed;
        self
    }

    /// Searches so many times as long as by default, and at least that long.
    pub fn effort(mut self, effort: usize) -> Search {
        self.0.effort = effort.max(1);
        self
    }

    /// What counts as rounding, if more than `ieee` allows.
    pub fn profile(mut self, profile: impl Into<Option<Profile>>) -> Search {
        self.0.profile = profile.into().map(|profile| profile.0).unwrap_or_default();
        self
    }
}

/// What [`Module::equiv`] found. It displays as the counterexample, or as a line that says how much was tried.
pub struct Equivalence(conform::equiv::Equivalence);

/// Inputs on which two modules differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// All of them, the fixed ones too.
    pub arguments: Vec<Tensor>,
    /// The entries that the first module took.
    pub infeed: Vec<Tensor>,
    /// What the first module gave.
    pub before: Outputs,
    /// What the second gave, unless it failed.
    pub after: Option<Outputs>,
}

impl Equivalence {
    /// `Wrong` if there is a counterexample. `Pass` says that none was found, which is no proof.
    pub fn verdict(&self) -> Verdict {
        Verdict::of(self.0.verdict())
    }

    /// How many of the inputs that were tried count.
    pub fn tried(&self) -> usize {
        self.0.tried - self.0.excluded
    }

    /// The difference, or why the modules cannot be compared. A pass has none.
    pub fn diagnostic(&self) -> Option<Diagnostic> {
        self.0.diagnostic()
    }

    /// The inputs, made as plain as the search could, with both answers.
    pub fn counterexample(&self) -> Option<Counterexample> {
        let public =
            |tensors: &[interpreter::Tensor]| tensors.iter().cloned().map(Tensor).collect();
        let outputs = |run: &Baseline| {
            let (results, outfeed) = run.expected.split_at(run.results);
            Outputs { results: public(results), outfeed: public(outfeed), warnings: Vec::new() }
        };
        self.0.counterexample.as_ref().map(|found| Counterexample {
            arguments: public(&tensors_of(&found.before.arguments)),
            infeed: public(&found.before.infeed),
            before: outputs(&found.before),
            after: found.after.as_ref().map(outputs),
        })
    }

    /// Writes the counterexample as a case in a new or empty folder. Says if there was one.
    ///
    /// # Errors
    /// The folder is not empty, or cannot be written.
    pub fn write_case(&self, folder: impl AsRef<Path>) -> Result<bool, Error> {
        let folder = folder.as_ref();
        self.0.write_case(folder).map_err(|fault| Error::about(folder.display().to_string(), fault))
    }
}

impl fmt::Display for Equivalence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Equivalence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Equivalence").field(&self.diagnostic()).finish()
    }
}

impl Module {
    /// Looks for inputs on which `after` differs from this module by more than rounding, as `stablehlo-conform equiv`
    /// does. The entry of `options` holds for both, and its timeout is for the whole search.
    ///
    /// # Errors
    /// The modules take different arguments, a fixed one does not fit, or something cannot be run. A difference is no
    /// error.
    pub fn equiv(
        &self,
        after: &Module,
        search: &Search,
        options: &RunOptions,
    ) -> Result<Equivalence, Error> {
        let runnable = |module: &Module| {
            let entry = module.entry(options.entry.as_deref());
            entry.map(|entry| Runnable { module: module.program().clone(), entry })
        };
        conform::equiv::equiv(&runnable(self)?, &runnable(after)?, &search.0, &options.settings)
            .map(Equivalence)
    }
}
