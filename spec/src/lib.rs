//! The StableHLO spec as Markdown, and the rule labels derived from it.

use std::fmt;

include!(concat!(env!("OUT_DIR"), "/generated.rs"));

/// A Markdown file of the spec.
#[derive(Debug)]
pub struct Page {
    /// Relative to `spec/`.
    pub path: &'static str,
    pub text: &'static str,
}

/// When a broken rule shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    Error,
    /// The official verifier accepts a violation.
    Warning,
    RunTime,
    /// It cannot be broken without breaking another rule first.
    Implied,
}

/// A labelled rule. It displays as its diagnostic code, such as `infeed.C3`.
#[derive(PartialEq, Eq)]
pub struct Rule {
    scope: Text,
    label: Text,
    pub check: Check,
    text: Text,
    page: Text,
}

/// A range of `STRINGS`. Thousands of pointers would have to be relocated each time that a command starts.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Text(u32, u32);

impl Text {
    fn get(self) -> &'static str {
        &STRINGS[self.0 as usize..self.1 as usize]
    }
}

impl Rule {
    pub fn find(code: &str) -> Option<&'static Rule> {
        let (scope, label) = code.rsplit_once('.')?;
        Rule::in_scope(scope).iter().find(|rule| rule.label() == label)
    }

    pub fn in_scope(scope: &str) -> &'static [Rule] {
        let rest = &RULES[RULES.partition_point(|rule| rule.scope() < scope)..];
        &rest[..rest.partition_point(|rule| rule.scope() == scope)]
    }

    /// An op's name, or the name that a chapter gives its rules.
    pub fn scope(&self) -> &'static str {
        self.scope.get()
    }

    pub fn label(&self) -> &'static str {
        self.label.get()
    }

    pub fn text(&self) -> &'static str {
        self.text.get()
    }

    /// The path of its page.
    pub fn page(&self) -> &'static str {
        self.page.get()
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.scope(), self.label())
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Page {
    pub fn find(path: &str) -> Option<&'static Page> {
        PAGES.iter().find(|page| page.path == path)
    }

    /// The op that this page describes, if it is not a chapter.
    pub fn op(&self) -> Option<&'static str> {
        self.path.strip_prefix("ops/")?.strip_suffix(".md")
    }

    /// The contents of each fence marked `mlir KIND`, such as `mlir program`.
    pub fn fences(&self, kind: &str) -> Vec<&'static str> {
        let opening = format!("```mlir {kind}\n");
        self.text
            .split(&opening)
            .skip(1)
            .filter_map(|rest| Some(rest.split_once("```")?.0))
            .collect()
    }
}
