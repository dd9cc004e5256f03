//! What is wrong, as data. Commands decide how it looks.

use std::ops::{Deref, DerefMut};

use spec::Rule;

use crate::{Module, Name, OpId, Span};

/// What a diagnostic means for the verdict. Later variants outrank earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Worth knowing, and never a broken rule of the program.
    Notice,
    /// The spec forbids it and the official verifier accepts it; the program still has a meaning.
    Warning,
    /// As `Warning`, but there is nothing that a run could compute.
    Unrunnable,
    /// Not supported, or past a limit.
    CannotJudge,
    /// The program is invalid, or a check failed.
    Invalid,
    /// A wrong call, or data that cannot be used.
    BadData,
}

impl Kind {
    pub fn is_error(self) -> bool {
        self >= Kind::CannotJudge
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub span: Span,
    pub message: String,
}

/// The op that a diagnostic is about.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// Absent when the op could not be read.
    pub id: Option<OpId>,
    pub name: Name,
    pub span: Span,
    /// The place that the op's `loc(...)` names.
    pub location: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Details {
    pub kind: Kind,
    pub rule: &'static Rule,
    pub message: String,
    /// The offending piece of source.
    pub span: Option<Span>,
    pub labels: Vec<Label>,
    pub help: Option<String>,
    pub op: Option<Subject>,
}

/// What is wrong or worth knowing, with no source to show yet. It is boxed, so that a `Result` that may hold one stays small.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Finding(Box<Details>);

impl Finding {
    pub fn new(kind: Kind, rule: &'static Rule, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            rule,
            message,
            span: None,
            labels: Vec::new(),
            help: None,
            op: None,
        }))
    }

    pub fn invalid(rule: &'static Rule, message: impl Into<String>) -> Self {
        Self::new(Kind::Invalid, rule, message)
    }

    pub fn cannot_judge(rule: &'static Rule, message: impl Into<String>) -> Self {
        Self::new(Kind::CannotJudge, rule, message)
    }

    pub fn bad_data(rule: &'static Rule, message: impl Into<String>) -> Self {
        Self::new(Kind::BadData, rule, message)
    }

    pub fn notice(rule: &'static Rule, message: impl Into<String>) -> Self {
        Self::new(Kind::Notice, rule, message)
    }

    pub fn at(mut self, span: Span) -> Self {
        self.span = Some(span).filter(|span| span.is_known());
        self
    }

    /// Marks a further piece of source, or words the mark of the offending one.
    pub fn label(mut self, span: Span, message: impl Into<String>) -> Self {
        if span.is_known() {
            self.labels.push(Label { span, message: message.into() });
        }
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn maybe_help(mut self, help: Option<String>) -> Self {
        self.help = help.or(self.help.take());
        self
    }

    /// Places it in the source that starts at `offset`.
    pub fn move_spans(&mut self, offset: u32) {
        let Details { span, labels, op, .. } = &mut **self;
        let labels = labels.iter_mut().map(|label| &mut label.span);
        let spans = span.iter_mut().chain(labels).chain(op.iter_mut().map(|op| &mut op.span));
        spans.for_each(|span| *span = span.moved(offset));
    }

    /// Names the op that a reader was in the middle of.
    pub fn in_unread_op(mut self, name: impl Into<Name>, span: Span) -> Self {
        self.op = Some(Subject { id: None, name: name.into(), span, location: None });
        self
    }

    /// Ties the diagnostic to an op, unless an op nested in it is named already.
    pub fn in_op(mut self, module: &Module, id: OpId) -> Self {
        if self.op.is_none() {
            let op = &module[id];
            let location = op.location.and_then(|location| module.describe_location(location));
            self.span = self.span.or(Some(op.span).filter(|span| span.is_known()));
            self.op =
                Some(Subject { id: Some(id), name: op.name.clone(), span: op.span, location });
        }
        self
    }
}

impl Deref for Finding {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

/// `1 operand`, `2 operands`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}ries"),
        _ if noun.ends_with("ch") || noun.ends_with('s') => format!("{count} {noun}es"),
        _ => format!("{count} {noun}s"),
    }
}

/// `a`, `a or b`, `a, b or c`.
pub fn alternatives<T: AsRef<str>>(words: &[T]) -> String {
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
