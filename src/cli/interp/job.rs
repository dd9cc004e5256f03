//! One verified module, from its input files to its output.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use dialect::diagnostic::{Diagnostic as Finding, counted};
use dialect::ir::OpId;
use interpreter::data::{Queue, result_tensors};
use interpreter::{Engine, Executable, Feeds, GridSize, Outfeed, Result, Settings, Values};

use super::inputs::Inputs;
use super::lock;
use super::options::{self, Options};
use super::outputs::{Discard, Outputs};
use super::probes::Probes;
use crate::cli::console::Console;
use crate::cli::format::Format;
use crate::{Error, Module};

pub(super) struct Job<'a> {
    module: &'a Module,
    options: &'a Options,
    console: &'a Arc<Mutex<Console>>,
    executable: Executable,
    function: OpId,
    grid: GridSize,
    settings: Settings,
}

/// What one run leaves.
struct Run {
    /// For each process.
    results: Result<Vec<Values>>,
    notices: Vec<Finding>,
    time: Duration,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        module: &'a Module,
        function: OpId,
        options: &'a Options,
        console: &'a Arc<Mutex<Console>>,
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
        let executable = Executable::new(module.verified().clone());
        module.check_runnable(&executable, function, &settings)?;
        let grid =
            GridSize { replicas: options.replicas.get(), partitions: options.partitions.get() };
        Ok(Job { module, options, console, executable, function, grid, settings })
    }

    pub(super) fn run(&self) -> Result<()> {
        let (options, processes) = (self.options, self.grid.processes()?);
        let load =
            |process| Inputs::load(self.executable.module(), self.function, options, process);
        let inputs = (0..processes).map(load).collect::<Result<Vec<_>>>()?;
        let create = |process| Outputs::create(options, (processes > 1).then_some(process));
        let mut outputs = (0..processes).map(create).collect::<Result<Vec<_>>>()?;
        for (inputs, outputs) in inputs.iter().zip(&outputs) {
            inputs
                .made_up
                .iter()
                .try_for_each(|(position, tensor)| outputs.save("input", *position, tensor))?;
        }

        let mut times = self.rehearse(&inputs);
        let shows_values = matches!(options.format, Format::Human | Format::Short);
        let probes = Arc::new(Probes::new(
            shows_values.then(|| self.console.clone()),
            options.probe_output_dir.clone(),
        ));
        let settings = Settings {
            observer: Some(probes.clone()),
            statistics: options.stats.then(Arc::default),
            ..self.settings.clone()
        };
        let Run { results, mut notices, time } = self.run_once(&inputs, &mut outputs, &settings);
        times.push(time);

        let finished = results
            .and_then(|results| self.finish(&results, &mut outputs, &mut notices))
            .and(probes.finish());
        let mut console = lock(self.console);
        for (process, outputs) in outputs.iter().enumerate().filter(|_| shows_values) {
            let heading =
                if processes > 1 { format!("// process {process}\n") } else { String::new() };
            console.print(&(heading + &outputs.printed));
        }
        console.flush();
        console.report(
            &notices.into_iter().map(|notice| self.module.diagnostic(notice)).collect::<Vec<_>>(),
        );
        settings.statistics.iter().for_each(|statistics| console.say(&statistics.to_string()));
        if options.repeat.is_some() && finished.is_ok() {
            times.sort_unstable();
            console.say(&format!(
                "{}: median {:.3?}, fastest {:.3?}",
                counted(times.len(), "run"),
                times[times.len() / 2],
                times[0]
            ));
        }
        finished
    }

    /// All runs of `--repeat` but the last, whose output is the one kept. It also reports any fault.
    fn rehearse(&self, inputs: &[Inputs]) -> Vec<Duration> {
        let mut outfeeds: Vec<Discard> = inputs.iter().map(|_| Discard).collect();
        let runs = (1..self.options.repeat.map_or(1, usize::from))
            .map(|_| self.run_once(inputs, &mut outfeeds, &self.settings));
        runs.map_while(|run| run.results.is_ok().then_some(run.time)).collect()
    }

    fn run_once(
        &self,
        inputs: &[Inputs],
        outfeeds: &mut [impl Outfeed],
        settings: &Settings,
    ) -> Run {
        let mut queues: Vec<Queue> =
            inputs.iter().map(|inputs| Queue::new(inputs.infeed.iter().cloned())).collect();
        let feeds =
            queues.iter_mut().zip(outfeeds).map(|(infeed, outfeed)| Feeds { infeed, outfeed });
        let mut processes: Vec<(Values, Feeds)> =
            inputs.iter().map(|inputs| inputs.arguments.clone()).zip(feeds).collect();
        let (mut notices, start) = (Vec::new(), Instant::now());
        let results = match processes.pop_if(|_| self.grid == GridSize::ONE) {
            Some((arguments, feeds)) => self
                .executable
                .run(self.function, arguments, feeds, settings, &mut notices)
                .map(|results| vec![results]),
            None => self.executable.run_grid(
                self.function,
                self.grid,
                processes,
                settings,
                &mut notices,
            ),
        };
        let time = start.elapsed();
        notices.extend(queues.iter().filter_map(Queue::left_over).filter(|_| results.is_ok()));
        Run { results, notices, time }
    }

    fn finish(
        &self,
        results: &[Values],
        outputs: &mut [Outputs],
        notices: &mut Vec<Finding>,
    ) -> Result<()> {
        for (results, outputs) in results.iter().zip(outputs) {
            notices.extend(outputs.finish(&result_tensors(
                self.executable.module(),
                self.function,
                results,
            )?)?);
        }
        Ok(())
    }
}
