//! One verified module, from its input files to its output.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use arrays::{Queue, result_tensors};
use dialect::mapping::check_watched_files;
use dialect::ops::function::function_type;
use interpreter::{Engine, Executable, Feeds, GridSize, Outfeed, Result, Settings, Values};
use ir::OpId;
use ir::diagnostic::{Finding, counted};

use super::dump::Dump;
use super::expect::Expected;
use super::files::each_process;
use super::inputs::Inputs;
use super::lock;
use super::options::{self, Options};
use super::outputs::{Discard, Outputs};
use super::probes::Probes;
use super::verdict::Given;
use crate::cli::console::Console;
use crate::run::launch;
use crate::{Error, Module};

pub(super) struct Job<'a> {
    pub(super) module: &'a Module,
    pub(super) options: &'a Options,
    pub(super) console: &'a Arc<Mutex<Console>>,
    pub(super) executable: &'a Executable,
    pub(super) settings: Settings,
    recorders: &'a Recorders,
    pub(super) function: OpId,
    grid: GridSize,
}

/// What records the inside of a run. All jobs of the command share them.
pub(super) struct Recorders {
    pub(super) probes: Arc<Probes>,
    pub(super) dump: Option<Arc<Dump>>,
}

/// What one run leaves.
pub(super) struct Run {
    /// For each process.
    pub(super) results: Result<Vec<Values>>,
    pub(super) notices: Vec<Finding>,
    time: Duration,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        module: &'a Module,
        function: OpId,
        options: &'a Options,
        console: &'a Arc<Mutex<Console>>,
        recorders: &'a Recorders,
    ) -> std::result::Result<Job<'a>, Error> {
        let settings = Settings {
            engine: if matches!(options.engine, options::Engine::Fast) {
                Engine::Fast
            } else {
                Engine::Reference
            },
            threads: options.threads.map_or(0, usize::from),
            sanitize: options.sanitize,
            timeout: options.timeout,
            max_memory: options.max_memory,
            ..Settings::default()
        };
        let executable = module.executable();
        module.program().check_runnable(function, &settings)?;
        let grid =
            GridSize { replicas: options.replicas.get(), partitions: options.partitions.get() };
        Ok(Job { module, options, console, executable, recorders, function, grid, settings })
    }

    /// Whether the module holds such an op anywhere.
    pub(super) fn has_op(&self, name: &str) -> bool {
        let module = self.executable.module();
        module.walk(module.root()).any(|op| module[op].name == name)
    }

    /// How many tensors the function returns.
    pub(super) fn result_count(&self) -> usize {
        let ty = function_type(&self.executable.module()[self.function]);
        let leaves = ty.into_iter().flat_map(|ty| &ty.results).flat_map(ir::Type::leaves);
        leaves.filter(|leaf| !leaf.is_token()).count()
    }

    /// For each process.
    pub(super) fn load_inputs(&self) -> Result<Vec<Inputs>> {
        let load =
            |process| Inputs::load(self.executable.module(), self.function, self.options, process);
        (0..self.grid.processes()?).map(load).collect()
    }

    pub(super) fn run(&self, inputs: &[Inputs]) -> Result<()> {
        let (options, each_process) = (self.options, each_process(inputs.len()));
        let judged = each_process.clone().filter(|_| !options.expect.is_empty());
        let expected = judged
            .map(|process| Expected::open(&options.expect, process))
            .collect::<Result<Vec<_>>>()?;
        self.report(inputs.iter().find_map(|inputs| inputs.warning.clone()));
        let mut outputs = each_process
            .map(|process| Outputs::create(options, process))
            .collect::<Result<Vec<_>>>()?;
        for (inputs, outputs) in inputs.iter().zip(&outputs) {
            inputs
                .made_up
                .iter()
                .try_for_each(|(position, tensor)| outputs.save("input", *position, tensor))?;
        }
        let start = Instant::now();
        let given = self.run_and_show(inputs, &mut outputs)?;
        if expected.is_empty() {
            Ok(())
        } else {
            self.judge(inputs, &given, &expected, start.elapsed())
        }
    }

    fn run_and_show(&self, inputs: &[Inputs], outputs: &mut [Outputs]) -> Result<Vec<Given>> {
        let (options, mut times) = (self.options, self.rehearse(inputs));
        let Recorders { probes, dump } = self.recorders;
        let settings = Settings {
            probes: Some(probes.clone()),
            op_observer: dump.as_ref().map(|dump| dump.start(self.module)).transpose()?,
            statistics: options.stats.then(Arc::default),
            ..self.settings.clone()
        };
        let Run { results, mut notices, time } =
            self.run_once(self.executable, &settings, inputs, outputs);
        times.push(time);

        check_watched_files()?;
        let given = results.and_then(|results| self.finish(&results, outputs, &mut notices));
        check_watched_files()?;
        for (process, output) in outputs.iter().enumerate().filter(|_| options.shows_values()) {
            let heading =
                if outputs.len() > 1 { format!("// process {process}\n") } else { String::new() };
            lock(self.console).print(&(heading + &output.printed));
        }
        lock(self.console).flush();
        self.report(notices);
        settings
            .statistics
            .iter()
            .for_each(|statistics| lock(self.console).say(&statistics.to_string()));
        if options.repeat.is_some() && given.is_ok() {
            times.sort_unstable();
            let (runs, median) = (counted(times.len(), "run"), times[times.len() / 2]);
            lock(self.console)
                .say(&format!("{runs}: median {median:.3?}, fastest {:.3?}", times[0]));
        }
        let recorded = probes.finish().and(dump.iter().try_for_each(|dump| dump.write_index()));
        given.and_then(|given| recorded.map(|()| given))
    }

    pub(super) fn report(&self, findings: impl IntoIterator<Item = Finding>) {
        lock(self.console).report(
            &findings
                .into_iter()
                .map(|finding| self.module.diagnostic(finding))
                .collect::<Vec<_>>(),
        );
    }

    /// All runs of `--repeat` but the last, whose output is the one kept. It also reports any fault.
    fn rehearse(&self, inputs: &[Inputs]) -> Vec<Duration> {
        let mut outfeeds: Vec<Discard> = inputs.iter().map(|_| Discard).collect();
        let settings = Settings { will_repeat: true, ..self.settings.clone() };
        let runs = (1..self.options.repeat.map_or(1, usize::from))
            .map(|_| self.run_once(self.executable, &settings, inputs, &mut outfeeds));
        runs.map_while(|run| run.results.is_ok().then_some(run.time)).collect()
    }

    pub(super) fn run_once(
        &self,
        executable: &Executable,
        settings: &Settings,
        inputs: &[Inputs],
        outfeeds: &mut [impl Outfeed],
    ) -> Run {
        let mut queues: Vec<Queue> =
            inputs.iter().map(|inputs| Queue::new(inputs.infeed.iter().cloned())).collect();
        let feeds =
            queues.iter_mut().zip(outfeeds).map(|(infeed, outfeed)| Feeds { infeed, outfeed });
        let processes: Vec<(Values, Feeds)> =
            inputs.iter().map(|inputs| inputs.arguments.clone()).zip(feeds).collect();
        let (mut notices, start) = (Vec::new(), Instant::now());
        let results =
            launch(executable, self.function, self.grid, processes, settings, &mut notices);
        let time = start.elapsed();
        notices.extend(queues.iter().filter_map(Queue::left_over).filter(|_| results.is_ok()));
        Run { results, notices, time }
    }

    fn finish(
        &self,
        results: &[Values],
        outputs: &mut [Outputs],
        notices: &mut Vec<Finding>,
    ) -> Result<Vec<Given>> {
        let finish = |(results, outputs): (&Values, &mut Outputs)| {
            let results = result_tensors(self.executable.module(), self.function, results)?;
            notices.extend(outputs.finish(&results)?);
            let (count, sent) = (results.len(), outputs.kept.take().unwrap_or_default());
            Ok(Given {
                tensors: results.into_iter().map(|(tensor, _)| tensor).chain(sent).collect(),
                results: count,
            })
        };
        results.iter().zip(outputs).map(finish).collect()
    }
}
