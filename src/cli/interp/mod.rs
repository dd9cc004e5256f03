//! `stablehlo-interp`

mod expect;
mod inputs;
mod job;
mod options;
mod outputs;
mod probes;
mod verdict;

use std::ffi::OsString;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ir::diagnostic::Kind;

use super::console::Console;
use super::{guard, memory};
use crate::{Error, Module, Source, VerifyOptions};
use job::Job;
use options::Options;
pub(super) use options::parse_seconds;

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
    if options.output_dir.is_some()
        || options.outfeed.is_some()
        || options.probe_output_dir.is_some()
    {
        guard::clean_up_on_interrupt();
    }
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
        Some(Ok(source)) => {
            for section in super::sections(&source, options.split_input_file) {
                if let Err(error) = run_section(&source, section, &options, &console) {
                    lock(&console).report(error.diagnostics());
                }
            }
        }
        Some(Err(error)) => lock(&console).report(error.diagnostics()),
        None => {}
    }
    lock(&console).finish()
}

fn run_section(
    source: &Source,
    section: Range<usize>,
    options: &Options,
    console: &Arc<Mutex<Console>>,
) -> Result<(), Error> {
    let module =
        Module(program::Program::parse_section(source, section, VerifyOptions::default())?);
    // An op without a meaning comes back as an error before the run.
    let warnings: Vec<_> = module
        .warnings()
        .iter()
        .filter(|warning| warning.finding().kind != Kind::Unrunnable)
        .cloned()
        .collect();
    lock(console).report(&warnings);
    lock(console).flush();
    if options.split_input_file && module.program().function_ops().is_empty() {
        return Ok(());
    }
    let mut entries =
        if options.entry.is_none() { module.program().self_tests() } else { Vec::new() };
    if entries.is_empty() {
        entries.push(module.entry(options.entry.as_deref())?);
    }
    entries.into_iter().try_for_each(|function| {
        Job::new(&module, function, options, console)?
            .run()
            .map_err(|finding| module.error(finding))
    })
}
