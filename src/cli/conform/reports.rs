//! What `run` and `merge` do with a report: the summary, the files and the exit code.

use std::path::PathBuf;

use arrays::{AtomicFile, FilePlan};
use clap::Args;
use ir::diagnostic::{Kind, counted};

use crate::cli::console::Console;
use conform::Result;
use conform::report::{Cause, KnownFailures, Report};
use conform::verdict::Status;
use program::printable;

/// Causes of each status. The files have them all.
const MAX_LISTED: usize = 50;
const MAX_HEADLINE: usize = 300;
/// Cases of each cause.
const MAX_NAMED: usize = 4;

#[derive(Args)]
#[command(next_help_heading = "Reports")]
#[group(skip)]
pub(super) struct Options {
    /// Cases, ops and types that are known not to pass, and do not fail the run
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
        known: &KnownFailures,
        console: &mut Console,
    ) -> Result<()> {
        let accepted = (self.write_known_failures.as_ref())
            .map(|_| KnownFailures::parse(&report.to_known_failures()));
        let known = accepted.as_ref().unwrap_or(known);
        summarise(report, known, console);
        let files: [(_, &dyn Fn() -> String); 4] = [
            (&self.json, &|| report.to_json(known)),
            (&self.junit, &|| report.to_junit(known)),
            (&self.html, &|| report.to_html(known)),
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
    let (old, new): (Vec<_>, Vec<_>) = report.causes(known).into_iter().partition(|it| it.is_known);
    for causes in new.chunk_by(|a, b| a.status == b.status) {
        let status = causes[0].status;
        list(status.name(), causes.iter().map(describe).collect(), console);
        console.fail(if status.is_fault() { Kind::Invalid } else { Kind::CannotJudge });
    }
    list("now passes", known.mended(report).into_iter().map(printable).collect(), console);

    let counts = Status::ALL.map(|status| format!("{} {status}", report.count(status))).join(", ");
    let mut summary = format!("{}: {counts}", counted(report.records.len(), "case"));
    if let count @ 1.. = old.iter().map(|cause| cause.cases.len()).sum() {
        summary += &format!(" ({})", counted(count, "known failure"));
    }
    if !new.is_empty() {
        summary += &format!("; {}", counted(new.len(), "cause"));
    }
    console.print(&format!("{summary}\n"));
}

/// One case with its reason, and under it what the others share with it.
fn describe(cause: &Cause) -> String {
    let (example, count) = (cause.example(), cause.cases.len());
    let headline: String = example.headline().chars().take(MAX_HEADLINE).collect();
    let mut shared = format!("{cause}, in {}", counted(count, "case"));
    if count > 1 {
        let names = cause.cases.iter().take(MAX_NAMED).map(|(_, record)| record.name.as_str());
        shared += &format!(": {}", Vec::from_iter(names).join(", "));
    }
    if count > MAX_NAMED {
        shared += &format!(" and {} more", count - MAX_NAMED);
    }
    let first = printable(&format!("{}  {headline}", example.name));
    format!("{first}\n{:<11} {}", "", printable(&shared))
}

fn list(label: &str, mut entries: Vec<String>, console: &mut Console) {
    if let Some(more @ 1..) = entries.len().checked_sub(MAX_LISTED) {
        entries.splice(MAX_LISTED.., [format!("and {more} more")]);
    }
    entries.iter().for_each(|entry| console.print(&format!("{label:<11} {entry}\n")));
}
