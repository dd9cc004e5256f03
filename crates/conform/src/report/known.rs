//! The cases that a back end is known not to pass.

use std::collections::HashSet;
use std::path::Path;

use super::{Record, Report};
use crate::Result;
use crate::suite::unreadable;
use crate::verdict::Status;
use program::printable;

const HEADING: &str =
    "# Known failures: a case, then how it fails. A case alone may fail in any way.\n";

/// The lines of the file, without comments and with single spaces.
#[derive(Default)]
pub struct KnownFailures(HashSet<String>);

impl KnownFailures {
    pub fn read(path: &Path) -> Result<KnownFailures> {
        let bytes = std::fs::read(path).map_err(|error| unreadable(path, &error))?;
        Ok(KnownFailures::parse(&encoding_rs::UTF_8.decode(&bytes).0))
    }

    pub fn parse(text: &str) -> KnownFailures {
        let entry = |line: &str| {
            let words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
            words.collect::<Vec<_>>().join(" ")
        };
        KnownFailures(text.split(['\n', '\r']).map(entry).collect())
    }

    pub fn covers(&self, record: &Record) -> bool {
        record.status != Status::Pass && self.lists(record, &[record.status])
    }

    /// The case passes, so its line can go.
    pub fn is_mended(&self, record: &Record) -> bool {
        record.status == Status::Pass && self.lists(record, &Status::ALL)
    }

    fn lists(&self, record: &Record, statuses: &[Status]) -> bool {
        let name = word(&record.name);
        self.0.contains(&name)
            || statuses.iter().any(|status| self.0.contains(&format!("{name} {status}")))
    }
}

/// A name as one word that starts no comment.
fn word(name: &str) -> String {
    let spelt = |c: char| match c {
        _ if c == '#' || c.is_whitespace() => c.escape_unicode().to_string(),
        _ => c.to_string(),
    };
    printable(name).chars().map(spelt).collect()
}

impl Report {
    pub fn to_known_failures(&self) -> String {
        let failures = self.records.iter().filter(|record| record.status != Status::Pass);
        let lines = failures.map(|record| format!("{} {}\n", word(&record.name), record.status));
        std::iter::once(HEADING.to_owned()).chain(lines).collect()
    }
}
