//! The one place where a program comes in: what kind of file it is, and its text as UTF-8.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use spec::rule;

use crate::bytecode::MAGIC as BYTECODE_MAGIC;
use crate::mapping::{MappedText, Mapping};
use ir::Span;
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_SOURCE_BYTES};

const SECTION_MARK: &str = "// -----";
const START: Span = Span { start: 0, end: 1 };

pub enum Content {
    Text(MappedText),
    Bytecode(Mapping),
    /// Not a program; the diagnostic says what it is.
    Refused,
}

impl Content {
    /// Tells the kind of file by its content, and reports what is odd or wrong about it.
    pub fn of(bytes: Mapping) -> (Content, Option<Finding>) {
        if bytes.len() >= MAX_SOURCE_BYTES {
            return (Content::Refused, Some(Limit::SourceSize.diagnostic()));
        }
        if bytes.starts_with(BYTECODE_MAGIC) {
            return (Content::Bytecode(bytes), None);
        }
        if let Some(refusal) = other_binary_file(&bytes) {
            return (Content::Refused, Some(refusal));
        }
        let (text, warning) = decode(bytes);
        match other_text_file(&text) {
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

fn decode(bytes: Mapping) -> (MappedText, Option<Finding>) {
    let unmarked_utf16 = match bytes[..] {
        [1..=127, 0, 1..=127, 0, ..] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=127, ..] => Some((UTF_16BE, 0)),
        _ => None,
    };
    let warning = |message: String| {
        Finding::notice(rule::file::encoding, message).help("save the file as plain UTF-8")
    };
    if let Some((encoding, mark)) = Encoding::for_bom(&bytes).or(unmarked_utf16) {
        let text = encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned();
        let what = if encoding == encoding_rs::UTF_8 {
            "starts with a byte-order mark"
        } else {
            "is in UTF-16"
        };
        return (
            text.into(),
            Some(warning(format!("the file {what}, which the official parser refuses")).at(START)),
        );
    }
    match MappedText::new(bytes) {
        Ok(text) => (text, None),
        Err(bytes) => {
            let first = Encoding::utf8_valid_up_to(&bytes);
            let message = "bytes that are not UTF-8 are read as U+FFFD, here first".to_owned();
            let span = Span::new(first..first + char::REPLACEMENT_CHARACTER.len_utf8());
            (String::from_utf8_lossy(&bytes).into_owned().into(), Some(warning(message).at(span)))
        }
    }
}

fn not_a_program(what: &str, help: &str) -> Finding {
    Finding::invalid(rule::file::kind, format!("this is {what}, not a StableHLO program"))
        .help(help)
}

fn other_binary_file(bytes: &[u8]) -> Option<Finding> {
    const AS_DATA: &str = "name the program first, and pass arrays with `--input` or `--infeed`";
    let head = &bytes[..bytes.len().min(256)];
    Some(match head {
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => not_a_program("a NumPy array (.npy)", AS_DATA),
        [b'P', b'K', 3 | 5, 4 | 6, ..] => {
            not_a_program("a zip archive, such as NumPy's arrays (.npz)", AS_DATA)
        }
        [_, _, _, _, 0, 0, 0, 0, b'{', ..] => {
            not_a_program("a file of arrays (.safetensors)", AS_DATA)
        }
        [0x1F, 0x8B, ..] | [0x28, 0xB5, 0x2F, 0xFD, ..] => {
            not_a_program("a compressed file", "unpack it first")
        }
        [_, _, 0, 0, ..] if memchr::memmem::find(bytes, BYTECODE_MAGIC).is_some() => not_a_program(
            "a container around a program, as `Exported.serialize()` writes",
            "save `Exported.mlir_module_serialized` instead",
        ),
        _ => return None,
    })
}

fn other_text_file(text: &str) -> Option<Finding> {
    let start = text.trim_start();
    let refusal = if start.starts_with("HloModule ") {
        not_a_program(
            "XLA's HLO text",
            "export StableHLO instead, as JAX's `lowered.as_text()` does",
        )
    } else if start.starts_with("version https://git-lfs") {
        not_a_program("a Git LFS pointer", "fetch the file with `git lfs pull`")
    } else {
        return None;
    };
    let offset = text.len() - start.len();
    Some(refusal.at(Span::new(offset..offset + start.find(' ').unwrap_or(1))))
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
