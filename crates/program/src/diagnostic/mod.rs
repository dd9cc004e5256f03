//! A finding tied to its source, ready to be shown.

mod excerpt;
mod lines;
mod mismatch;
#[cfg(feature = "render")]
pub mod render;

use std::fmt;
use std::sync::{Arc, OnceLock};

use dialect::content::Content;
use ir::diagnostic::Finding;

use excerpt::{Excerpt, Mark};
pub(crate) use lines::Lines;
pub use mismatch::Mismatch;

use crate::{ErrorKind, Source};

/// A type can be megabytes long, and a message that quotes it need not be.
const MAX_MESSAGE: usize = 4000;

/// Whether a diagnostic decides the verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

/// A marked piece of source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The name of the [`Source`] that it is in, which need not be the diagnostic's own.
    pub file: String,
    /// Its first character.
    pub start: Position,
    /// Just past its last character.
    pub end: Position,
    /// What the piece has to do with the diagnostic. It is empty where the diagnostic's own message says it.
    pub message: String,
}

/// One error or warning. It displays as its message, and miette renders it with the source.
#[derive(Clone)]
pub struct Diagnostic(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    finding: Finding,
    source: Source,
    /// The labels that point into other sources.
    elsewhere: Vec<(Source, ir::diagnostic::Label)>,
    /// The op as text, where the source has none to show.
    printed_op: Option<String>,
    excerpt: OnceLock<Excerpt>,
    mismatch: Option<Mismatch>,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(mut finding: Finding, source: &Source, module: Option<&ir::Module>) -> Diagnostic {
        finding.help = finding.help.take().or_else(|| restated(finding.rule));
        shorten(&mut finding.message);
        finding.help.iter_mut().for_each(shorten);
        finding.labels.iter_mut().for_each(|label| shorten(&mut label.message));
        let unseen = finding
            .op
            .as_ref()
            .and_then(|op| op.id)
            .filter(|_| matches!(source.content(), Content::Bytecode(..)));
        let printed_op = module.zip(unseen).map(|(module, op)| dialect::print::op(module, op));
        Diagnostic(Arc::new(Inner {
            finding,
            source: source.clone(),
            elsewhere: Vec::new(),
            printed_op,
            excerpt: OnceLock::new(),
            mismatch: None,
        }))
    }

    /// Error or warning.
    pub fn severity(&self) -> Severity {
        if self.0.finding.kind.is_error() { Severity::Error } else { Severity::Warning }
    }

    /// The verdict that an error stands for. A warning has none.
    pub fn kind(&self) -> Option<ErrorKind> {
        ErrorKind::of(self.0.finding.kind)
    }

    /// The rule that is broken, such as `infeed.C3`. Codes never change their meaning.
    pub fn code(&self) -> String {
        self.0.finding.rule.to_string()
    }

    /// What was expected and what was found. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.finding.message
    }

    /// What to change.
    pub fn help(&self) -> Option<&str> {
        self.0.finding.help.as_deref()
    }

    /// The full name of the op at fault, such as `stablehlo.infeed`.
    pub fn op(&self) -> Option<&str> {
        self.0.finding.op.as_ref().map(|op| op.name.as_str())
    }

    /// The place in the producer's own source that the op's `loc(...)` names.
    pub fn origin(&self) -> Option<&str> {
        self.0.finding.op.as_ref()?.location.as_deref()
    }

    /// The name of the [`Source`].
    pub fn file(&self) -> &str {
        self.0.source.name()
    }

    /// Where the offending piece starts. A portable artifact has no positions.
    pub fn position(&self) -> Option<Position> {
        self.0.finding.span.map(|span| self.0.source.position(span.range().start))
    }

    /// The offending piece first, then the pieces that explain it.
    pub fn labels(&self) -> Vec<Label> {
        let label = |mark: Mark| Label {
            file: mark.source.name().to_owned(),
            start: mark.source.position(mark.range.start),
            end: mark.source.position(mark.range.end),
            message: mark.message.unwrap_or_default(),
        };
        self.marks().into_iter().map(label).collect()
    }

    /// The figures, where `Module::compare` has found elements that differ.
    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.0.mismatch.as_ref()
    }

    /// Marks a piece of another source. The label's span counts from the start of that.
    #[doc(hidden)]
    pub fn with_label_in(
        mut self,
        source: &Source,
        mut label: ir::diagnostic::Label,
    ) -> Diagnostic {
        shorten(&mut label.message);
        let inner = Arc::make_mut(&mut self.0);
        inner.elsewhere.push((source.clone(), label));
        inner.excerpt.take();
        self
    }

    /// The report that the commands show, with the source and the help. It needs the feature `commands`.
    #[cfg(feature = "render")]
    pub fn report(&self) -> String {
        render::human(self, false)
    }

    #[doc(hidden)]
    pub fn with_mismatch(mut self, mismatch: Mismatch) -> Diagnostic {
        Arc::make_mut(&mut self.0).mismatch = Some(mismatch);
        self
    }

    #[cfg(feature = "interpreter")]
    pub(crate) fn into_invalid(mut self) -> Diagnostic {
        Arc::make_mut(&mut self.0).finding.kind = ir::diagnostic::Kind::Invalid;
        self
    }

    #[doc(hidden)]
    pub fn finding(&self) -> &Finding {
        &self.0.finding
    }

    /// The first line of the op as text, for a source that has no text.
    #[doc(hidden)]
    pub fn printed_op(&self) -> Option<&str> {
        self.0.printed_op.as_deref()?.lines().next().map(str::trim)
    }

    fn marks(&self) -> Vec<Mark<'_>> {
        let Inner { finding, source, .. } = &*self.0;
        let Some(primary) = finding.span else { return Vec::new() };
        let mut marks = vec![Mark { source, range: primary.range(), message: None, primary: true }];
        for label in &finding.labels {
            match marks.iter_mut().find(|mark| mark.range == label.span.range()) {
                Some(mark) => mark.message = mark.message.take().or(Some(label.message.clone())),
                None => marks.push(Mark {
                    source,
                    range: label.span.range(),
                    message: Some(label.message.clone()),
                    primary: false,
                }),
            }
        }
        // The types of an op with regions stand many lines below its name.
        if let Some(op) = finding.op.as_ref().filter(|op| op.span.is_known()) {
            let line = source.line_of(op.span.range().start);
            if marks.iter().all(|mark| source.line_of(mark.range.start) != line) {
                marks.push(Mark {
                    source,
                    range: op.span.range(),
                    message: Some("in this op".to_owned()),
                    primary: false,
                });
            }
        }
        marks.extend(self.0.elsewhere.iter().map(|(source, label)| {
            let message = Some(label.message.clone());
            Mark { source, range: label.span.range(), message, primary: false }
        }));
        marks
    }

    fn excerpt(&self) -> &Excerpt {
        self.0.excerpt.get_or_init(|| Excerpt::new(&self.marks()))
    }

    /// The help, then what else a reader needs to find the op.
    #[doc(hidden)]
    pub fn notes(&self) -> Vec<String> {
        let printed = self.printed_op().map(|op| {
            let mut note = format!("the op is: {op}");
            shorten(&mut note);
            note
        });
        let origin = self.origin().map(|origin| format!("the op comes from {origin}"));
        [self.help().map(str::to_owned), printed, origin].into_iter().flatten().collect()
    }
}

/// A constraint of an op in the spec's words, for a diagnostic that has no better help.
fn restated(rule: &spec::Rule) -> Option<String> {
    let text =
        rule.text().trim_start_matches("(warning)").trim_start_matches("(run time)").trim_start();
    let is_constraint = rule.page().starts_with("ops/") && !rule.label().starts_with('I');
    is_constraint.then(|| {
        format!(
            "the rule is: {}",
            text.replace('\n', " ").split(" The official").next().unwrap_or_default()
        )
    })
}

fn shorten(text: &mut String) {
    if text.len() > MAX_MESSAGE {
        text.truncate(text.floor_char_boundary(MAX_MESSAGE));
        text.push('…');
    }
}

/// It would move the cursor, break the line, or reorder the text around it.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The user's text, with anything that a terminal would act on spelt out.
pub fn printable(text: &str) -> String {
    let mut tame = String::with_capacity(text.len());
    text.chars().for_each(|c| {
        if is_unprintable(c) { tame.extend(c.escape_default()) } else { tame.push(c) }
    });
    tame
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.message()))
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self
            .position()
            .map(|Position { line, column }| format!(":{line}:{column}"))
            .unwrap_or_default();
        write!(f, "{}{place}: {}[{}]: {self}", printable(self.file()), self.severity(), self.code())
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Severity::Error { "error" } else { "warning" })
    }
}

impl std::error::Error for Diagnostic {}

impl miette::Diagnostic for Diagnostic {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.0.finding.rule))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.severity() == Severity::Error {
            miette::Severity::Error
        } else {
            miette::Severity::Warning
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let notes: Vec<String> = self.notes().iter().map(|note| printable(note)).collect();
        (!notes.is_empty()).then(|| Box::new(notes.join("\n")) as Box<dyn fmt::Display>)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self.excerpt())
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt().labels.iter().cloned()))
    }
}
