//! The report as JUnit XML, which CI services show.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::{KnownFailures, Record, Report, visible};
use crate::verdict::Status;

const NAME: &str = "stablehlo-conform";

impl Report {
    pub fn to_junit(&self, known: &KnownFailures) -> String {
        let mut suite = TestSuite::new(NAME);
        suite.add_test_cases(self.records.iter().map(|record| case(record, known)));
        suite.set_time(duration(self.records.iter().map(|record| record.seconds).sum()));
        let mut report = quick_junit::Report::new(NAME);
        report.add_test_suite(suite).to_string().expect("writing to memory cannot fail")
    }
}

/// A merged report may hold any number.
fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

fn case(record: &Record, known: &KnownFailures) -> TestCase {
    let Record { name, status, seconds, reason, log, .. } = record;
    let is_known = known.covers(record);
    let outcome = match status {
        Status::Pass => TestCaseStatus::success(),
        _ if is_known || !status.is_fault() => TestCaseStatus::skipped(),
        Status::Wrong => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    let mut case = TestCase::new(visible(name), outcome);
    case.set_classname(NAME).set_time(duration(*seconds));
    if *status != Status::Pass {
        let mark = if is_known { "known failure, " } else { "" };
        case.status.set_message(format!("{mark}{status}: {}", visible(record.headline())));
        case.status.set_description(visible(reason));
        case.set_system_err(visible(log));
    }
    if status.is_fault() && !is_known {
        case.status.set_type(status.name());
    }
    case
}
