//! `--verify-diagnostics`: holds diagnostics against the `expected-error` comments of a lit test.

use std::collections::HashMap;
use std::sync::LazyLock;

use ir::Span;
use ir::diagnostic::Finding;
use regex_lite::Regex;
use spec::rule;

use crate::{Diagnostic, Source};

static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"expected-(error|warning|note|remark)(-re)? *(@([+-][0-9]+|above|below|unknown))? *\{\{(.*)\}\}\s*$";
    Regex::new(pattern).expect("the pattern is valid")
});

struct Expectation<'a> {
    severity: &'a str,
    /// Part of the code or the message.
    text: &'a str,
    is_pattern: bool,
    comment: Span,
}

/// An error for each diagnostic that no comment announces, and for each comment that announces none.
pub(super) fn mismatches(source: &Source, found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut by_line = expectations(source);
    let mut findings = Vec::new();
    for diagnostic in found {
        // `mlir-opt` reports at the op, where we may mark a type some lines below it.
        let finding = diagnostic.finding();
        let spans = [finding.op.as_ref().map(|op| op.span), finding.span];
        let lines = spans.map(|span| {
            span.filter(|span| span.is_known()).map(|span| source.line_of(span.range().start))
        });
        let announced = lines.into_iter().any(|line| {
            let candidates = by_line.entry(line).or_default();
            candidates
                .iter()
                .position(|expected| expected.matches(&diagnostic))
                .map(|at| candidates.remove(at))
                .is_some()
        });
        if !announced {
            let mut unexpected = finding.clone();
            unexpected.message = format!(
                "unexpected {} {}: {}",
                diagnostic.severity(),
                diagnostic.code(),
                finding.message
            );
            unexpected.rule = rule::file::expectation;
            // That we cannot judge is no fault of the test.
            if !unexpected.kind.is_error() {
                unexpected.kind = ir::diagnostic::Kind::Invalid;
            }
            findings.push(unexpected);
        }
    }
    for missed in by_line.into_values().flatten() {
        let message = format!("expected {} \"{}\" was not produced", missed.severity, missed.text);
        findings.push(Finding::invalid(rule::file::expectation, message).at(missed.comment));
    }
    findings.sort_by_key(|finding| finding.span);
    findings.into_iter().map(|finding| Diagnostic::new(finding, source, None)).collect()
}

/// By the line that each is about; `None` is for a diagnostic without a place.
fn expectations(source: &Source) -> HashMap<Option<usize>, Vec<Expectation<'_>>> {
    let mut by_line: HashMap<Option<usize>, Vec<Expectation>> = HashMap::new();
    let (mut last_plain_line, mut waiting_for_next) = (0, Vec::new());
    for (index, line) in source.text().lines().enumerate() {
        let Some(parts) = line.find("expected-").and_then(|at| COMMENT.captures_at(line, at))
        else {
            if !waiting_for_next.is_empty() {
                by_line.entry(Some(index)).or_default().append(&mut waiting_for_next);
            }
            last_plain_line = index;
            continue;
        };
        let part = |number| parts.get(number).map_or("", |found| found.as_str());
        let start = source.line(index).start + parts.get(0).map_or(0, |found| found.start());
        let expectation = Expectation {
            severity: part(1),
            text: part(5),
            is_pattern: !part(2).is_empty(),
            comment: Span::new(start..start + part(0).len()),
        };
        let target = match part(4) {
            // Our notes are labels of the error that they explain.
            _ if matches!(expectation.severity, "note" | "remark") => continue,
            "below" => {
                waiting_for_next.push(expectation);
                continue;
            }
            "above" => Some(last_plain_line),
            "unknown" => None,
            "" => Some(index),
            offset => Some(
                offset
                    .parse()
                    .ok()
                    .and_then(|offset| index.checked_add_signed(offset))
                    .unwrap_or(usize::MAX),
            ),
        };
        by_line.entry(target).or_default().push(expectation);
    }
    by_line.entry(Some(usize::MAX)).or_default().append(&mut waiting_for_next);
    by_line
}

impl Expectation<'_> {
    fn matches(&self, diagnostic: &Diagnostic) -> bool {
        let said = format!(
            "{}: {} {}",
            diagnostic.code(),
            diagnostic.message(),
            diagnostic.help().unwrap_or_default()
        );
        self.severity == diagnostic.severity().to_string()
            && match spec::Rule::find(self.text) {
                _ if self.is_pattern => {
                    Regex::new(&self.pattern()).is_ok_and(|pattern| pattern.is_match(&said))
                }
                // As a mere substring, `reduce.C1` would match `reduce.C10`.
                Some(rule) => rule == diagnostic.finding().rule,
                None => said.contains(self.text),
            }
    }

    /// Only what stands between `{{` and `}}` is a pattern.
    fn pattern(&self) -> String {
        let (mut pattern, mut rest) = (String::new(), self.text);
        while let Some((plain, (inner, after))) =
            rest.split_once("{{").and_then(|(plain, tail)| Some((plain, tail.split_once("}}")?)))
        {
            pattern += &format!("{}(?:{inner})", regex_lite::escape(plain));
            rest = after;
        }
        pattern + &regex_lite::escape(rest)
    }
}
