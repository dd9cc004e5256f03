//! The few lines that a report shows: shortened around their marks, and safe to put on a terminal.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{is_unprintable, printable};
use crate::Source;

/// A line of up to this many bytes is shown whole.
const WHOLE_LINE: usize = 150;
/// A longer line keeps at least this much on each side of the ends of a mark.
const CONTEXT: usize = 24;
/// Marks this many lines apart, or fewer, are shown with the lines between them.
const NEARBY: usize = 4;

pub(super) struct Mark<'a> {
    pub(super) source: &'a Source,
    pub(super) range: Range<usize>,
    pub(super) message: Option<String>,
    pub(super) primary: bool,
}

#[derive(Clone, Default)]
pub(super) struct Excerpt {
    /// The name of each source, and the first of `lines` that is from it.
    names: Vec<(String, usize)>,
    text: String,
    /// Each line's index in its source, and its place in `text`.
    lines: Vec<(usize, Range<usize>)>,
    /// Each mark's offset in `text`, and its column in the source.
    columns: Vec<(usize, usize)>,
    pub(super) labels: Vec<LabeledSpan>,
}

impl Excerpt {
    pub(super) fn new(marks: &[Mark]) -> Excerpt {
        let mut excerpt = Excerpt::default();
        marks.chunk_by(|a, b| a.source.is(b.source)).for_each(|marks| excerpt.add_source(marks));
        excerpt
    }

    fn add_source(&mut self, marks: &[Mark]) {
        let source = marks[0].source;
        self.names.push((printable(source.name()), self.lines.len()));
        let mut marked: Vec<usize> =
            marks.iter().map(|mark| source.line_of(mark.range.start)).collect();
        marked.sort_unstable();
        marked.dedup();
        for (position, &line) in marked.iter().enumerate() {
            let next = marked.get(position + 1).copied().filter(|next| next - line <= NEARBY);
            (line..next.unwrap_or(line + 1)).for_each(|line| self.add_line(source, line, marks));
        }
    }

    fn add_line(&mut self, source: &Source, index: usize, marks: &[Mark]) {
        let (text, line, start) = (source.text(), source.line(index), self.text.len());
        let on_line = marks.iter().filter(|mark| source.line_of(mark.range.start) == index);
        let clip = |offset: usize| text.floor_char_boundary(offset.clamp(line.start, line.end));
        let mut edges: Vec<usize> = on_line
            .clone()
            .flat_map(|mark| [clip(mark.range.start), clip(mark.range.end)])
            .collect();
        edges.extend([line.start, line.end]);
        edges.sort_unstable();
        edges.dedup();

        let context = if line.len() <= WHOLE_LINE {
            WHOLE_LINE
        } else {
            (WHOLE_LINE / 2 / edges.len()).max(CONTEXT)
        };
        let mut offsets = vec![start];
        for pair in edges.windows(2) {
            self.add_piece(&text[pair[0]..pair[1]], context);
            offsets.push(self.text.len());
        }
        let shown = |offset: usize| offsets[edges.partition_point(|&edge| edge < clip(offset))];
        for Mark { range, message, primary, .. } in on_line {
            let (span, message) =
                (shown(range.start)..shown(range.end), message.as_deref().map(printable));
            self.columns.push((span.start, source.position(range.start).column));
            self.labels.push(if *primary {
                LabeledSpan::new_primary_with_span(message, span)
            } else {
                LabeledSpan::new_with_span(message, span)
            });
        }
        self.text.push('\n');
        self.lines.push((index, start..self.text.len()));
    }

    /// `context` is how much to keep of each end.
    fn add_piece(&mut self, piece: &str, context: usize) {
        let tame = |c: char| {
            if c == '\t' {
                ' '
            } else if is_unprintable(c) {
                char::REPLACEMENT_CHARACTER
            } else {
                c
            }
        };
        if piece.len() > 2 * context + 8 {
            let (head, tail) = (
                piece.floor_char_boundary(context),
                piece.ceil_char_boundary(piece.len() - context),
            );
            self.text
                .extend(piece[..head].chars().chain(['…']).chain(piece[tail..].chars()).map(tame));
        } else {
            self.text.extend(piece.chars().map(tame));
        }
    }
}

impl SourceCode for Excerpt {
    /// Gives the whole lines under `span`, whatever context is asked for: the excerpt holds no other.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line_at = |offset: usize| {
            self.lines
                .iter()
                .position(|(_, line)| line.contains(&offset))
                .ok_or(MietteError::OutOfBounds)
        };
        let (first, mut last) =
            (line_at(span.offset())?, line_at(span.offset() + span.len().saturating_sub(1))?);
        let source_of = |line: usize| self.names.partition_point(|(_, start)| *start <= line) - 1;
        if source_of(first) != source_of(last) {
            // miette then shows the two apart.
            return Err(MietteError::OutOfBounds);
        }
        let column = self
            .columns
            .iter()
            .find(|(offset, _)| *offset == span.offset())
            .map_or(0, |(_, column)| column - 1);
        // Unmarked lines belong to the mark above them, so that miette joins the marks into one snippet.
        let is_marked =
            |line: &Range<usize>| self.columns.iter().any(|(offset, _)| line.contains(offset));
        while self.lines.get(last + 1).is_some_and(|(_, line)| !is_marked(line)) {
            last += 1;
        }
        let range = self.lines[first].1.start..self.lines[last].1.end;
        let data = &self.text.as_bytes()[range.clone()];
        Ok(Box::new(MietteSpanContents::new_named(
            self.names[source_of(first)].0.clone(),
            data,
            range.into(),
            self.lines[first].0,
            column,
            last - first + 1,
        )))
    }
}
