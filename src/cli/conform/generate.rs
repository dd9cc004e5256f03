//! `stablehlo-conform generate`

use std::path::PathBuf;

use clap::Args;

use crate::cli::console::Console;
use crate::conform::{Result, suite};

/// Writes a suite of valid programs with inputs and expected results
#[derive(Args)]
pub(super) struct Options {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(options: &Options, _: &mut Console) -> Result<()> {
    suite::write(&options.folder, &serde_json::Value::Null, || Ok(()))
}
