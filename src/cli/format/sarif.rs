//! SARIF 2.1.0, which code hosts show beside the source.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{json_line, message_with_notes};
use crate::{Diagnostic, Label};

pub(in crate::cli) fn sarif(diagnostics: &[Diagnostic]) -> String {
    let rules: BTreeMap<String, &str> =
        diagnostics.iter().map(|found| (found.code(), found.finding().rule.text())).collect();
    let rule = |(id, text): (String, &str)| json!({"id": id, "shortDescription": {"text": text.replace('\n', " ")}});
    json_line(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "stablehlo-verify",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_iter().map(rule).collect::<Vec<_>>(),
            }},
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(result).collect::<Vec<_>>(),
        }],
    }))
}

fn result(diagnostic: &Diagnostic) -> Value {
    let (uri, labels) = (uri(diagnostic.file()), diagnostic.labels());
    let related = labels.iter().enumerate().skip(1).map(|(id, label)| {
        json!({"id": id, "physicalLocation": physical_location(&uri, Some(label)), "message": {"text": label.message}})
    });
    json!({
        "ruleId": diagnostic.code(),
        "level": diagnostic.severity().to_string(),
        "message": {"text": message_with_notes(diagnostic)},
        "locations": [{"physicalLocation": physical_location(&uri, labels.first())}],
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
