//! `stablehlo-conform reduce`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use arrays::AtomicFile;
use clap::Args;
use indicatif::ProgressBar;
use ir::diagnostic::counted;

use super::backend;
use crate::cli::console::Console;
use conform::Result;
use conform::reduce::reduce;
use conform::suite::{Case, create_empty_folder};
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
    /// How many smaller programs the back end may be given
    #[arg(long, value_name = "N", default_value = "1000")]
    max_runs: NonZeroUsize,
}

pub(super) fn run(options: &Options, console: &mut Console) -> Result<()> {
    let case = Case::read(&options.case)?;
    let folder = options.output_dir.clone().unwrap_or(format!("{}.reduced", case.name).into());
    // A wrong path is found before the search, not after it.
    let is_new = !folder.exists();
    create_empty_folder(&folder)?;
    if is_new {
        let _ = std::fs::remove_dir(&folder);
    }

    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(200));
    let progress = |ops| spinner.set_message(format!("reducing: {} left", counted(ops, "op")));
    let reduced = reduce(&case, &options.backend.backend(), options.max_runs.get(), &progress);
    spinner.finish_and_clear();

    let reduced = reduced?;
    console.print(&reduced.report);
    console.flush();
    reduced.contents.write(&folder)?;
    AtomicFile::write(&folder.join("report.md"), |file| file.write_all(reduced.report.as_bytes()))?;
    if reduced.was_cut_short {
        console.say("warning: the search used all of `--max-runs`; reduce its result to go on");
    }
    console.say(&printable(&format!("wrote the reduced case to `{}`", folder.display())));
    Ok(())
}
