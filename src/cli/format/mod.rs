//! The forms in which a diagnostic is shown. In each, text from the user stays text.

mod sarif;

use std::fmt;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::term::{self, Config, DisplayStyle};
use miette::{GraphicalReportHandler, GraphicalTheme};
use serde_json::{Value, json};

pub(super) use sarif::sarif;

use crate::diagnostic::{Database, is_unprintable, printable};
use crate::{Diagnostic, Label, Severity};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// With the source and help, on stderr
    #[default]
    Human,
    /// One line each, on stderr
    Short,
    /// One object a line, on stdout
    Json,
    /// GitHub Actions workflow commands, on stdout
    Github,
    /// One SARIF 2.1.0 log, on stdout
    Sarif,
}

pub fn human(diagnostic: &Diagnostic, colour: bool) -> String {
    let theme = if colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler =
        GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
    let mut report = String::new();
    match handler.render_report(&mut report, &Headed(diagnostic)) {
        Ok(()) => report.replacen("\n\n", "\n", 1) + "\n",
        Err(fmt::Error) => short(diagnostic),
    }
}

/// Puts the severity, and a file that no snippet names, into the line where miette shows the code.
#[derive(Debug)]
struct Headed<'a>(&'a Diagnostic);

impl fmt::Display for Headed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self.0, f)
    }
}

impl std::error::Error for Headed<'_> {}

impl miette::Diagnostic for Headed<'_> {
    fn code(&self) -> Option<Box<dyn fmt::Display + '_>> {
        let file = if self.0.position().is_none() {
            format!(" in {}", printable(self.0.file()))
        } else {
            String::new()
        };
        Some(Box::new(format!("{}[{}]{file}", self.0.severity(), self.0.code())))
    }

    fn severity(&self) -> Option<miette::Severity> {
        miette::Diagnostic::severity(self.0)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        miette::Diagnostic::help(self.0)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        miette::Diagnostic::source_code(self.0)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = miette::LabeledSpan> + '_>> {
        miette::Diagnostic::labels(self.0)
    }
}

pub(super) fn short(diagnostic: &Diagnostic) -> String {
    let severity = if diagnostic.severity() == Severity::Error {
        codespan::Severity::Error
    } else {
        codespan::Severity::Warning
    };
    let origin = diagnostic
        .origin()
        .map(|origin| format!(" (from {})", printable(origin)))
        .unwrap_or_default();
    let span = diagnostic.finding().span;
    let entry = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code())
        .with_message(format!("{diagnostic}{origin}"))
        .with_labels_iter(span.map(|span| codespan::Label::primary((), span.range())));
    let config = Config { display_style: DisplayStyle::Short, ..Config::default() };
    let line = term::emit_into_string(&config, &Database(diagnostic.source_file()), &entry)
        .unwrap_or_else(|_| format!("{diagnostic:?}\n"));
    // Blanks before `::` at the start of a line would still leave a workflow command.
    let line =
        if span.is_some() { line } else { format!("{}: {line}", printable(diagnostic.file())) };
    if line.trim_start().starts_with("::") { format!("./{line}") } else { line }
}

pub(super) fn json(diagnostic: &Diagnostic) -> Value {
    let label = |Label { start, end, message }: Label| {
        let (line, column) = (start.line, start.column);
        json!({"line": line, "column": column, "end_line": end.line, "end_column": end.column, "message": message})
    };
    json!({
        "file": diagnostic.file(),
        "severity": diagnostic.severity().to_string(),
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "op": diagnostic.op(),
        "line": diagnostic.position().map(|position| position.line),
        "column": diagnostic.position().map(|position| position.column),
        "labels": diagnostic.labels().into_iter().map(label).collect::<Vec<_>>(),
        "help": diagnostic.help(),
        "origin": diagnostic.origin(),
        "printed_op": diagnostic.printed_op(),
    })
}

/// JSON lets a string hold some characters that terminals act on, or that readers take for a line end.
pub(super) fn json_line(value: &Value) -> String {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if is_unprintable(c) { line += &format!("\\u{:04x}", u32::from(c)) } else { line.push(c) }
    }
    line + "\n"
}

pub(super) fn github(diagnostic: &Diagnostic) -> String {
    let data =
        |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place =
        diagnostic.labels().first().map_or(String::new(), |Label { start, end, .. }| {
            let columns = if start.line == end.line {
                format!(",col={},endColumn={}", start.column, end.column)
            } else {
                String::new()
            };
            format!(",line={},endLine={}{columns}", start.line, end.line)
        });
    let (file, title) = (property(diagnostic.file()), property(&diagnostic.code()));
    format!(
        "::{} file={file}{place},title={title}::{}\n",
        diagnostic.severity(),
        data(&message_with_notes(diagnostic))
    )
}

fn message_with_notes(diagnostic: &Diagnostic) -> String {
    [diagnostic.message().to_owned()]
        .into_iter()
        .chain(diagnostic.notes())
        .collect::<Vec<_>>()
        .join("\n")
}
