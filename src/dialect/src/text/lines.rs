//! Spares pest the lines whose like it has parsed before.
//!
//! Most lines of a program differ from an earlier one only in their digits, and the grammar tells one digit from
//! another only in `0x`. So pest parses a line's *pattern*, in which all digits are alike, and the tree serves every
//! line of that pattern. Anything else, such as an op of several lines or an error, is parsed where it stands.

use grammar::Rule;
use rustc_hash::FxHashMap;

use super::lexical::skip_space;
use super::recovery::token_end;
use super::tree::{Gap, Tree};

/// A longer line is unlikely to recur.
const MAX_LINE: usize = 512;
const MAX_PATTERNS: usize = 1 << 13;

const HEX_OPENING: &[u8] = b"dense<\"0x";

#[derive(Default)]
pub(super) struct Lines {
    /// `None` for a pattern in which the piece has a gap, or does not end.
    trees: FxHashMap<Rule, FxHashMap<Box<[u8]>, Option<Tree>>>,
    pattern: Vec<u8>,
}

impl Lines {
    /// The same as `Tree::parse`.
    pub(super) fn parse(&mut self, rule: Rule, text: &str, start: usize) -> Result<Tree, Gap> {
        self.by_pattern(rule, text, start).map_or_else(|| Tree::parse(rule, text, start), Ok)
    }

    fn by_pattern(&mut self, rule: Rule, text: &str, start: usize) -> Option<Tree> {
        let bytes = text.as_bytes();
        self.pattern.clear();
        if let Some(length) = memchr::memchr(b'\n', window(bytes, start)) {
            self.push(&bytes[start..start + length]);
            return Some(self.tree(rule, text, start + length)?.placed_at(start));
        }
        // pest visits each character of what it has parsed, so the digits of a long literal are kept from it.
        let opening = memchr::memmem::find(window(bytes, start), HEX_OPENING)
            .filter(|_| rule != Rule::statement)?;
        let digits = start + opening + HEX_OPENING.len();
        let closing = digits
            + memchr::memchr3(b'"', b'\\', b'\n', &bytes[digits..])
                .filter(|&length| bytes[digits + length] == b'"')?;
        let end = closing + memchr::memchr(b'\n', window(bytes, closing))?;
        self.push(&bytes[start..digits]);
        self.push(&bytes[closing..end]);
        Some(
            self.tree(rule, text, end)?
                .with_longer_payload(digits - start, closing - digits)?
                .placed_at(start),
        )
    }

    fn push(&mut self, bytes: &[u8]) {
        let masked = |byte: u8, next: u8| {
            if byte.is_ascii_digit() & ((byte != b'0') | (next != b'x')) { b'1' } else { byte }
        };
        self.pattern.extend(
            bytes
                .iter()
                .zip(bytes.get(1..).unwrap_or_default())
                .map(|(&byte, &next)| masked(byte, next)),
        );
        self.pattern.extend(bytes.last().map(|&byte| masked(byte, b'\n')));
    }

    /// The tree of the pattern so far, for a line that ends at `end`.
    fn tree(&mut self, rule: Rule, text: &str, end: usize) -> Option<Tree> {
        // To learn that a piece is over, a rule looks at one more token at most, if that is a name or a `}`.
        let next = skip_space(text, end);
        let next = match *text.as_bytes().get(next)? {
            b'%' => b"%a",
            b'#' => b"#a",
            b'}' | b'a'..=b'z' => &text.as_bytes()[next..token_end(text, next)],
            b'"' => &b"\"a\""[..],
            _ => return None,
        };
        let length = self.pattern.len();
        self.pattern.push(b'\n');
        self.pattern.extend_from_slice(next);

        let trees = self.trees.entry(rule).or_default();
        if let Some(known) = trees.get(&self.pattern[..]) {
            return known.clone();
        }
        if trees.len() == MAX_PATTERNS {
            trees.clear();
        }
        let pattern = str::from_utf8(&self.pattern).ok()?;
        let tree =
            Tree::parse(rule, pattern, 0).ok().filter(|tree| tree.root(pattern).end() <= length);
        trees.insert(pattern.as_bytes().into(), tree.clone());
        tree
    }
}

fn window(bytes: &[u8], start: usize) -> &[u8] {
    &bytes[start..bytes.len().min(start + MAX_LINE)]
}
