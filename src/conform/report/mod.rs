//! What a run found, and the files that say so.

mod html;
mod json;
mod junit;
mod known;

use std::fmt::{self, Display, Write};

pub(crate) use known::KnownFailures;

use super::verdict::Status;
use crate::diagnostic::is_unprintable;

/// An op and an element type.
pub(crate) type Cell = (String, String);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) status: Status,
    pub(crate) seconds: f64,
    /// The case tests one op, so that a failure is that op's.
    pub(crate) is_single_op: bool,
    pub(crate) cells: Vec<Cell>,
    /// These three are empty for a pass.
    pub(crate) reason: String,
    pub(crate) log: String,
    pub(crate) program: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Report {
    pub(crate) backend: String,
    /// How many cases the suite has. A shard has fewer records.
    pub(crate) suite_size: usize,
    /// In the order of their names.
    pub(crate) records: Vec<Record>,
}

impl Record {
    pub(crate) fn headline(&self) -> &str {
        self.reason.lines().next().unwrap_or_default()
    }
}

impl Report {
    pub(crate) fn count(&self, status: Status) -> usize {
        self.records.iter().filter(|record| record.status == status).count()
    }
}

/// Text for XML or HTML, in an element or in quotes. What XML cannot hold, or a reader could not see, is spelt out.
fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|c| match c {
            '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(c)),
            '\n' | '\t' => f.write_char(c),
            _ if is_unprintable(c) || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                c.escape_default().fmt(f)
            }
            _ => f.write_char(c),
        })
    })
}
