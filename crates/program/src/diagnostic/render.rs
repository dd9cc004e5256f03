//! A diagnostic as text for a terminal.

use std::fmt;

use codespan_reporting::diagnostic as codespan;
use codespan_reporting::term::{self, Config, DisplayStyle};
use miette::{GraphicalReportHandler, GraphicalTheme};

use super::lines::Database;
use super::{Diagnostic, Severity, printable};

/// With its source and help.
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

/// On one line.
pub fn short(diagnostic: &Diagnostic) -> String {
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
    let line = term::emit_into_string(&config, &Database(&diagnostic.0.source), &entry)
        .unwrap_or_else(|_| format!("{diagnostic:?}\n"));
    // Blanks before `::` at the start of a line would still leave a workflow command.
    let line =
        if span.is_some() { line } else { format!("{}: {line}", printable(diagnostic.file())) };
    if line.trim_start().starts_with("::") { format!("./{line}") } else { line }
}
