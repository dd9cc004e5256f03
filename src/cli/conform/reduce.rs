//! `stablehlo-conform reduce`, and `run --reduce`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;
use ir::diagnostic::counted;

use super::{backend, folder};
use crate::cli::console::Console;
use conform::Result;
use conform::backend::{Backend, Worker};
use conform::reduce::reduce;
use conform::suite::Case;
use program::printable;

/// Finds the first op at which a back end diverges, and a small program that still shows it
#[derive(Args)]
pub(super) struct Options {
    /// The folder of a case that the back end does not pass
    #[arg(value_name = "CASE")]
    case: PathBuf,
    #[command(flatten)]
    backend: backend::Options,
    /// A new or empty folder for the reduced case [default: the case's name and `.reduced`]
    #[arg(long, value_name = "DIR")]
    output_dir: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

#[derive(Args)]
pub(super) struct Effort {
    /// How many smaller programs the back end may be given for each case that is reduced
    #[arg(long, value_name = "N", default_value = "1000")]
    max_runs: NonZeroUsize,
}

pub(super) fn run(options: &Options, console: &mut Console) -> Result<()> {
    let case = Case::read(&options.case)?;
    let folder = options.output_dir.clone().unwrap_or(format!("{}.reduced", case.name).into());
    folder::check_new_or_empty(&folder)?;

    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(200));
    let progress = |ops| spinner.set_message(format!("reducing: {} left", counted(ops, "op")));
    let mut worker = Worker::new(&options.backend.backend());
    let reduced = reduce(&case, &mut worker, options.effort.max_runs.get(), &progress);
    spinner.finish_and_clear();

    let reduced = reduced?;
    console.print(&reduced.report);
    console.flush();
    reduced.write(&folder)?;
    if reduced.was_cut_short {
        console.say("warning: the search used all of `--max-runs`; reduce its result to go on");
    }
    console.say(&printable(&format!("wrote the reduced case to `{}`", folder.display())));
    Ok(())
}

/// Writes each reduced case into `folder`, under its own name. One that cannot be reduced draws a warning.
pub(super) fn each(
    cases: &[&Case],
    (backend, jobs): (&Backend, usize),
    effort: &Effort,
    folder: &Path,
    console: &mut Console,
) -> Result<()> {
    let bar = ProgressBar::new(cases.len() as u64);
    bar.tick();
    let outcomes = backend.in_parallel(jobs, cases, |case, worker| {
        let (reduced, folder) =
            (reduce(case, worker, effort.max_runs.get(), &|_| {}), folder.join(&case.name));
        bar.inc(1);
        Ok(match reduced {
            Ok(reduced) => {
                reduced.write(&folder)?;
                let size = counted(reduced.ops, "op");
                format!("reduced `{}` to {size} in `{}`", case.name, folder.display())
            }
            Err(fault) => format!("warning: `{}` was not reduced: {}", case.name, fault.message),
        })
    });
    bar.finish_and_clear();
    outcomes?.iter().for_each(|line| console.say(&printable(line)));
    Ok(())
}
