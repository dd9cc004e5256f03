//! What a run found, and the files that say so.

mod html;
mod json;
mod junit;
mod known;

pub use known::KnownFailures;

use super::verdict::Status;
use program::is_unprintable;

/// An op and an element type.
pub type Cell = (String, String);

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub about: String,
    pub status: Status,
    pub seconds: f64,
    /// The case tests one op, so that a failure is that op's.
    pub is_single_op: bool,
    pub cells: Vec<Cell>,
    /// These three are empty for a pass.
    pub reason: String,
    pub log: String,
    pub program: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Report {
    pub backend: String,
    /// How many cases the suite has. A shard has fewer records.
    pub suite_size: usize,
    /// In the order of their names.
    pub records: Vec<Record>,
}

impl Record {
    pub fn headline(&self) -> &str {
        self.reason.lines().next().unwrap_or_default()
    }
}

impl Report {
    pub fn count(&self, status: Status) -> usize {
        self.records.iter().filter(|record| record.status == status).count()
    }
}

/// What XML cannot hold, or a reader could not see, is spelt out.
fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' | '\t' => shown.push(c),
            _ if is_unprintable(c) || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                shown.extend(c.escape_default())
            }
            _ => shown.push(c),
        }
    }
    shown
}
