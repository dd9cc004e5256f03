//! What a run found, and the files that say so.

mod cause;
mod html;
mod json;
mod junit;
mod known;

pub use cause::Cause;
pub use known::KnownFailures;

use std::collections::BTreeSet;

use super::verdict::Status;
use program::is_unprintable;

/// An op and an element type.
pub type Cell = (String, String);

/// An op that is wrong, or a group of ops that go wrong only together.
pub type Culprit = BTreeSet<Cell>;

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub about: String,
    pub status: Status,
    pub seconds: f64,
    /// The case tests one op, so that a failure is that op's.
    pub is_single_op: bool,
    pub cells: Vec<Cell>,
    /// Where values differ: what is at fault, in the order of the run, as far as that is known.
    pub culprits: Option<Vec<Culprit>>,
    /// The rest is empty for a pass.
    pub reason: String,
    pub log: String,
    pub program: String,
    /// What a pass made of the program.
    pub rewritten: String,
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

    /// The op at its types, if the case has no other that could be at fault.
    pub(crate) fn only_op(&self) -> Option<Culprit> {
        let is_alone = self.cells.len() == 1 || (self.is_single_op && !self.cells.is_empty());
        is_alone.then(|| self.cells.iter().cloned().collect())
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
