//! Finds the first op at which a back end goes wrong, and a small program that still shows it.

mod cut;
mod shrink;
mod trial;
mod variant;
mod write_up;

use ir::OpId;
use ir::diagnostic::Finding;
use spec::rule;

use super::Result;
use super::backend::{Backend, Worker};
use super::oracle::{Oracle, Runnable};
use super::suite::{Case, Contents, Description};
use super::verdict::{Status, judge};
use cut::Trace;
use trial::{Trials, Witness};
use variant::Variant;

pub struct Reduced {
    pub contents: Contents,
    /// A bug report, in Markdown.
    pub report: String,
    /// The search ended because it had used all its runs.
    pub was_cut_short: bool,
}

/// Runs the back end at most `runs` times after the first. `progress` is told the size of each smaller program.
pub fn reduce(
    case: &Case,
    backend: &Backend,
    runs: usize,
    progress: &dyn Fn(usize),
) -> Result<Reduced> {
    if case.description.exit != 0 {
        return Err(irreducible(case, "it expects the back end to refuse the program"));
    }
    let oracle = Oracle::of_case(Runnable::of_case(case)?, case, backend.timeout)?;
    let mut worker = Worker::new(backend);
    let verdict = judge(case, Ok(&oracle), &mut worker)?;
    match verdict.status {
        Status::Pass => {
            let message =
                format!("the back end passes `{}`: there is nothing to reduce", case.name);
            return Err(Finding::bad_data(rule::conform::failing, message));
        }
        Status::Unjudged => return Err(irreducible(case, &verdict.reason)),
        _ => {}
    }
    let original =
        Variant::of(&oracle).ok_or_else(|| irreducible(case, "its entry has several blocks"))?;
    let mut trials = Trials::new(worker, &oracle, &verdict, runs);

    // A tolerance stated for the case's results says little of the values on the way, so it comes second.
    let mut witness = trials.attempt(&original)?;
    if witness.is_none() {
        let Description { atol, rtol, .. } = case.description;
        trials.description = Description { atol, rtol, ..Description::default() };
        witness = trials.attempt(&original)?;
    }
    let why = "the back end does not fail it again when the program is printed anew and held against our own results";
    let mut search = Search::new(trials, witness.ok_or_else(|| irreducible(case, why))?, progress);
    let first = search.isolate_first_fault()?.map(|position| original.ops()[position]);
    while search.drop_ops()? | search.drop_results()? | search.open_ops()? || search.shrink()? {}

    let mut contents = search.best.contents.clone();
    contents.description.about = format!("Reduced from {}", case.name);
    let report = write_up::markdown(case, &oracle.program, first, &search.best, backend);
    Ok(Reduced { contents, report, was_cut_short: search.trials.runs_left == 0 })
}

fn irreducible(case: &Case, why: &str) -> Finding {
    Finding::cannot_judge(rule::conform::reducible, format!("cannot reduce `{}`: {why}", case.name))
}

/// The ops of a program, apart from modules, functions and their ends.
fn counted_ops(program: &Runnable) -> impl Iterator<Item = OpId> {
    let module = program.module.verified();
    module.walk(module.root()).filter(|&op| {
        let name = module[op].name.as_str();
        !matches!(name, "builtin.module" | "func.func" | "func.return" | "stablehlo.return")
    })
}

/// Each step says whether it found a smaller witness.
struct Search<'a> {
    trials: Trials<'a>,
    best: Witness,
    /// Of `best`.
    variant: Variant,
    trace: Trace,
    progress: &'a dyn Fn(usize),
}

impl<'a> Search<'a> {
    fn new(trials: Trials<'a>, best: Witness, progress: &'a dyn Fn(usize)) -> Search<'a> {
        let (variant, trace) = Search::study(&trials, &best, progress);
        Search { trials, best, variant, trace, progress }
    }

    fn study(trials: &Trials, witness: &Witness, progress: &dyn Fn(usize)) -> (Variant, Trace) {
        progress(counted_ops(&witness.oracle.program).count());
        let variant = Variant::of(&witness.oracle).expect("a variant is printed as one block");
        let exposed = variant.exposed();
        let values = exposed.returned();
        let tensors = exposed
            .print()
            .ok()
            .and_then(|printed| trials.evaluate(&printed))
            .map(|run| run.arrays.results);
        (variant, values.into_iter().zip(tensors.unwrap_or_default()).collect())
    }

    fn adopt(&mut self, variant: Variant) -> Result<bool> {
        let Some(witness) = self.trials.attempt(&variant)? else { return Ok(false) };
        (self.variant, self.trace) = Search::study(&self.trials, &witness, self.progress);
        self.best = witness;
        Ok(true)
    }

    /// The position of the first op that goes wrong. The search goes on from that op alone, if it shows the fault.
    fn isolate_first_fault(&mut self) -> Result<Option<usize>> {
        let first = match self.first_wrong_result()? {
            None => self.end_of_shortest_prefix()?,
            found => found,
        };
        if let Some(first) = first {
            let alone = self.variant.keeping(&self.trace, |position| position == first);
            let prefix = self.variant.keeping(&self.trace, |position| position <= first);
            let _ = self.adopt(alone)? || self.adopt(prefix)?;
        }
        Ok(first)
    }

    /// One run shows every value on the way. That can hide a fault, by keeping ops from being fused.
    fn first_wrong_result(&mut self) -> Result<Option<usize>> {
        if self.best.verdict.first_wrong.is_none() {
            return Ok(None);
        }
        let exposed = self.trials.attempt(&self.variant.exposed())?;
        let results = self.variant.tensor_results();
        let wrong = exposed.and_then(|witness| results.get(witness.verdict.first_wrong?));
        Ok(wrong.and_then(|(wrong, _)| self.variant.ops().iter().position(|op| op == wrong)))
    }

    fn end_of_shortest_prefix(&mut self) -> Result<Option<usize>> {
        let (mut shortest, mut failing) = (0, self.variant.ops().len());
        while shortest < failing {
            let length = shortest.midpoint(failing);
            let prefix = self.variant.keeping(&self.trace, |position| position < length);
            match self.trials.attempt(&prefix)? {
                Some(_) => failing = length,
                None if self.trials.runs_left == 0 => return Ok(None),
                None => shortest = length + 1,
            }
        }
        Ok(failing.checked_sub(1))
    }

    fn drop_ops(&mut self) -> Result<bool> {
        self.drop_runs(
            |variant| variant.ops().len(),
            |search, run| {
                search.variant.keeping(&search.trace, |position| !run.contains(&position))
            },
        )
    }

    fn drop_results(&mut self) -> Result<bool> {
        // A program without results would show only faults of another kind.
        let droppable =
            |variant: &Variant| Some(variant.returned().len()).filter(|&count| count > 1);
        self.drop_runs(
            |variant| droppable(variant).unwrap_or(0),
            |search, run| search.variant.without_results(run),
        )
    }

    /// Tries to do without each run of items, from the last to the first, with ever shorter runs.
    fn drop_runs(
        &mut self,
        count: impl Fn(&Variant) -> usize,
        without: impl Fn(&Search, std::ops::Range<usize>) -> Variant,
    ) -> Result<bool> {
        let before = count(&self.variant);
        let lengths = std::iter::successors(Some(before.div_ceil(2)), |length| {
            (*length > 1).then(|| length.div_ceil(2))
        });
        for length in lengths {
            let mut end = count(&self.variant);
            while end > 0 && self.trials.runs_left > 0 {
                let start = end.saturating_sub(length);
                let variant = without(self, start..end);
                if count(&variant) < count(&self.variant) {
                    self.adopt(variant)?;
                }
                end = start.min(count(&self.variant));
            }
        }
        Ok(count(&self.variant) < before)
    }

    fn open_ops(&mut self) -> Result<bool> {
        let mut has_opened = false;
        for position in (0..self.variant.ops().len()).rev() {
            for variant in self.variant.opened(position) {
                if self.adopt(variant)? {
                    has_opened = true;
                    break;
                }
            }
        }
        Ok(has_opened)
    }

    fn shrink(&mut self) -> Result<bool> {
        let before = self.best.contents.program.clone();
        for shrink in self.variant.shrinks() {
            if self.trials.runs_left == 0 {
                break;
            }
            let variant = self.variant.shrunk(shrink)?;
            if variant.print().is_ok_and(|printed| printed.text != before) && self.adopt(variant)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
