//! `stablehlo-conform run`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrays::FilePlan;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::{backend, reports};
use crate::cli::console::Console;
use conform::report::{Record, Report};
use conform::{self, Result, suite};

/// Runs a suite on a back end, and judges each case
#[derive(Args)]
pub(super) struct Options {
    /// A folder of cases
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    backend: backend::Options,
    /// How many cases run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Run only the Ith of N parts of the suite, counting from 1
    #[arg(long, value_name = "I/N", value_parser = parse_shard, default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    reports: reports::Options,
}

#[derive(Clone, Copy)]
struct Shard {
    number: usize,
    count: usize,
}

fn parse_shard(text: &str) -> std::result::Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(number, count)| {
        Some(Shard { number: number.parse().ok()?, count: count.parse().ok()? })
    });
    let shard = shard.filter(|shard| (1..=shard.count).contains(&shard.number));
    shard.ok_or("expected I/N with I from 1 to N, such as 2/4")
}

pub(super) fn run(options: &Options, console: &mut Console) -> Result<()> {
    let (suite, mut plan) = (suite::read(&options.folder)?, FilePlan::default());
    plan.reads("part of the suite", suite::files(&options.folder, &suite));
    plan.reads("part of the back end", options.backend.files());
    let known = options.reports.prepare(plan)?;
    let (suite_size, Shard { number, count }) = (suite.len(), options.shard);
    // Not every Nth case: kinds of cases come in turns, so one shard could get all the slow ones.
    let end_of = |shard: usize| (suite_size as u128 * shard as u128 / count as u128) as usize;
    let cases = &suite[end_of(number - 1)..end_of(number)];
    let jobs = options.jobs.or(std::thread::available_parallelism().ok()).map_or(1, usize::from);

    // It draws only on a terminal.
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left{msg}");
    let bar =
        ProgressBar::new(cases.len() as u64).with_style(style.expect("the template is valid"));
    let faults = AtomicUsize::new(0);
    let progress = |record: &Record| {
        if record.status.is_fault() && !known.covers(record) {
            bar.set_message(format!(", {} failed", faults.fetch_add(1, Relaxed) + 1));
        }
        bar.inc(1);
    };
    bar.tick();
    let records = conform::run::run(cases, &options.backend.backend(), jobs, &progress);
    bar.finish_and_clear();

    let backend = options.backend.command().to_owned();
    options.reports.publish(&Report { backend, suite_size, records: records? }, known, console)
}
