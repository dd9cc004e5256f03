//! `stablehlo-interp`

mod csv_index;
mod dump;
mod expect;
mod files;
mod inputs;
mod job;
mod options;
mod outputs;
mod probes;
mod report;
mod verdict;

use std::ffi::OsString;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dialect::mapping::check_watched_files;
use ir::diagnostic::Kind;
use program::Program;

use super::console::Console;
use super::{guard, memory};
use crate::{Diagnostic, Error, Module, Source, VerifyOptions};
use dump::Dump;
use inputs::Inputs;
use job::{Job, Recorders};
use options::Options;
pub(super) use options::{parse_seconds, parse_size};
use probes::Probes;

pub fn main(arguments: Vec<OsString>) -> u8 {
    super::launch(arguments, run)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn run(mut options: Options) -> u8 {
    options.max_memory = options.max_memory.or_else(interpreter::default_max_memory);
    options.max_memory.into_iter().for_each(memory::limit_to);
    options.timeout.into_iter().for_each(guard::end_after);
    crate::cli::mapping::clean_up_on_signals_and_watch_files();
    let console = Arc::new(Mutex::new(Console::new(options.format)));
    if let Some(shell) = options.completions {
        super::print_completions::<Options>(shell, &mut lock(&console));
    }
    if options.file.is_none() && !options.input.is_empty() {
        match options.input.take_program() {
            Ok(program) => options.file = Some(program),
            Err(error) => lock(&console).report(error.diagnostics()),
        }
    }
    match options.file.as_deref().map(super::read_program) {
        Some(Ok(source)) => run_program(&source, &options, &console),
        Some(Err(error)) => lock(&console).report(error.diagnostics()),
        None => {}
    }
    lock(&console).finish()
}

fn run_program(source: &Source, options: &Options, console: &Arc<Mutex<Console>>) {
    let parse = |section| Program::parse_section(source, section, VerifyOptions::default());
    let sections = super::sections(source, options.split_input_file).into_iter();
    let modules: Vec<_> = sections.map(|section| parse(section).map(Module)).collect();
    let probes = Arc::new(Probes::new(options, console));
    let recorders = Recorders { probes, dump: Dump::new(options).map(Arc::new) };
    let prepared: Vec<Vec<_>> = (modules.iter())
        .map(|module| {
            module.iter().flat_map(|it| prepare(it, options, console, &recorders)).collect()
        })
        .collect();
    let report = |finding| lock(console).report(&[Diagnostic::new(finding, source, None)]);
    if let Err(clash) = files::check(options, prepared.iter().flatten().flatten()) {
        return report(clash);
    }
    for (module, jobs) in modules.iter().zip(prepared) {
        let outcome = match module {
            Ok(module) => run_section(module, jobs, console),
            Err(error) => Err(error.clone()),
        };
        // A changed file may be the cause of any fault.
        if let Err(change) = check_watched_files() {
            return report(change);
        }
        if let Err(error) = outcome {
            lock(console).report(error.diagnostics());
        }
    }
    recorders.dump.iter().flat_map(|dump| dump.warnings()).for_each(report);
}

/// A job with the inputs of each of its processes, or why it cannot start.
type Prepared<'a> = Result<(Job<'a>, Vec<Inputs>), Error>;

fn prepare<'a>(
    module: &'a Module,
    options: &'a Options,
    console: &'a Arc<Mutex<Console>>,
    recorders: &'a Recorders,
) -> Vec<Prepared<'a>> {
    if options.split_input_file && module.program().function_ops().is_empty() {
        return Vec::new();
    }
    let entries = match options.entry.is_none().then(|| module.program().self_tests()) {
        Some(tests) if !tests.is_empty() => tests.into_iter().map(Ok).collect(),
        _ => vec![module.entry(options.entry.as_deref())],
    };
    let prepare = |function: Result<_, Error>| {
        let job = Job::new(module, function?, options, console, recorders)?;
        let inputs = job.load_inputs().map_err(|finding| module.error(finding))?;
        Ok((job, inputs))
    };
    entries.into_iter().map(prepare).collect()
}

fn run_section(
    module: &Module,
    jobs: Vec<Prepared>,
    console: &Mutex<Console>,
) -> Result<(), Error> {
    // An op without a meaning comes back as an error before the run.
    let warnings: Vec<_> = module
        .warnings()
        .iter()
        .filter(|warning| warning.finding().kind != Kind::Unrunnable)
        .cloned()
        .collect();
    lock(console).report(&warnings);
    lock(console).flush();
    jobs.into_iter().try_for_each(|prepared| {
        let (job, inputs) = prepared?;
        job.run(&inputs).map_err(|finding| module.error(finding))
    })
}
