//! Sorts failures into groups that most likely have one cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::{Culprit, KnownFailures, Record, Report};
use crate::verdict::Status;

/// It displays as what its cases share.
pub struct Cause<'a> {
    pub status: Status,
    pub is_known: bool,
    shared: Shared<'a>,
    /// With their positions in the report. The plainest comes first.
    pub cases: Vec<(usize, &'a Record)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Shared<'a> {
    Ops(Culprit),
    Message(String),
    /// A case with wrong values and no known culprit is like no other.
    Nothing(&'a str),
}

impl Report {
    /// New failures before known ones, then by status, then the commonest first.
    pub fn causes(&self, known: &KnownFailures) -> Vec<Cause<'_>> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (position, record) in self.records.iter().enumerate() {
            if record.status != Status::Pass {
                let key = (known.covers(record), record.status, Shared::of(record, known));
                groups.entry(key).or_default().push((position, record));
            }
        }
        let mut causes = Vec::from_iter(groups.into_iter().map(|(key, mut cases)| {
            cases.sort_by_key(|(_, record)| (record.cells.len(), record.program.len()));
            Cause { is_known: key.0, status: key.1, shared: key.2, cases }
        }));
        let rank = |status| Status::ALL.iter().position(|&it| it == status);
        causes.sort_by_key(|it| (it.is_known, rank(it.status), Reverse(it.cases.len())));
        causes
    }
}

impl<'a> Cause<'a> {
    /// The case that stands for all.
    pub fn example(&self) -> &'a Record {
        self.cases[0].1
    }
}

impl<'a> Shared<'a> {
    fn of(record: &'a Record, known: &KnownFailures) -> Shared<'a> {
        if let Some(culprits) = &record.culprits {
            let new = culprits.iter().find(|culprit| !known.excuses(culprit, record.status));
            let culprit = new.or(culprits.first()).cloned();
            return culprit.map_or(Shared::Nothing(&record.name), Shared::Ops);
        }
        // A bare signal or a timeout says too little to join the failures of different ops.
        let is_silent = record.status.is_fault()
            && (record.status == Status::TimedOut || record.log.is_empty());
        match record.only_op().filter(|_| is_silent) {
            Some(op) => Shared::Ops(op),
            None => Shared::Message(pattern(record.headline())),
        }
    }
}

/// A message without what varies from case to case: paths, names of values, numbers and shapes. The exit code stays.
fn pattern(headline: &str) -> String {
    let (ending, message) = headline.split_once(": ").unwrap_or((headline, ""));
    let is_fixed = |word: &&str| !word.contains(['/', '\\', '%']);
    let words = message.split_whitespace().filter(is_fixed);
    let tokens = words.flat_map(|word| word.split(|c: char| !c.is_alphanumeric()));
    let kept = tokens.map(without_number).filter(|token| !token.is_empty());
    Vec::from_iter(std::iter::once(ending).chain(kept)).join(" ")
}

/// `f32` stays, and is all that stays of `2x3xf32`.
fn without_number(token: &str) -> &str {
    if !token.starts_with(|c: char| c.is_ascii_digit()) {
        return token;
    }
    let rest = token.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'x');
    let follows_shape = token[..token.len() - rest.len()].ends_with('x');
    if follows_shape && !token.starts_with("0x") { rest } else { "" }
}

impl fmt::Display for Cause<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = match &self.shared {
            Shared::Ops(cells) => cells,
            Shared::Message(_) => return f.write_str("one message"),
            Shared::Nothing(_) => return f.write_str("no op is named"),
        };
        let ops = BTreeSet::from_iter(cells.iter().map(|(op, _)| op.as_str()));
        let types = BTreeSet::from_iter(cells.iter().map(|(_, ty)| ty.as_str()));
        write!(f, "{} on {}", Vec::from_iter(ops).join(" with "), Vec::from_iter(types).join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::pattern;

    #[test]
    fn messages_are_alike_apart_from_paths_names_and_numbers() {
        let first = "exit 70: /a/b.mlir:3:7: no kernel for %sort.12 of tensor<2x3xf32> at 0xff00";
        let alike = "exit 70: /c/d.mlir:14:1: no kernel for %x of tensor<17xf32> at 0x7f3a";
        assert_eq!(pattern(first), pattern(alike));
        for (old, new) in [("f32", "f16"), ("exit 70", "exit 71"), ("kernel", "memory")] {
            assert_ne!(pattern(first), pattern(&first.replace(old, new)));
        }
    }
}
