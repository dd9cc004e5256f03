//! Starts from the op that `locate` names, and finds a small program that still shows its fault.

mod cut;
mod shrink;
mod trial;
mod variant;
mod write_up;

use std::path::Path;

use arrays::AtomicFile;
use ir::OpId;
use ir::diagnostic::Finding;
use spec::rule;

use super::Result;
use super::backend::{Ending, Worker};
use super::locate::locate_in_case;
use super::oracle::{Oracle, Runnable};
use super::suite::{Arrays, Case, Contents, Description};
use super::verdict::{Status, judge};
use cut::Trace;
use trial::{Trials, Witness};
use variant::Variant;

pub struct Reduced {
    pub contents: Contents,
    /// A bug report, in Markdown.
    pub report: String,
    /// How many the program has left.
    pub ops: usize,
    /// The search ended because it had used all its runs.
    pub was_cut_short: bool,
}

impl Reduced {
    /// The case and its report, into a new or empty folder.
    pub fn write(&self, folder: &Path) -> Result<()> {
        self.contents.write(folder)?;
        AtomicFile::write(&folder.join("report.md"), |file| file.write_all(self.report.as_bytes()))
    }
}

/// Runs the back end at most `runs` times after the fault is located. `progress` is told the size of each smaller program.
pub fn reduce(
    case: &Case,
    worker: &mut Worker,
    runs: usize,
    progress: &dyn Fn(usize),
) -> Result<Reduced> {
    if case.description.exit != 0 {
        return Err(irreducible(case, "it expects the back end to refuse the program"));
    }
    let backend = worker.backend.clone();
    let oracle = Oracle::of_case(Runnable::of_case(case)?, case, backend.timeout)?;
    let verdict = judge(case, Ok(&oracle), worker)?;
    if verdict.status == Status::Pass {
        let message = format!("the back end passes `{}`: there is nothing to reduce", case.name);
        let help = "`stablehlo-conform locate` also finds faults that the outputs do not show";
        return Err(Finding::bad_data(rule::conform::failing, message).help(help));
    }
    if verdict.answer.ending == Ending::Unrunnable {
        return Err(irreducible(case, &verdict.reason));
    }
    let located = locate_in_case(&oracle, worker)?;
    let culprits = Vec::from_iter(located.blames.iter().filter(|blame| {
        blame.verdict == judge::Verdict::Wrong || verdict.status == Status::Unsupported
    }));
    let start = match located.case.clone() {
        Some(contents) => Witness::of(contents, worker)?,
        None if verdict.status == Status::Unjudged => {
            return Err(irreducible(case, &verdict.reason));
        }
        None => {
            let why = "its entry has several blocks";
            let printed = Variant::of(&oracle).ok_or_else(|| irreducible(case, why))?.print()?;
            let Description { atol, rtol, .. } = case.description;
            let description = Description { atol, rtol, ..Description::default() };
            let arrays = Arrays { inputs: printed.inputs, ..oracle.arrays.clone() };
            Witness::of(Contents { program: printed.text, description, arrays }, worker)?
        }
    };
    let is_failed = !matches!(start.verdict.status, Status::Pass | Status::Unjudged);
    if !is_failed && located.case.is_none() {
        let why = "the back end does not fail it when it is held against our own results";
        return Err(irreducible(case, why));
    }

    let mut search = Search::new(Trials::new(worker, &start, runs), start, progress);
    // An op may be past its bound by less than its result alone can show. Then it stays as it is.
    if is_failed {
        search.run(located.case.is_some())?;
    }
    let mut contents = search.best.contents.clone();
    contents.description.about = format!("Reduced from {}", case.name);
    let report = write_up::markdown(case, &oracle.program, &culprits, &search.best, &backend);
    let ops = counted_ops(&search.best.oracle.program).count();
    Ok(Reduced { contents, report, ops, was_cut_short: search.trials.runs_left == 0 })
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

    /// A stated tolerance is for the case's own outputs, so under one no op is dropped.
    fn run(&mut self, may_drop_ops: bool) -> Result<()> {
        loop {
            let has_fewer_ops = may_drop_ops && (self.drop_ops()? | self.open_ops()?);
            if !(has_fewer_ops | self.drop_results()? || self.shrink()?) {
                return self.adopt(self.variant.without_locations()).map(drop);
            }
        }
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
