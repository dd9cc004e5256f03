//! The sources of one module. Their texts take turns in one range of offsets, so a span says which it is in.

use ir::Span;
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_SOURCE_BYTES};

use crate::{Diagnostic, Error, Source};

#[derive(Clone)]
struct Part {
    source: Source,
    /// The offset of its first byte.
    start: usize,
    /// The index of its first op, which places an op that has no span.
    first_op: usize,
}

/// Never empty.
#[derive(Clone)]
pub(crate) struct Sources(Vec<Part>);

impl Sources {
    pub(crate) fn new(first: Source) -> Sources {
        Sources(vec![Part { source: first, start: 0, first_op: 0 }])
    }

    /// With one more source, whose ops are about to be added to `module`, and the offset of its first byte.
    pub(crate) fn and(
        &self,
        source: &Source,
        module: &ir::Module,
    ) -> Result<(Sources, u32), Error> {
        // The end of a text is a place too.
        let end = |start: usize, source: &Source| start + source.text().len() + 2;
        let start = end(self.last().start, &self.last().source);
        if end(start, source) > MAX_SOURCE_BYTES {
            return Err(Error::about(source.name(), Limit::SourceSize.diagnostic()));
        }
        let part = Part { source: source.clone(), start, first_op: module.op_count() };
        Ok((Sources(self.0.iter().cloned().chain([part]).collect()), start as u32))
    }

    fn last(&self) -> &Part {
        &self.0[self.0.len() - 1]
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|part| part.source.name())
    }

    pub(crate) fn last_holds(&self, finding: &Finding) -> bool {
        self.part_of(finding).start == self.last().start
    }

    /// Ties a finding to its own source.
    pub(crate) fn diagnostic(&self, mut finding: Finding, module: &ir::Module) -> Diagnostic {
        let part = self.part_of(&finding);
        finding.span = finding.span.map(|span| part.own(span));
        if let Some(op) = finding.op.as_mut().filter(|op| op.span.is_known()) {
            op.span = part.own(op.span);
        }
        let mut elsewhere = Vec::new();
        for mut label in std::mem::take(&mut finding.labels) {
            let holder = self.part_at(label.span);
            label.span = holder.own(label.span);
            if holder.start == part.start {
                finding.labels.push(label);
            } else {
                elsewhere.push((&holder.source, label));
            }
        }
        let diagnostic = Diagnostic::new(finding, &part.source, Some(module));
        elsewhere
            .into_iter()
            .fold(diagnostic, |all, (source, label)| all.with_label_in(source, label))
    }

    fn part_of(&self, finding: &Finding) -> &Part {
        match (finding.span, finding.op.as_ref().and_then(|op| op.id)) {
            (Some(span), _) => self.part_at(span),
            (None, Some(op)) => self.last_that(|part| part.first_op <= op.index()),
            (None, None) => self.last(),
        }
    }

    fn part_at(&self, span: Span) -> &Part {
        self.last_that(|part| part.start <= span.range().start)
    }

    fn last_that(&self, has_begun: impl Fn(&Part) -> bool) -> &Part {
        &self.0[self.0.partition_point(has_begun) - 1]
    }
}

impl Part {
    /// The span within this source alone.
    fn own(&self, span: Span) -> Span {
        let range = span.range();
        Span::new(range.start.saturating_sub(self.start)..range.end.saturating_sub(self.start))
    }
}
