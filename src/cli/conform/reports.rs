//! What `run` and `merge` do with a report: the summary, the files and the exit code.

use std::path::PathBuf;

use arrays::{AtomicFile, FilePlan};
use clap::Args;
use ir::diagnostic::{Kind, counted};

use crate::cli::console::Console;
use conform::Result;
use conform::report::{KnownFailures, Record, Report};
use conform::verdict::Status;
use program::printable;

/// Of each status. The files have them all.
const MAX_LISTED: usize = 50;
const MAX_HEADLINE: usize = 200;

#[derive(Args)]
#[command(next_help_heading = "Reports")]
#[group(skip)]
pub(super) struct Options {
    /// Cases that are known not to pass, and do not fail the run
    #[arg(long, value_name = "FILE")]
    known_failures: Option<PathBuf>,
    /// Write every case that does not pass as a known failure, and accept them all
    #[arg(long, value_name = "FILE", conflicts_with = "known_failures")]
    write_known_failures: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write one page with a grid of ops by element types
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the report that `merge` reads
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl Options {
    /// Finds a wrong path before a long run, not after it. `plan` has the other files that the command reads.
    pub(super) fn prepare(&self, mut plan: FilePlan) -> Result<KnownFailures> {
        plan.reads("--known-failures", &self.known_failures);
        plan.writes("--write-known-failures", &self.write_known_failures);
        plan.writes("--junit", &self.junit);
        plan.writes("--html", &self.html);
        plan.writes("--json", &self.json);
        plan.check()?;
        self.known_failures.as_deref().map_or(Ok(KnownFailures::default()), KnownFailures::read)
    }

    pub(super) fn publish(
        &self,
        report: &Report,
        mut known: KnownFailures,
        console: &mut Console,
    ) -> Result<()> {
        if self.write_known_failures.is_some() {
            known = KnownFailures::parse(&report.to_known_failures());
        }
        summarise(report, &known, console);
        let files: [(_, &dyn Fn() -> String); 4] = [
            (&self.json, &|| report.to_json()),
            (&self.junit, &|| report.to_junit(&known)),
            (&self.html, &|| report.to_html(&known)),
            (&self.write_known_failures, &|| report.to_known_failures()),
        ];
        for (path, text) in files {
            let write = |path| AtomicFile::write(path, |file| file.write_all(text().as_bytes()));
            path.as_deref().map(write).transpose()?;
        }
        Ok(())
    }
}

fn summarise(report: &Report, known: &KnownFailures, console: &mut Console) {
    let select = |test: &dyn Fn(&Record) -> bool| -> Vec<&Record> {
        report.records.iter().filter(|record| test(record)).collect()
    };
    for status in Status::ALL.into_iter().filter(|&status| status != Status::Pass) {
        let news = select(&|record| record.status == status && !known.covers(record));
        list(status.name(), &news, console);
        if !news.is_empty() {
            console.fail(if status.is_fault() { Kind::Invalid } else { Kind::CannotJudge });
        }
    }
    list("now passes", &select(&|record| known.is_mended(record)), console);
    let counts = Status::ALL.map(|status| format!("{} {status}", report.count(status))).join(", ");
    let covered = match select(&|record| known.covers(record)).len() {
        0 => String::new(),
        count => format!(" ({})", counted(count, "known failure")),
    };
    console.print(&format!("{}: {counts}{covered}\n", counted(report.records.len(), "case")));
}

fn list(label: &str, records: &[&Record], console: &mut Console) {
    for record in records.iter().take(MAX_LISTED) {
        let headline: String = record.headline().chars().take(MAX_HEADLINE).collect();
        let line = printable(&format!("{label:<11} {}  {headline}", record.name));
        console.print(&format!("{}\n", line.trim_end()));
    }
    if records.len() > MAX_LISTED {
        console.print(&format!("{label:<11} and {} more\n", records.len() - MAX_LISTED));
    }
}
