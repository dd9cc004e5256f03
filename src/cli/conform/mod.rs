//! `stablehlo-conform`

mod backend;
mod equiv;
mod folder;
mod generate;
mod locate;
mod merge;
mod plugin;
mod reduce;
mod reports;
mod run;

use std::ffi::OsString;

use clap::{Parser, Subcommand};
use clap_complete::Shell;

use super::console::Console;
use super::format::Format;
use super::guard;
use crate::{Diagnostic, Source};

/// Makes suites of StableHLO programs, judges a back end by them, shrinks what it gets wrong, and checks rewrites.
#[derive(Parser)]
#[command(
    name = "stablehlo-conform",
    version,
    arg_required_else_help = true,
    args_conflicts_with_subcommands = true,
    after_help = "Exit codes: 0 done, 1 a back end failed or programs differ, 2 a wrong call or unusable data, 3 cannot judge."
)]
struct Options {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print a completion script
    #[arg(long, value_name = "SHELL")]
    completions: Option<Shell>,
}

#[derive(Subcommand)]
enum Command {
    Generate(generate::Options),
    Run(run::Options),
    Merge(merge::Options),
    Locate(locate::Options),
    Reduce(reduce::Options),
    Equiv(equiv::Options),
}

pub fn main(arguments: Vec<OsString>) -> u8 {
    plugin::intercept(&arguments).unwrap_or_else(|| super::launch(arguments, dispatch))
}

fn dispatch(mut options: Options) -> u8 {
    let mut console = Console::new(Format::default());
    if let Some(shell) = options.completions {
        super::print_completions::<Options>(shell, &mut console);
    }
    guard::clean_up_on_signals();
    let outcome = match &mut options.command {
        Some(Command::Generate(options)) => generate::run(options, &mut console),
        Some(Command::Run(options)) => run::run(options, &mut console),
        Some(Command::Merge(options)) => merge::run(options, &mut console),
        Some(Command::Locate(options)) => {
            locate::run(options, &mut console);
            Ok(())
        }
        Some(Command::Reduce(options)) => reduce::run(options, &mut console),
        Some(Command::Equiv(options)) => {
            equiv::run(options, &mut console);
            Ok(())
        }
        None => Ok(()),
    };
    if let Err(finding) = outcome {
        console.report(&[Diagnostic::new(finding, &Source::new("stablehlo-conform", ""), None)]);
    }
    console.finish()
}
