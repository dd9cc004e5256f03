//! `stablehlo-conform merge`

use std::path::PathBuf;

use arrays::FilePlan;
use clap::Args;

use super::reports;
use crate::cli::console::Console;
use conform::Result;
use conform::report::Report;

/// Joins the reports of all the shards of a run
#[derive(Args)]
pub(super) struct Options {
    /// What `run --shard I/N --json FILE` wrote
    #[arg(value_name = "REPORT", required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    reports: reports::Options,
}

pub(super) fn run(options: &Options, console: &mut Console) -> Result<()> {
    let mut plan = FilePlan::default();
    plan.reads("a report to merge", &options.shards);
    let known = options.reports.prepare(plan)?;
    options.reports.publish(&Report::merge(&options.shards)?, &known, console)
}
