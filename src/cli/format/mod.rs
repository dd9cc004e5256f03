//! The forms in which a diagnostic is shown. In each, text from the user stays text.

mod sarif;

use program::{is_unprintable, printable};
use serde_json::{Value, json};

pub(super) use program::render::{human, short};
pub(super) use sarif::sarif;

use crate::{Diagnostic, Label};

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

pub(super) fn json(diagnostic: &Diagnostic) -> Value {
    let label = |Label { start, end, message, .. }: Label| {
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
