//! Spares pest the lines whose like it has parsed before.
//!
//! Most lines of a program differ from an earlier one only in their digits. So pest parses a line's *pattern*, in which
//! all digits are alike, and the tree serves every line of that pattern. Anything else, such as an op of several lines
//! or an error, is parsed where it stands.
//!
//! This is right only while the grammar keeps these invariants:
//!
//! 1. No rule tells one digit from another, except for the `0` of `0x`.
//! 2. No rule counts digits, so a new pattern may take its tree from the one with a single digit in each number.
//! 3. To learn that a piece is over, a rule looks at one more token at most. It reads that token's text only if it is
//!    a word or a `}`; of a value, an alias or a string it sees just which of the three it is.
//! 4. `statement` ends with the op's name, whatever follows.
//! 5. `payload` skips a string whole, so the digits of a hex literal may be left out of the pattern.
//!
//! A debug build holds every tree that comes from a pattern to the direct parse.

use grammar::Rule;
use rustc_hash::FxHashMap;

use super::lexical::skip_space;
use super::recovery::token_end;
use super::tree::{Gap, Tree};

/// A longer line is unlikely to recur.
const MAX_LINE: usize = 512;
const MAX_PATTERNS: usize = 1 << 13;

const HEX_OPENING: &[u8] = b"dense<\"0x";

/// `None` for a pattern in which the piece has a gap, or does not end.
type Trees = FxHashMap<Box<[u8]>, Option<Tree>>;

#[derive(Default)]
pub(super) struct Lines {
    trees: FxHashMap<Rule, Trees>,
    pattern: Vec<u8>,
}

impl Lines {
    /// The same as `Tree::parse`.
    pub(super) fn parse(&mut self, rule: Rule, text: &str, start: usize) -> Result<Tree, Gap> {
        let Some(tree) = self.by_pattern(rule, text, start) else {
            return Tree::parse(rule, text, start);
        };
        debug_assert_eq!(
            Ok(&tree),
            Tree::parse(rule, text, start).as_ref(),
            "the grammar breaks an invariant of patterns"
        );
        Ok(tree)
    }

    fn by_pattern(&mut self, rule: Rule, text: &str, start: usize) -> Option<Tree> {
        let bytes = text.as_bytes();
        self.pattern.clear();
        if let Some(length) = memchr::memchr(b'\n', window(bytes, start)) {
            let line = &bytes[start..start + length];
            if let Some(head) = (rule == Rule::statement).then(|| head_length(line)).flatten() {
                // A statement ends with the op's name, so far more lines share its pattern.
                self.push(&line[..head]);
                let trees = self.trees.entry(rule).or_default();
                self.pattern.extend_from_slice(b"\n?");
                return Some(tree_of_pattern(trees, rule, &self.pattern, 2)?.placed_at(start));
            }
            self.push(line);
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
        tree_of_pattern(trees, rule, &self.pattern, self.pattern.len() - length)
    }
}

/// The last `beyond` bytes of the pattern are not part of its line.
fn tree_of_pattern(trees: &mut Trees, rule: Rule, pattern: &[u8], beyond: usize) -> Option<Tree> {
    if let Some(known) = trees.get(pattern) {
        return known.clone();
    }
    let length = pattern.len() - beyond;
    let tree = if let Some((short, origins)) = shortened(pattern, length) {
        tree_of_pattern(trees, rule, &short, beyond).map(|tree| tree.moved(|at| origins[at]))
    } else {
        let text = str::from_utf8(pattern).ok()?;
        Tree::parse(rule, text, 0).ok().filter(|tree| tree.root(text).end() <= length)
    };
    if trees.len() == MAX_PATTERNS {
        trees.clear();
    }
    trees.insert(pattern.into(), tree.clone());
    tree
}

/// The pattern with one digit for each run of them in its first `length` bytes, and where each offset of that was.
fn shortened(pattern: &[u8], length: usize) -> Option<(Vec<u8>, Vec<usize>)> {
    memchr::memmem::find(&pattern[..length], b"11")?;
    let (mut short, mut origins) = (vec![0; pattern.len()], vec![0; pattern.len()]);
    let (mut count, mut previous) = (0, 0);
    for (at, &byte) in pattern.iter().enumerate() {
        (short[count], origins[count]) = (byte, at);
        count += usize::from(!((byte == b'1') & (previous == b'1') & (at < length)));
        previous = byte;
    }
    short.truncate(count);
    origins[count] = pattern.len();
    Some((short, origins))
}

/// How much of `line` holds its results and the op's name, if it starts in the usual way.
fn head_length(line: &[u8]) -> Option<usize> {
    line.trim_ascii_start().starts_with(b"%").then_some(())?;
    let name = memchr::memchr(b'=', line)? + "= ".len();
    Some(name + memchr::memchr2(b' ', b'(', line.get(name..)?)?)
}

fn window(bytes: &[u8], start: usize) -> &[u8] {
    &bytes[start..bytes.len().min(start + MAX_LINE)]
}
