//! A suite for a back end that lives in the same process, as a Python function does.

use std::path::{Path, PathBuf};
use std::time::Duration;

use interpreter::Settings;
use ir::diagnostic::Finding;
use judge::Baseline;

use crate::{Candidate, Comparison, Error, Module, Profile, Tensor, Tolerance};
use conform::oracle::{Oracle, Program};
use conform::suite::{self, Case, Description};
use conform::verdict::{expected, tolerance};

/// What a case says of itself.
pub struct CaseSummary {
    pub name: String,
    pub program: PathBuf,
    pub about: String,
    pub tags: Vec<String>,
    pub exit: u8,
}

impl CaseSummary {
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
    pub fn open(folder: &Path) -> Result<LoadedCase, Error> {
        let case = Case::read(folder).map_err(fault_in(folder))?;
        let module = Module::parse(crate::Source::open(&case.program)?)?;
        let program = Program { entry: module.entry(None)?, module: module.program().clone() };
        LoadedCase::run(program, &case).map_err(|fault| module.error(fault))
    }

    fn run(program: Program, case: &Case) -> conform::Result<LoadedCase> {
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

    pub fn arguments(&self) -> &[Tensor] {
        &self.arguments
    }

    pub fn infeed(&self) -> Vec<Tensor> {
        self.baseline.infeed.iter().cloned().map(Tensor).collect()
    }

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

fn fault_in(folder: &Path) -> impl Fn(Finding) -> Error {
    move |finding| Error::about(folder.display().to_string(), finding)
}
