//! Asks whether the back end fails a candidate as it failed the case.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::draft::{Candidate, Draft};
use crate::Result;
use crate::backend::{Ending, Worker};
use crate::oracle::{Oracle, Program};
use crate::scratch::Scratch;
use crate::suite::{Case, Contents, Description};
use crate::verdict::{Status, Verdict, judge};
use program::Source;

/// A program that shows the fault.
pub(super) struct Witness {
    pub(super) contents: Contents,
    pub(super) verdict: Verdict,
    pub(super) oracle: Oracle,
}

pub(super) struct Trials<'a> {
    pub(super) worker: Worker<'a>,
    /// How the case failed. A candidate must fail in the same way, or the search could slip to another fault.
    symptom: (Status, Ending),
    /// It carries the tolerance.
    pub(super) description: Description,
    /// Unless the case met open behaviour, no candidate may: the difference would be no fault.
    allows_open_behaviour: bool,
    pub(super) runs_left: usize,
    passed: HashSet<u64>,
    hasher: RandomState,
}

impl<'a> Trials<'a> {
    pub(super) fn new(worker: Worker<'a>, oracle: &Oracle, verdict: &Verdict, runs: usize) -> Self {
        Trials {
            worker,
            symptom: (verdict.status, verdict.answer.ending),
            description: Description::default(),
            allows_open_behaviour: !oracle.open_behaviour().is_empty(),
            runs_left: runs,
            passed: HashSet::new(),
            hasher: RandomState::new(),
        }
    }

    /// Our own run, if the candidate is valid and runs.
    pub(super) fn evaluate(&self, candidate: &Candidate) -> Option<Oracle> {
        let program = Program::parse(Source::from(&*candidate.text)).ok()?;
        let timeout = self.worker.backend.timeout;
        Oracle::of_tensors(program, &candidate.inputs, &candidate.infeed, timeout).ok()
    }

    pub(super) fn attempt(&mut self, draft: Draft) -> Result<Option<Witness>> {
        if self.runs_left == 0 {
            return Ok(None);
        }
        let candidate = draft.finish();
        let data = candidate.inputs.iter().chain(&candidate.infeed).map(|tensor| tensor.bytes());
        let is_stated = self.description.atol.or(self.description.rtol).is_some();
        let key = self.hasher.hash_one((&candidate.text, data.collect::<Vec<_>>(), is_stated));
        if !self.passed.insert(key) {
            return Ok(None);
        }
        let is_fair = |run: &Oracle| self.allows_open_behaviour || run.open_behaviour().is_empty();
        let Some(oracle) = self.evaluate(&candidate).filter(is_fair) else { return Ok(None) };

        let (description, arrays) = (self.description.clone(), oracle.arrays.clone());
        let (contents, folder) =
            (Contents { program: candidate.text, description, arrays }, Scratch::new()?);
        contents.write(folder.path())?;
        self.runs_left -= 1;
        let verdict = judge(&Case::read(folder.path())?, Ok(&oracle), &mut self.worker)?;
        if (verdict.status, verdict.answer.ending) != self.symptom {
            return Ok(None);
        }
        self.passed.remove(&key);
        Ok(Some(Witness { contents, verdict, oracle }))
    }
}
