//! Finding the next statement after one that could not be read.

use grammar::Rule;

use super::lexical::skip_space;
use super::tree::Tree;

/// The offset of the next statement or closing `}`, for a piece that begins at `start` and went wrong at `fault`.
///
/// Regions are skipped whole. Any other bracket may be the one that was left open, so a statement at the start of a
/// line ends it.
pub(super) fn next_statement(text: &str, start: usize, fault: usize) -> usize {
    let bytes = text.as_bytes();
    let resumes = |at| {
        Tree::parse(Rule::resumption, text, at).is_ok_and(|tree| !tree.root(text).text().is_empty())
    };
    // For each open `{`, whether it starts a region.
    let mut braces: Vec<bool> = Vec::new();
    let mut regions = 0;
    let mut end = start;
    loop {
        let at = skip_space(text, end);
        let Some(&byte) = bytes.get(at) else { return at };
        let starts_line = bytes[end..at].contains(&b'\n');
        let may_resume = at > start && at >= fault && regions == 0;
        if may_resume
            && (starts_line || byte == b'%' && at > fault && braces.is_empty())
            && resumes(at)
        {
            return at;
        }
        end = token_end(text, at);
        match byte {
            b'{' => {
                let is_region = resumes(skip_space(text, end));
                regions += usize::from(is_region);
                braces.push(is_region);
            }
            b'}' => match braces.pop() {
                Some(is_region) => regions -= usize::from(is_region),
                None if may_resume && (starts_line || !goes_on(text, end)) => return at,
                None => {}
            },
            _ => {}
        }
    }
}

/// Whether the rest of an op follows a `}`, which then closed a dictionary whose `{` is missing.
fn goes_on(text: &str, at: usize) -> bool {
    text[skip_space(text, at)..].starts_with([':', '>'])
}

/// The end of the string, word or single character at `at`. A string ends with its line at the latest.
pub(crate) fn token_end(text: &str, at: usize) -> usize {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.$".contains(byte);
    let bytes = text.as_bytes();
    match bytes.get(at) {
        None => at,
        Some(b'"') => {
            let mut end = at + 1;
            while let Some(step) = memchr::memchr3(b'"', b'\\', b'\n', &bytes[end..]) {
                end += step;
                match bytes[end..] {
                    [b'\\', b'"' | b'\\', ..] => end += 2,
                    [b'\\', ..] => end += 1,
                    [b'"', ..] => return end + 1,
                    _ => return end,
                }
            }
            bytes.len()
        }
        Some(byte) if is_word(byte) || b"%@#!^".contains(byte) => {
            at + 1 + bytes[at + 1..].iter().take_while(|byte| is_word(byte)).count()
        }
        Some(_) => text.ceil_char_boundary(at + 1),
    }
}
