//! Conformance suites, for a back end that runs in the same process.
//!
//! `stablehlo-conform generate` writes a suite. [`CaseSummary::list`] names its cases, and a [`LoadedCase`] gives the
//! back end its data and judges what comes back.

use std::path::{Path, PathBuf};
use std::time::Duration;

use interpreter::Settings;
use ir::diagnostic::Finding;
use judge::Baseline;

use crate::{Candidate, Comparison, Error, Module, Profile, Tensor, Tolerance};
use conform::oracle::{Oracle, Runnable};
use conform::suite::{self, Case, Description};
use conform::verdict::{expected, tolerance};

/// What a case says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CaseSummary {
    /// The name of its folder.
    pub name: String,
    /// The file of its program, which lies in that folder.
    pub program: PathBuf,
    /// A line for people.
    pub about: String,
    /// Such as `single`, `graph` or `feed`.
    pub tags: Vec<String>,
    /// The exit code of a back end that is right. Unless it is 0, the program or its data must be refused.
    pub exit: u8,
}

impl CaseSummary {
    /// The cases of a suite.
    ///
    /// # Errors
    /// The folder holds no suite that this release can read.
    pub fn list(suite: &Path) -> Result<Vec<CaseSummary>, Error> {
        let summary = |Case { name, program, description, .. }| {
            let Description { about, tags, exit, .. } = description;
            CaseSummary { name, program, about, tags, exit }
        };
        Ok(suite::read(suite).map_err(fault_in(suite))?.into_iter().map(summary).collect())
    }
}

/// A case with its arrays in the types of its program.
pub struct LoadedCase {
    module: Module,
    arguments: Vec<Tensor>,
    baseline: Baseline,
    tolerance: Tolerance,
    settings: Settings,
}

impl LoadedCase {
    /// Reads a case, and runs it.
    ///
    /// # Errors
    /// Its files cannot be used, or its program is invalid or cannot be run.
    pub fn open(folder: &Path) -> Result<LoadedCase, Error> {
        let case = Case::read(folder).map_err(fault_in(folder))?;
        let module = Module::parse(crate::Source::open(&case.program)?)?;
        let program = Runnable { entry: module.entry(None)?, module: module.program().clone() };
        LoadedCase::run(program, &case).map_err(|fault| module.error(fault))
    }

    fn run(program: Runnable, case: &Case) -> conform::Result<LoadedCase> {
        let oracle = Oracle::of_case(program, case, Duration::ZERO)?;
        let results = expected("result", &case.arrays.results, &oracle.arrays.results)?;
        let outfeed = expected("outfeed", &case.arrays.outfeed, &oracle.arrays.outfeed)?;
        let tolerance = tolerance(&case.description).map_or(Tolerance::Derived, |stated| {
            Tolerance::Stated { atol: stated.atol, rtol: stated.rtol, ulp: stated.ulp }
        });
        let baseline = oracle.baseline(results, outfeed);
        let Oracle { program, arrays, settings, .. } = oracle;
        let arguments = arrays.inputs.into_iter().map(Tensor).collect();
        Ok(LoadedCase { module: Module(program.module), arguments, baseline, tolerance, settings })
    }

    /// One for each tensor that the program takes.
    pub fn arguments(&self) -> &[Tensor] {
        &self.arguments
    }

    /// The entries that the program takes, in order.
    pub fn infeed(&self) -> Vec<Tensor> {
        self.baseline.infeed.iter().cloned().map(Tensor).collect()
    }

    /// Holds what the back end gave against the case, under the tolerance that it states or else the derived one.
    ///
    /// # Errors
    /// As [`Module::compare`].
    pub fn judge(
        &self,
        results: Vec<Tensor>,
        outfeed: Vec<Tensor>,
        profile: Option<Profile>,
    ) -> Result<Comparison, Error> {
        let candidate =
            Candidate::new(results).outfeed(outfeed).tolerance(self.tolerance).profile(profile);
        self.module.judge(&self.baseline, &candidate, &self.settings)
    }
}

impl std::fmt::Debug for LoadedCase {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LoadedCase").field(&self.module).finish()
    }
}

fn fault_in(folder: &Path) -> impl Fn(Finding) -> Error {
    move |finding| Error::about(folder.display().to_string(), finding)
}
