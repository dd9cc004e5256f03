//! Asks whether the back end fails a variant as it failed the case.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::variant::{Printed, Variant};
use crate::Result;
use crate::backend::{Ending, Worker};
use crate::oracle::{Oracle, Runnable};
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

impl Witness {
    pub(super) fn of(contents: Contents, worker: &mut Worker) -> Result<Witness> {
        let program = Runnable::parse(Source::from(&*contents.program))?;
        let (inputs, infeed) = (&contents.arrays.inputs, &contents.arrays.infeed);
        let oracle = Oracle::of_tensors(program, inputs, infeed, worker.backend.timeout)?;
        Witness::judged(contents, oracle, worker)
    }

    fn judged(contents: Contents, oracle: Oracle, worker: &mut Worker) -> Result<Witness> {
        let folder = Scratch::new()?;
        contents.write(folder.path())?;
        let verdict = judge(&Case::read(folder.path())?, Ok(&oracle), worker)?;
        Ok(Witness { contents, verdict, oracle })
    }
}

pub(super) struct Trials<'a> {
    worker: &'a mut Worker,
    /// How the case failed. A variant must fail in the same way, or the search could slip to another fault.
    symptom: (Status, Ending),
    /// It carries the tolerance.
    description: Description,
    /// Unless the case met open behaviour, no variant may: the difference would be no fault.
    allows_open_behaviour: bool,
    pub(super) runs_left: usize,
    passed: HashSet<u64>,
    hasher: RandomState,
}

impl<'a> Trials<'a> {
    pub(super) fn new(worker: &'a mut Worker, start: &Witness, runs: usize) -> Self {
        let Witness { contents, verdict, oracle } = start;
        Trials {
            worker,
            symptom: (verdict.status, verdict.answer.ending),
            description: contents.description.clone(),
            allows_open_behaviour: !oracle.open_behaviour().is_empty(),
            runs_left: runs,
            passed: HashSet::new(),
            hasher: RandomState::new(),
        }
    }

    /// Our own run, if it runs.
    pub(super) fn evaluate(&self, printed: &Printed) -> Option<Oracle> {
        let program = Runnable::parse(Source::from(&*printed.text)).ok()?;
        let timeout = self.worker.backend.timeout;
        Oracle::of_tensors(program, &printed.inputs, &printed.infeed, timeout).ok()
    }

    pub(super) fn attempt(&mut self, variant: &Variant) -> Result<Option<Witness>> {
        if self.runs_left == 0 {
            return Ok(None);
        }
        // Changes are guesses, so many variants are invalid.
        let Ok(printed) = variant.print() else { return Ok(None) };
        let data = printed.inputs.iter().chain(&printed.infeed).map(|tensor| tensor.bytes());
        let key = self.hasher.hash_one((&printed.text, data.collect::<Vec<_>>()));
        if !self.passed.insert(key) {
            return Ok(None);
        }
        let is_fair = |run: &Oracle| self.allows_open_behaviour || run.open_behaviour().is_empty();
        let Some(oracle) = self.evaluate(&printed).filter(is_fair) else { return Ok(None) };

        let (description, arrays) = (self.description.clone(), oracle.arrays.clone());
        let contents = Contents { program: printed.text, description, arrays };
        self.runs_left -= 1;
        let witness = Witness::judged(contents, oracle, self.worker)?;
        if (witness.verdict.status, witness.verdict.answer.ending) != self.symptom {
            return Ok(None);
        }
        self.passed.remove(&key);
        Ok(Some(witness))
    }
}
