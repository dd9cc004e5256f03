//! The cases, ops and types that a back end is known not to pass.

use std::collections::HashSet;
use std::path::Path;

use super::{Cell, Culprit, Record, Report};
use crate::Result;
use crate::suite::unreadable;
use crate::verdict::Status;
use program::printable;

const HEADING: &str =
    "# Known failures: a case, then how it fails. A case alone may fail in any way.\n";

#[derive(Default)]
pub struct KnownFailures {
    /// Without comments, and with single spaces.
    lines: HashSet<String>,
    /// Those that name an op or a type.
    rules: Vec<Rule>,
}

/// What a part leaves out may be anything.
#[derive(Default)]
struct Rule {
    line: String,
    op: Option<String>,
    ty: Option<String>,
    status: Option<Status>,
}

impl Rule {
    fn parse(line: &str) -> Option<Rule> {
        let mut rule = Rule { line: line.to_owned(), ..Rule::default() };
        for word in line.split(' ') {
            let was_given = match word.split_once('=') {
                Some(("op", op)) => {
                    rule.op.replace(op.strip_prefix("stablehlo.").unwrap_or(op).into()).is_some()
                }
                Some(("type", ty)) => rule.ty.replace(ty.to_owned()).is_some(),
                _ => rule.status.replace(Status::from_name(word)?).is_some(),
            };
            if was_given {
                return None;
            }
        }
        (rule.op.is_some() || rule.ty.is_some()).then_some(rule)
    }

    fn names(&self, (op, ty): &Cell) -> bool {
        self.op.as_ref().is_none_or(|it| it == op) && self.ty.as_ref().is_none_or(|it| it == ty)
    }
}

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
        let lines = Vec::from_iter(text.split(['\n', '\r']).map(entry));
        let rules = lines.iter().filter_map(|line| Rule::parse(line)).collect();
        KnownFailures { lines: lines.into_iter().collect(), rules }
    }

    pub fn covers(&self, record: &Record) -> bool {
        let Record { status, cells, culprits, .. } = record;
        // A new fault must not hide in a program that merely has a listed op too.
        let is_excused = || match culprits {
            Some(culprits) => {
                !culprits.is_empty() && culprits.iter().all(|it| self.excuses(it, *status))
            }
            None => self.excuses(&cells.iter().cloned().collect(), *status),
        };
        *status != Status::Pass && (self.lists(record, &[*status]) || is_excused())
    }

    pub(super) fn excuses(&self, culprit: &Culprit, status: Status) -> bool {
        let mut rules = self.rules.iter().filter(|rule| rule.status.is_none_or(|it| it == status));
        rules.any(|rule| culprit.iter().any(|cell| rule.names(cell)))
    }

    /// The listed cases that pass, and the lines all of whose cases do. These can go.
    pub fn mended<'a>(&'a self, report: &'a Report) -> Vec<&'a str> {
        let passes = |record: &&Record| record.status == Status::Pass;
        let cases = report.records.iter().filter(passes).filter(|it| self.lists(it, &Status::ALL));
        let is_mended = |rule: &&Rule| {
            let is_named = |record: &&Record| record.cells.iter().any(|cell| rule.names(cell));
            let mut named = report.records.iter().filter(is_named).peekable();
            named.peek().is_some() && named.all(|record| passes(&record))
        };
        let rules = self.rules.iter().filter(is_mended).map(|rule| rule.line.as_str());
        cases.map(|record| record.name.as_str()).chain(rules).collect()
    }

    fn lists(&self, record: &Record, statuses: &[Status]) -> bool {
        let name = word(&record.name);
        self.lines.contains(&name)
            || statuses.iter().any(|status| self.lines.contains(&format!("{name} {status}")))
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
