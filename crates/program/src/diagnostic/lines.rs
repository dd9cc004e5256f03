//! From byte offsets to lines and columns, in time that does not grow with the length of a line.

use std::ops::Range;

use codespan_reporting::files::{self, Files};

use super::{Position, printable};
use crate::Source;

const BLOCK: usize = 256;

pub(crate) struct Lines {
    starts: Vec<usize>,
    /// How many characters come before each block of bytes.
    characters: Vec<usize>,
}

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

impl Lines {
    pub(crate) fn of(text: &str) -> Lines {
        let running = text.as_bytes().chunks(BLOCK).scan(0, |sum, block| {
            *sum += count_characters(block);
            Some(*sum)
        });
        Lines {
            starts: files::line_starts(text).collect(),
            characters: [0].into_iter().chain(running).collect(),
        }
    }
}

impl Source {
    /// From 0.
    #[doc(hidden)]
    pub fn line_of(&self, offset: usize) -> usize {
        self.lines().starts.partition_point(|&start| start <= offset) - 1
    }

    /// Without its line end.
    #[doc(hidden)]
    pub fn line(&self, index: usize) -> Range<usize> {
        let (starts, text) = (&self.lines().starts, self.text());
        let line = &text[starts[index]..starts.get(index + 1).copied().unwrap_or(text.len())];
        starts[index]..starts[index] + line.trim_end_matches(['\n', '\r']).len()
    }

    pub(crate) fn position(&self, offset: usize) -> Position {
        let (lines, bytes) = (self.lines(), self.text().as_bytes());
        let before = |offset: usize| {
            lines.characters[offset / BLOCK]
                + count_characters(&bytes[offset / BLOCK * BLOCK..offset])
        };
        let offset = offset.min(bytes.len());
        let line = self.line_of(offset);
        Position { line: line + 1, column: before(offset) - before(lines.starts[line]) + 1 }
    }
}

/// A source as codespan's file database. It is a type of its own so that codespan stays out of the public API.
#[cfg_attr(not(feature = "render"), allow(dead_code))]
pub(crate) struct Database<'a>(pub(crate) &'a Source);

impl<'a> Files<'a> for Database<'_> {
    type FileId = ();
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<String, files::Error> {
        Ok(printable(self.0.name()))
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.0.text())
    }

    fn line_index(&'a self, (): (), offset: usize) -> Result<usize, files::Error> {
        Ok(self.0.line_of(offset))
    }

    fn line_range(&'a self, (): (), index: usize) -> Result<Range<usize>, files::Error> {
        Ok(self.0.line(index))
    }

    fn column_number(&'a self, (): (), _: usize, offset: usize) -> Result<usize, files::Error> {
        Ok(self.0.position(offset).column)
    }
}
