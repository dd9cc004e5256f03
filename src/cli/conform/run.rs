//! `stablehlo-conform run`

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use arrays::{FilePlan, Names};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::{backend, folder, reduce, reports};
use crate::cli::console::Console;
use conform::report::{Record, Report};
use conform::verdict::Status;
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
    /// Do not look for the wrong op of a program whose results are wrong, which takes further runs
    #[arg(long)]
    no_locate: bool,
    /// Reduce one case of each cause into a new or empty folder [default: the suite's name and `.reduced`]
    #[arg(long, value_name = "FOLDER")]
    reduce: Option<Option<PathBuf>>,
    #[command(flatten)]
    effort: reduce::Effort,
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
    let reduced = (options.reduce.clone())
        .map(|named| named.unwrap_or_else(|| folder::unused(&options.folder, "reduced")));
    let case_folders = reduced.iter().flat_map(|to| suite.iter().map(|case| to.join(&case.name)));
    plan.writes_in("--reduce", case_folders, &Names::One("report.md"));
    let known = options.reports.prepare(plan)?;
    reduced.as_deref().map_or(Ok(()), folder::check_new_or_empty)?;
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
    let backend = options.backend.backend();
    let records = backend.in_parallel(jobs, cases, |case, worker| {
        conform::run::run(case, worker, !options.no_locate).inspect(progress)
    });
    bar.finish_and_clear();

    let report = Report { backend: options.backend.command(), suite_size, records: records? };
    options.reports.publish(&report, &known, console)?;
    let Some(folder) = reduced else { return Ok(()) };
    console.flush();
    let causes = report.causes(&known);
    let new = causes.iter().filter(|cause| !cause.is_known && cause.status != Status::Unjudged);
    let examples = Vec::from_iter(new.map(|cause| &cases[cause.cases[0].0]));
    reduce::each(&examples, (&backend, jobs), &options.effort, &folder, console)
}
