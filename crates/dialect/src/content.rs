//! The one place where a program comes in: what kind of file it is, and its text as UTF-8.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use spec::rule;

use crate::exported;
use crate::file_kind::FileKind;
use crate::mapping::{Snapshot, Text};
use ir::Span;
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_SOURCE_BYTES};

const SECTION_MARK: &str = "// -----";
const HUGE_FILE: u64 = 64 << 20;
const START: Span = Span { start: 0, end: 1 };

pub enum Content {
    Text(Text),
    /// The file, and the part of it that is the bytecode.
    Bytecode(Snapshot, Range<usize>),
    /// Not a program; the diagnostic says what it is.
    Refused,
}

impl Content {
    /// As [`Content::of`], but a huge file is not read only to be refused.
    pub fn open(path: &Path) -> io::Result<(Content, Option<Finding>)> {
        let size = path.metadata()?.len();
        if size >= HUGE_FILE {
            let mut start = [0; 16];
            File::open(path)?.read_exact(&mut start)?;
            let refusal = match FileKind::of(&start) {
                kind @ (FileKind::Npy | FileKind::Zip | FileKind::Safetensors) => refusal_of(kind),
                _ => (size >= MAX_SOURCE_BYTES as u64).then(|| Limit::SourceSize.diagnostic()),
            };
            if refusal.is_some() {
                return Ok((Content::Refused, refusal));
            }
        }
        Snapshot::open(path).map(Content::of)
    }

    /// Tells the kind of file by its content, and reports what is odd or wrong about it.
    pub fn of(bytes: Snapshot) -> (Content, Option<Finding>) {
        let kind = FileKind::of(&bytes);
        if let Some(refusal) = refusal_of(kind) {
            return (Content::Refused, Some(refusal));
        }
        if bytes.len() >= MAX_SOURCE_BYTES {
            return (Content::Refused, Some(Limit::SourceSize.diagnostic()));
        }
        let bytecode = match kind {
            FileKind::Bytecode => Ok(0..bytes.len()),
            FileKind::Exported => exported::artifact(&bytes),
            _ => return Content::of_text(bytes),
        };
        match bytecode {
            Ok(range) => (Content::Bytecode(bytes, range), None),
            Err(damage) => (Content::Refused, Some(damage)),
        }
    }

    fn of_text(bytes: Snapshot) -> (Content, Option<Finding>) {
        let (text, warning) = decode(bytes);
        match hlo_text(&text) {
            _ if text.len() >= MAX_SOURCE_BYTES => {
                (Content::Refused, Some(Limit::SourceSize.diagnostic()))
            }
            Some(refusal) => (Content::Text(text), Some(refusal)),
            None => (Content::Text(text), warning),
        }
    }

    /// Empty unless the program is text.
    pub fn text(&self) -> &str {
        if let Content::Text(text) = self { text } else { "" }
    }
}

fn decode(bytes: Snapshot) -> (Text, Option<Finding>) {
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let (text, is_malformed) = Text::decode(bytes);
    let refused = |what| (format!("the file {what}, which the official parser refuses"), START);
    let (message, span) = match marked {
        Some(encoding) if encoding == UTF_8 => refused("starts with a byte-order mark"),
        Some(_) => refused("is in UTF-16"),
        None if is_malformed => {
            let first = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let span = Span::new(first..first + char::REPLACEMENT_CHARACTER.len_utf8());
            ("bytes that are not UTF-8 are read as U+FFFD, here first".to_owned(), span)
        }
        None if text.bytes().take(2).any(|byte| byte == 0) => {
            ("the file has NUL bytes, as UTF-16 without a byte-order mark does".to_owned(), START)
        }
        None => return (text, None),
    };
    let warning = Finding::notice(rule::file::encoding, message).at(span);
    (text, Some(warning.help("save the file as plain UTF-8")))
}

fn refusal_of(kind: FileKind) -> Option<Finding> {
    const AS_DATA: &str = "name the program first, and pass arrays with `--input` or `--infeed`";
    match kind {
        FileKind::Bytecode | FileKind::Exported | FileKind::Other => None,
        FileKind::HloProtobuf => Some(hlo(kind.description(), "the bytes of its `HloModuleProto`")),
        _ => Some(
            Finding::bad_data(rule::file::kind, not_a_program(kind.description()))
                .help(kind.way_to_unwrap().unwrap_or(AS_DATA)),
        ),
    }
}

fn not_a_program(what: &str) -> String {
    format!("this is {what}, not a StableHLO program")
}

fn hlo(what: &str, protobuf: &str) -> Finding {
    Finding::cannot_judge(rule::file::kind, not_a_program(what)).help(format!(
        "convert it with XLA's `hlo-translate --hlo-to-mlir`, or with \
         `jax.extend.mlir.hlo_to_stablehlo` on {protobuf}; from JAX, save `lowered.as_text()`"
    ))
}

/// XLA's own syntax, or protobuf's text format. Comments may come first, as in XLA's tests.
fn hlo_text(text: &str) -> Option<Finding> {
    let mut rest = text.trim_start();
    while rest.starts_with("//") || rest.starts_with("# ") {
        rest = rest.split_once('\n')?.1.trim_start();
    }
    let (word, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic() && c != '_')?);
    let (what, protobuf) = match word {
        "HloModule" | "ENTRY" if after.starts_with(char::is_whitespace) => {
            ("XLA's HLO text", "the module's protobuf")
        }
        "hlo_module" | "name"
            if after.starts_with([' ', ':']) && after.contains("entry_computation_name:") =>
        {
            ("XLA's HLO protobuf, as text", "its binary form")
        }
        _ => return None,
    };
    let offset = text.len() - rest.len();
    Some(hlo(what, protobuf).at(Span::new(offset..offset + word.len())))
}

/// The pieces between the `// -----` marks of `--split-input-file`.
pub fn sections(text: &str) -> Vec<Range<usize>> {
    let (mut sections, mut start) = (Vec::new(), 0);
    for mark in memchr::memmem::find_iter(text.as_bytes(), SECTION_MARK) {
        // A longer rule, or the banner of an IR dump, is only a comment.
        if text[mark + SECTION_MARK.len()..].chars().next().is_none_or(char::is_whitespace) {
            sections.push(start..mark);
            start = mark;
        }
    }
    sections.push(start..text.len());
    sections
}
