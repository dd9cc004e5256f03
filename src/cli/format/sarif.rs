//! SARIF 2.1.0, which code hosts show beside the source.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{json_line, message_with_notes};
use crate::{Diagnostic, Label, Severity};

/// GitHub refuses a log with more than 25,000 results.
const MAX_RESULTS: usize = 24_999;

/// The log, and a warning if it leaves results out. Errors are the last to go.
pub(in crate::cli) fn sarif(all: &[Diagnostic]) -> (String, Option<String>) {
    let mut diagnostics: Vec<&Diagnostic> = all.iter().collect();
    let warning = (all.len() > MAX_RESULTS).then(|| {
        diagnostics.sort_by_key(|found| found.severity() != Severity::Error);
        diagnostics.truncate(MAX_RESULTS);
        format!(
            "the SARIF log is cut to {MAX_RESULTS} of {} results, to stay under GitHub's limit",
            all.len()
        )
    });
    let rules: BTreeMap<String, &str> =
        diagnostics.iter().map(|found| (found.code(), found.finding().rule.text())).collect();
    let rule = |(id, text): (String, &str)| json!({"id": id, "shortDescription": message(&text.replace('\n', " "))});
    let mut log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "stablehlo-verify",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_iter().map(rule).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.into_iter().map(result).collect::<Vec<_>>(),
        }],
    });
    if let Some(warning) = &warning {
        let notification = json!({"level": "warning", "message": message(warning)});
        log["runs"][0]["invocations"] =
            json!([{"executionSuccessful": true, "toolExecutionNotifications": [notification]}]);
    }
    (json_line(&log), warning)
}

/// A single brace would start a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}")})
}

fn result(diagnostic: &Diagnostic) -> Value {
    let labels = diagnostic.labels();
    let related = labels.iter().enumerate().skip(1).map(|(id, label)| {
        json!({"id": id, "physicalLocation": physical_location(&uri(&label.file), Some(label)), "message": message(&label.message)})
    });
    json!({
        "ruleId": diagnostic.code(),
        "level": diagnostic.severity().to_string(),
        "message": message(&message_with_notes(diagnostic)),
        "locations": [{"physicalLocation": physical_location(&uri(diagnostic.file()), labels.first())}],
        "relatedLocations": related.collect::<Vec<_>>(),
    })
}

fn physical_location(uri: &str, label: Option<&Label>) -> Value {
    let mut location = json!({"artifactLocation": {"uri": uri}});
    if let Some(Label { start, end, .. }) = label {
        location["region"] = json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column});
    }
    location
}

fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'\\' if cfg!(windows) => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    scheme.chars().map(String::from).chain(path.bytes().map(encode)).collect()
}
