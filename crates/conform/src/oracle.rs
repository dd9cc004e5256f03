//! Our own side of a case: a program with its data, and what it gives.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use arrays::{Argument, Arguments, Array, Container, Entries, Queue};
use interpreter::{Feeds, Infeed, Settings, Tensor, Values};
use ir::diagnostic::Finding;
use ir::{OpId, TensorType};
use judge::Baseline;
pub use judge::tensors_of as tensors;

use super::Result;
use super::suite::{Arrays, Case};
use program::{Error, Source};

/// A back end's time limit says nothing of how long we need, but an endless case must still end.
const LEAST_TIMEOUT: Duration = Duration::from_secs(60);

/// A verified program and the function that a run starts in.
#[derive(Clone)]
pub struct Runnable {
    pub module: program::Program,
    pub entry: OpId,
}

/// A program, the data that it read, and what it gave.
pub struct Oracle {
    pub program: Runnable,
    pub arguments: Values,
    /// The infeed has one tensor for each entry that was taken.
    pub arrays: Arrays<Tensor>,
    pub settings: Settings,
    time: Duration,
}

impl Runnable {
    pub fn of_case(case: &Case) -> Result<Runnable> {
        Runnable::parse(Source::open(&case.program).map_err(first_fault)?)
    }

    pub fn parse(source: Source) -> Result<Runnable> {
        let module = program::Program::parse(source).map_err(first_fault)?;
        Ok(Runnable { entry: module.entry(None).map_err(first_fault)?, module })
    }

    /// Those of the entry and of the functions that it calls, each once.
    pub(crate) fn ops(&self) -> impl Iterator<Item = OpId> {
        let (module, mut functions) = (self.module.verified(), vec![self.entry]);
        let (mut seen, mut ops) = (HashSet::from([self.entry]), Vec::new());
        while let Some(function) = functions.pop() {
            for op in module.walk(function) {
                ops.push(op);
                functions.extend(module.callee(op).filter(|&callee| seen.insert(callee)));
            }
        }
        ops.into_iter()
    }
}

fn first_fault(error: Error) -> Finding {
    let findings = error.diagnostics().iter().map(|diagnostic| diagnostic.finding());
    let fault = findings.into_iter().find(|finding| finding.kind.is_error());
    fault.expect("an error has a diagnostic that is one").clone()
}

pub fn open_arrays(paths: &[PathBuf]) -> Result<Vec<Array>> {
    let containers = paths.iter().map(|path| Container::open(path)).collect::<Result<Vec<_>>>()?;
    Ok(containers.into_iter().flat_map(|file| file.arrays).map(|(_, array)| array).collect())
}

impl Oracle {
    pub fn of_case(program: Runnable, case: &Case, timeout: Duration) -> Result<Oracle> {
        let inputs = open_arrays(&case.arrays.inputs)?.into_iter().map(Argument::Stored).collect();
        Oracle::run(program, inputs, &mut Queue::new(open_arrays(&case.arrays.infeed)?), timeout)
    }

    pub fn of_tensors(
        program: Runnable,
        inputs: &[Tensor],
        infeed: &[Tensor],
        timeout: Duration,
    ) -> Result<Oracle> {
        let given = |tensor: &Tensor| Argument::Given("input".to_owned(), tensor.clone());
        Oracle::run(program, inputs.iter().map(given).collect(), &mut entries(infeed), timeout)
    }

    fn run(
        program: Runnable,
        inputs: Vec<Argument>,
        infeed: &mut dyn Infeed,
        timeout: Duration,
    ) -> Result<Oracle> {
        let Runnable { module, entry } = &program;
        let executable = module.executable();
        let timeout = Some(timeout.max(LEAST_TIMEOUT));
        let settings = Settings { threads: 1, timeout, ..Settings::default() };
        module.check_runnable(*entry, &settings).map_err(first_fault)?;
        let mut arguments = Arguments::of(module.verified(), *entry);
        arguments.bind_in_order(inputs)?;
        let arguments = arguments.finish()?;

        let (mut infeed, mut outfeed) = (Recorder { infeed, taken: Vec::new() }, Vec::new());
        let feeds = Feeds { infeed: &mut infeed, outfeed: &mut outfeed };
        let start = Instant::now();
        let results =
            executable.run(*entry, arguments.clone(), feeds, &settings, &mut Vec::new())?;
        let (inputs, results) = (tensors(&arguments), tensors(&results));
        let arrays = Arrays { inputs, infeed: infeed.taken, results, outfeed };
        Ok(Oracle { program, arguments, arrays, settings, time: start.elapsed() })
    }

    /// This run, with what a back end is to give in place of our results and outfeed.
    pub fn baseline(&self, results: Vec<Tensor>, outfeed: Vec<Tensor>) -> Baseline {
        Baseline {
            function: self.program.entry,
            arguments: self.arguments.clone(),
            infeed: self.arrays.infeed.clone(),
            results: results.len(),
            expected: [results, outfeed].concat(),
            time: self.time,
        }
    }

    /// Where the run met behaviour that the spec leaves open.
    pub fn open_behaviour(&self) -> Vec<String> {
        let settings = Settings { sanitize: true, ..self.settings.clone() };
        let run = self
            .baseline(Vec::new(), Vec::new())
            .replay(self.program.module.executable(), &settings);
        // The same run has succeeded, so this one can only run out of time.
        let notices = run.into_iter().flat_map(|run| run.notices);
        notices
            .filter(|notice| notice.rule == spec::rule::run::open_behaviour)
            .map(|notice| notice.message.clone())
            .collect()
    }
}

fn entries(tensors: &[Tensor]) -> impl Infeed {
    Entries::new(tensors.iter().cloned().map(Ok))
}

/// An infeed that keeps the entries which a run takes.
pub struct Recorder<'a> {
    pub infeed: &'a mut dyn Infeed,
    pub taken: Vec<Tensor>,
}

impl Infeed for Recorder<'_> {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        self.infeed.take(wanted).inspect(|entries| self.taken.extend_from_slice(entries))
    }
}
