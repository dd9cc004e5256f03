//! `stablehlo-verify`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Parser;
use clap_complete::Shell;
use ir::diagnostic::Kind;
use rayon::prelude::*;

use super::console::Console;
use super::format::Format;
use super::{expectations, explain};
use crate::{Diagnostic, VerifyOptions};

/// Checks StableHLO programs, and reports every error in one run.
#[derive(Parser)]
#[command(
    name = "stablehlo-verify",
    version,
    after_help = "Exit codes: 0 valid, 1 invalid, 2 a wrong call, 3 cannot judge."
)]
struct Options {
    /// MLIR text or portable artifacts; `-` is standard input
    #[arg(value_name = "FILE", required_unless_present_any = ["explain", "completions"])]
    files: Vec<PathBuf>,
    /// How to show diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Make it an error when only the spec forbids something
    #[arg(long)]
    strict: bool,
    /// Show the rule behind a code such as `infeed.C3`, or an op's page
    #[arg(long, value_name = "CODE", conflicts_with = "files")]
    explain: Option<String>,
    /// Print each valid module as text
    #[arg(long)]
    print: bool,
    /// Check each part between `// -----` lines on its own
    #[arg(long)]
    split_input_file: bool,
    /// Hold diagnostics against `// expected-error {{...}}` comments
    #[arg(long)]
    verify_diagnostics: bool,
    /// Accept ops of other dialects without checking them
    #[arg(long)]
    allow_unregistered_dialect: bool,
    /// Print a completion script
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
}

pub fn main(arguments: Vec<OsString>) -> u8 {
    super::launch(arguments, run)
}

fn run(options: Options) -> u8 {
    let mut console = Console::new(options.format);
    if let Some(shell) = options.completions {
        super::print_completions::<Options>(shell, &mut console);
    }
    match options.explain.as_deref().map(explain::explain) {
        Some(Ok(text)) => console.print(&text),
        Some(Err(message)) => {
            console.say(&message);
            console.fail(Kind::BadData);
        }
        None => {}
    }
    let check = |file: &PathBuf| check_file(file, &options);
    let pool =
        (options.files.len() > 1).then(|| rayon::ThreadPoolBuilder::new().build().ok()).flatten();
    let outcomes: Vec<Outcome> = match pool {
        Some(pool) => pool.install(|| options.files.par_iter().map(check).collect()),
        None => options.files.iter().map(check).collect(),
    };
    for Outcome { diagnostics, printed } in outcomes {
        console.report(&diagnostics);
        console.print(&printed.join("\n// -----\n"));
    }
    console.finish()
}

#[derive(Default)]
struct Outcome {
    diagnostics: Vec<Diagnostic>,
    printed: Vec<String>,
}

fn check_file(path: &Path, options: &Options) -> Outcome {
    let source = match super::read_program(path) {
        Ok(source) => source,
        Err(error) => {
            return Outcome { diagnostics: error.diagnostics().to_vec(), ..Outcome::default() };
        }
    };
    let verify_options = VerifyOptions::default()
        .strict(options.strict)
        .allow_unregistered_dialects(options.allow_unregistered_dialect);
    let mut outcome = Outcome::default();
    for section in super::sections(&source, options.split_input_file) {
        match program::Program::parse_section(&source, section, verify_options) {
            Ok(module) => {
                outcome.diagnostics.extend_from_slice(module.warnings());
                outcome.printed.extend(options.print.then(|| module.to_string()));
                if options.files.len() == 1 && !options.split_input_file {
                    // The process is about to end, and freeing a large module op by op would only delay it.
                    std::mem::forget(module);
                }
            }
            Err(error) => outcome.diagnostics.extend_from_slice(error.diagnostics()),
        }
    }
    if options.verify_diagnostics {
        outcome.diagnostics = expectations::mismatches(&source, outcome.diagnostics);
    }
    outcome
}
