//! Two programs, and what it may cost to run them.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use arrays::{Argument, Arguments, Entries};
use interpreter::{Feeds, Infeed, OpObserver, Settings, Tensor};
use ir::diagnostic::Finding;
use judge::{Baseline, tensors_of};
use spec::rule;

use super::Search;
use super::constants::Constants;
use super::line::Line;
use super::range;
use super::signature::{Parameter, parameters};
use crate::Result;
use crate::oracle::{Recorder, Runnable};

pub(super) const BEFORE: usize = 0;
pub(super) const AFTER: usize = 1;

/// A run may take this many times as long as the first, or this long. An input can make a loop endless.
const PATIENCE: (u32, Duration) = (20, Duration::from_millis(200));
/// After so many runs that were too long or too large, inputs stay small.
const MOST_EXCESSES: usize = 4;

/// The arguments, and then the entries of the infeed.
pub(super) type Input = Vec<Tensor>;
/// A run, or the fault that it ended in.
pub(super) type Ran = std::result::Result<Baseline, Finding>;

pub(super) struct Pair<'a> {
    pub(super) programs: [&'a Runnable; 2],
    pub(super) search: &'a Search,
    pub(super) parameters: Vec<Parameter>,
    pub(super) constants: Constants,
    pub(super) reads_infeed: bool,
    /// One of them adds up several floats, in an order that a pass may change.
    pub(super) has_sums: bool,
    pub(super) settings: Settings,
    pub(super) timeout: Duration,
    start: Cell<Instant>,
    work_left: Cell<usize>,
    patience: Cell<Duration>,
    has_finished: Cell<bool>,
    excesses: Cell<usize>,
}

impl<'a> Pair<'a> {
    pub(super) fn new(
        programs: [&'a Runnable; 2],
        search: &'a Search,
        settings: &Settings,
        timeout: Duration,
    ) -> Result<Pair<'a>> {
        let has = |names: &[&str]| {
            let (before, module) = (programs[BEFORE], programs[BEFORE].module.verified());
            before.ops().any(|op| names.contains(&module[op].name.as_str()))
        };
        Ok(Pair {
            programs,
            search,
            parameters: parameters(programs, &search.fixed)?,
            constants: Constants::of(programs),
            reads_infeed: has(&["stablehlo.infeed", "stablehlo.recv"]),
            has_sums: programs.into_iter().any(range::has_sums),
            settings: settings.clone(),
            timeout,
            start: Cell::new(Instant::now()),
            work_left: Cell::new(0),
            patience: Cell::new(if has(&["stablehlo.while"]) { PATIENCE.1 } else { timeout }),
            has_finished: Cell::new(false),
            excesses: Cell::new(0),
        })
    }

    /// Starts the clock anew, with so much work to spend.
    pub(super) fn allow(&self, work: usize) {
        self.start.set(Instant::now());
        self.work_left.set(work);
    }

    pub(super) fn spend(&self, work: usize) {
        self.work_left.set(self.work_left.get().saturating_sub(work));
    }

    pub(super) fn is_late(&self) -> bool {
        self.start.get().elapsed() > self.timeout
    }

    pub(super) fn is_spent(&self) -> bool {
        self.work_left.get() == 0 || self.is_late()
    }

    /// Large numbers have made runs too long or too large.
    pub(super) fn needs_small_numbers(&self) -> bool {
        self.excesses.get() >= MOST_EXCESSES
    }

    pub(super) fn has_choices(&self) -> bool {
        self.reads_infeed || self.parameters.iter().any(|it| matches!(it, Parameter::Free(_)))
    }

    /// The positions of the tensors that may be changed, and that have elements.
    pub(super) fn free(&self, input: &Input) -> Vec<usize> {
        let is_fixed = |at| matches!(self.parameters.get(at), Some(Parameter::Fixed(_)));
        (0..input.len()).filter(|&at| !is_fixed(at) && !input[at].is_empty()).collect()
    }

    /// The values that the tensor at `position` may hold.
    pub(super) fn line(&self, input: &Input, position: usize) -> Line {
        let declared = match self.parameters.get(position) {
            Some(Parameter::Free(ty)) => Line::of_element(&ty.element),
            _ => None,
        };
        declared.unwrap_or(Line::of(input[position].scalar()))
    }

    /// The usual settings of a run.
    pub(super) fn patient(&self) -> Settings {
        Settings { timeout: Some(self.patience.get()), ..self.settings.clone() }
    }

    /// For a run that is known to end.
    pub(super) fn unhurried(&self) -> Settings {
        Settings { timeout: Some(self.timeout), ..self.settings.clone() }
    }

    pub(super) fn observed_by(&self, observer: Arc<dyn OpObserver>) -> Settings {
        Settings { op_observer: Some(observer), ..self.unhurried() }
    }

    /// An error ends the search.
    pub(super) fn run(&self, side: usize, input: &Input, settings: &Settings) -> Result<Ran> {
        let (arguments, infeed) = input.split_at(self.parameters.len());
        self.run_fed(side, arguments, &mut Entries::new(infeed.iter().cloned().map(Ok)), settings)
    }

    pub(super) fn run_fed(
        &self,
        side: usize,
        arguments: &[Tensor],
        infeed: &mut dyn Infeed,
        settings: &Settings,
    ) -> Result<Ran> {
        self.spend(1);
        let ran = run(self.programs[side], arguments, infeed, settings);
        match &ran {
            Err(fault) if fault.rule == rule::run::interrupted => return Err(fault.clone()),
            // Until a run has ended, nothing says how long one takes.
            Err(fault) if fault.rule == rule::limit::timeout && !self.has_finished.get() => {
                self.patience.set((self.patience.get() * 2).min(self.timeout));
            }
            Err(fault) if [rule::limit::timeout, rule::limit::memory].contains(&fault.rule) => {
                self.excesses.set(self.excesses.get() + 1);
            }
            Ok(run) if !self.has_finished.replace(true) => {
                self.patience.set((run.time * PATIENCE.0).max(PATIENCE.1).min(self.timeout));
            }
            _ => {}
        }
        Ok(ran)
    }
}

fn run(program: &Runnable, given: &[Tensor], infeed: &mut dyn Infeed, settings: &Settings) -> Ran {
    let (function, mut arguments) =
        (program.entry, Arguments::of(program.module.verified(), program.entry));
    let given = given.iter().map(|tensor| Argument::Given("an input".to_owned(), tensor.clone()));
    arguments.bind_in_order(given.collect())?;
    let arguments = arguments.finish()?;
    let (mut infeed, mut outfeed) = (Recorder { infeed, taken: Vec::new() }, Vec::new());
    let (feeds, start) = (Feeds { infeed: &mut infeed, outfeed: &mut outfeed }, Instant::now());
    let executable = program.module.executable();
    let results = executable.run(function, arguments.clone(), feeds, settings, &mut Vec::new())?;
    let (results, time) = (tensors_of(&results), start.elapsed());
    let (count, expected) = (results.len(), [results, outfeed].concat());
    Ok(Baseline { function, arguments, infeed: infeed.taken, expected, results: count, time })
}
