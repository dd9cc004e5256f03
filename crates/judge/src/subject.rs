//! A run of ours that a back end is held against, and how to run it again.

use std::fmt;
use std::time::Duration;

use arrays::Entries;
use interpreter::{Executable, Feeds, Result, Settings, Tensor, Value, Values};
use ir::OpId;
use ir::diagnostic::Finding;

use crate::{Comparison, Criteria};

/// What one run gives: for each process in turn, the tensors among its results and then its outfeed.
pub struct Run {
    pub outputs: Vec<Tensor>,
    pub notices: Vec<Finding>,
}

/// Runs the entry on the same arguments and infeed as before. A variant of the program has the same entry and types.
pub type Replay<'a> = dyn Fn(&Executable, &Settings) -> Result<Run> + 'a;

pub struct Subject<'a> {
    pub executable: &'a Executable,
    pub function: OpId,
    pub settings: &'a Settings,
    /// In the order of a `Run`.
    pub outputs: Vec<Output>,
    pub replay: &'a Replay<'a>,
    /// About how long the run took.
    pub time: Duration,
    /// Told before each further run how many there have been.
    pub progress: Option<&'a dyn Fn(usize)>,
}

impl Subject<'_> {
    /// Another run gave as many tensors as this one, of the same shapes.
    pub(crate) fn is_like(&self, outputs: &[Tensor]) -> bool {
        outputs.iter().map(Tensor::shape).eq(self.outputs.iter().map(|output| output.ours.shape()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Result(usize),
    Outfeed(usize),
}

impl Slot {
    /// That of the tensor at `position` among the outputs of one process.
    pub fn at(position: usize, results: usize) -> Slot {
        position.checked_sub(results).map_or(Slot::Result(position), Slot::Outfeed)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Slot::Result(index) => write!(f, "result_{index}"),
            Slot::Outfeed(index) => write!(f, "outfeed_{index}"),
        }
    }
}

/// It displays as its name.
#[derive(Clone, Debug)]
pub struct Output {
    /// Only in a grid of several.
    pub process: Option<usize>,
    pub slot: Slot,
    pub ours: Tensor,
}

impl Output {
    /// Takes `results` results, and then the outfeed.
    pub fn list(
        process: Option<usize>,
        tensors: &[Tensor],
        results: usize,
    ) -> impl Iterator<Item = Output> {
        tensors.iter().enumerate().map(move |(position, ours)| Output {
            process,
            slot: Slot::at(position, results),
            ours: ours.clone(),
        })
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.process.iter().try_for_each(|process| write!(f, "process_{process}/"))?;
        self.slot.fmt(f)
    }
}

/// A run of one process whose inputs are held in memory, and what a back end should give for them.
pub struct Baseline {
    pub function: OpId,
    pub arguments: Values,
    /// One tensor for each entry that was taken.
    pub infeed: Vec<Tensor>,
    /// `results` results, then the outfeed.
    pub expected: Vec<Tensor>,
    pub results: usize,
    /// About how long the run took.
    pub time: Duration,
}

impl Baseline {
    /// `theirs` may end after the results.
    pub fn compare(
        &self,
        executable: &Executable,
        settings: &Settings,
        theirs: &[Tensor],
        criteria: &Criteria,
    ) -> Result<Comparison> {
        let (outputs, replay) = (
            Output::list(None, &self.expected, self.results).collect(),
            |executable: &_, settings: &_| self.replay(executable, settings),
        );
        let subject = Subject {
            executable,
            function: self.function,
            settings,
            outputs,
            replay: &replay,
            time: self.time,
            progress: None,
        };
        crate::judge(&subject, &Vec::from_iter(theirs.iter().cloned().map(Some)), criteria)
    }

    pub fn replay(&self, executable: &Executable, settings: &Settings) -> Result<Run> {
        let (mut infeed, mut outfeed, mut notices) =
            (Entries::new(self.infeed.iter().cloned().map(Ok)), Vec::new(), Vec::new());
        let feeds = Feeds { infeed: &mut infeed, outfeed: &mut outfeed };
        let results =
            executable.run(self.function, self.arguments.clone(), feeds, settings, &mut notices)?;
        Ok(Run { outputs: [tensors_of(&results), outfeed].concat(), notices })
    }
}

/// The tensors among values, with tuples flattened.
pub fn tensors_of(values: &[Value]) -> Vec<Tensor> {
    values.iter().flat_map(Value::leaves).filter_map(Value::as_tensor).cloned().collect()
}
