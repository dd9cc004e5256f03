//! The report as JUnit XML, which CI services show.

use std::fmt::{self, Display};

use super::{KnownFailures, Record, Report, escaped};
use crate::verdict::Status;

impl Report {
    pub fn to_junit(&self, known: &KnownFailures) -> String {
        let count = |wanted| {
            self.records.iter().filter(|record| element(record, known) == Some(wanted)).count()
        };
        let totals = format!(
            r#"name="stablehlo-conform" tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3}""#,
            self.records.len(),
            count("failure"),
            count("error"),
            count("skipped"),
            self.records.iter().fold(0.0, |sum, record| sum + record.seconds),
        );
        let cases: String =
            self.records.iter().map(|record| case(record, known).to_string()).collect();
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite {totals}>\n{cases}</testsuite>\n</testsuites>\n"
        )
    }
}

fn element(record: &Record, known: &KnownFailures) -> Option<&'static str> {
    match record.status {
        Status::Pass => None,
        status if known.open_behaviour(record) || !status.is_fault() => Some("skipped"),
        Status::Wrong => Some("failure"),
        _ => Some("error"),
    }
}

fn case(record: &Record, known: &KnownFailures) -> impl Display {
    fmt::from_fn(move |f| {
        let Record { name, status, seconds, reason, log, .. } = record;
        let name = escaped(name);
        write!(f, r#"<testcase classname="stablehlo-conform" name="{name}" time="{seconds:.3}""#)?;
        let Some(element) = element(record, known) else { return writeln!(f, "/>") };
        let mark = if known.open_behaviour(record) { "known failure, " } else { "" };
        let (headline, reason) = (escaped(record.headline()), escaped(reason));
        write!(f, r#"><{element} message="{mark}{status}: {headline}""#)?;
        if element != "skipped" {
            write!(f, r#" type="{status}""#)?;
        }
        writeln!(f, ">{reason}</{element}><system-err>{}</system-err></testcase>", escaped(log))
    })
}
