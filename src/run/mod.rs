//! Running a module.

mod compare;
mod comparison;
mod custom_call;
mod equiv;
mod locate;
mod options;
mod tensor;

use std::fmt;

use arrays::{Argument, Arguments, Entries, result_tensors};
use interpreter::{
    Collected, Executable, Feeds, GridSize, Settings, Values, as_caller, within_limits,
};
use ir::OpId;
use ir::diagnostic::{Finding, counted};
use spec::rule;

pub use compare::{Candidate, Profile, Tolerance};
pub use comparison::{Comparison, TensorComparison, Verdict};
pub use custom_call::{Attribute, Call, HandlerError};
pub use equiv::{Counterexample, Equivalence, Search};
pub use locate::Located;
pub use options::{Engine, Interrupt, RunOptions};
pub use tensor::{Element, Tensor};

use crate::{Diagnostic, Error, Module};

/// What a run is given: its arguments and its infeed.
///
/// There is one argument for each tensor that the function takes: tuples are flattened, and tokens need none. An
/// element type is converted when no value changes, so `f32` may stand for `bf16`. A quantized tensor is given as its
/// integers.
#[must_use]
pub struct Inputs<'a> {
    arguments: Vec<Tensor>,
    infeed: Box<dyn Iterator<Item = Tensor> + Send + 'a>,
}

impl<'a> Inputs<'a> {
    /// No arguments, and an empty infeed.
    pub fn new() -> Inputs<'a> {
        Inputs::from(Vec::new())
    }

    /// Adds the next argument.
    pub fn argument(mut self, argument: impl Into<Tensor>) -> Inputs<'a> {
        self.arguments.push(argument.into());
        self
    }

    /// Sets the infeed. Each `infeed` op takes one entry for each tensor that it returns. Entries are drawn only as
    /// the program asks, so there may be no end of them.
    pub fn infeed<T: Into<Tensor>>(
        self,
        entries: impl IntoIterator<Item = T, IntoIter: Send + 'a>,
    ) -> Inputs<'a> {
        Inputs { infeed: Box::new(entries.into_iter().map(|entry| entry.into())), ..self }
    }
}

impl Default for Inputs<'_> {
    fn default() -> Self {
        Inputs::new()
    }
}

impl From<Vec<Tensor>> for Inputs<'_> {
    fn from(arguments: Vec<Tensor>) -> Self {
        Inputs { arguments, infeed: Box::new(std::iter::empty()) }
    }
}

impl<const N: usize> From<[Tensor; N]> for Inputs<'_> {
    fn from(arguments: [Tensor; N]) -> Self {
        Vec::from(arguments).into()
    }
}

impl fmt::Debug for Inputs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inputs").field("arguments", &self.arguments).finish_non_exhaustive()
    }
}

/// What a run gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outputs {
    /// With tuples flattened, and tokens left out.
    pub results: Vec<Tensor>,
    /// Each tensor that the program sent, in order.
    pub outfeed: Vec<Tensor>,
    /// What the run noticed, as under [`RunOptions::sanitize`]. All processes of a grid have the same.
    pub warnings: Vec<Diagnostic>,
}

impl Module {
    /// Runs `@main`, or the only function.
    ///
    /// # Errors
    /// A failed check or a rule broken at run time, inputs that do not fit, or something that cannot be run.
    pub fn run<'a>(&self, inputs: impl Into<Inputs<'a>>) -> Result<Outputs, Error> {
        self.run_with(inputs, &RunOptions::default())
    }

    /// As [`Module::run`], with options.
    ///
    /// # Errors
    /// As [`Module::run`].
    pub fn run_with<'a>(
        &self,
        inputs: impl Into<Inputs<'a>>,
        options: &RunOptions,
    ) -> Result<Outputs, Error> {
        Ok(self.run_grid(1, 1, vec![inputs.into()], options)?.remove(0))
    }

    /// Runs a program with collectives on a grid of processes. Each has its own inputs and outputs, at the position
    /// `replica * partitions + partition`.
    ///
    /// # Errors
    /// As [`Module::run`].
    pub fn run_grid(
        &self,
        replicas: usize,
        partitions: usize,
        inputs: Vec<Inputs<'_>>,
        options: &RunOptions,
    ) -> Result<Vec<Outputs>, Error> {
        let (function, grid) = (self.runnable_entry(options)?, GridSize { replicas, partitions });
        let run = || self.run_function(function, grid, inputs, &options.settings);
        within_limits(&options.settings, run).flatten().map_err(|fault| self.error(fault))
    }

    fn run_function(
        &self,
        function: OpId,
        grid: GridSize,
        inputs: Vec<Inputs<'_>>,
        settings: &Settings,
    ) -> interpreter::Result<Vec<Outputs>> {
        if inputs.is_empty() || inputs.len() != grid.processes()? {
            let message = format!(
                "cannot run a grid of {} by {} on the inputs of {}",
                counted(grid.replicas, "replica"),
                counted(grid.partitions, "partition"),
                counted(inputs.len(), "process")
            );
            return Err(Finding::bad_data(rule::data::arguments, message));
        }
        let (mut states, mut notices) = (Vec::new(), Vec::new());
        for Inputs { arguments, mut infeed } in inputs {
            let entries = std::iter::from_fn(move || as_caller(|| infeed.next()));
            let infeed = Entries::new(entries.map(|entry| Ok(entry.0)));
            states.push((self.bind(function, arguments)?, infeed, Collected::default()));
        }
        let processes = states
            .iter_mut()
            .map(|(arguments, infeed, outfeed)| {
                (std::mem::take(arguments), Feeds { infeed, outfeed })
            })
            .collect();
        let results = launch(self.executable(), function, grid, processes, settings, &mut notices)?;
        let warnings: Vec<_> = notices.into_iter().map(|notice| self.diagnostic(notice)).collect();
        let outputs = results.iter().zip(states).map(|(results, (.., outfeed))| {
            let results = result_tensors(self.verified(), function, results)?;
            Ok(Outputs {
                results: results.into_iter().map(|(tensor, _)| Tensor(tensor)).collect(),
                outfeed: outfeed.tensors.into_iter().map(Tensor).collect(),
                warnings: warnings.clone(),
            })
        });
        outputs.collect()
    }

    fn bind(&self, function: OpId, tensors: Vec<Tensor>) -> interpreter::Result<Values> {
        let given = |(index, tensor): (usize, Tensor)| {
            Argument::Given(format!("argument {index}"), tensor.0)
        };
        let mut arguments = Arguments::of(self.verified(), function);
        arguments.bind_in_order(tensors.into_iter().enumerate().map(given).collect())?;
        arguments.finish()
    }

    fn runnable_entry(&self, options: &RunOptions) -> Result<OpId, Error> {
        let function = self.entry(options.entry.as_deref())?;
        self.program().check_runnable(function, &options.settings).map(|()| function)
    }
}

/// Runs a function on a grid. A single process stays on the calling thread.
pub(crate) fn launch(
    executable: &Executable,
    function: OpId,
    grid: GridSize,
    mut processes: Vec<(Values, Feeds)>,
    settings: &Settings,
    notices: &mut Vec<Finding>,
) -> interpreter::Result<Vec<Values>> {
    match processes.pop_if(|_| grid == GridSize::ONE) {
        Some((arguments, feeds)) => {
            Ok(vec![executable.run(function, arguments, feeds, settings, notices)?])
        }
        None => executable.run_grid(function, grid, processes, settings, notices),
    }
}
