//! Reads MLIR text into the generic IR.
//!
//! pest parses one piece at a time: the head of a statement, or an op's form up to its end or its next region. The
//! modules here turn each piece into IR, resolve names, and decode the payloads that the grammar only skips.

mod aliases;
mod attributes;
pub(crate) mod convolution;
mod expected;
mod headers;
mod keywords;
mod lexical;
mod lines;
mod literal;
mod locations;
mod operation;
mod parts;
mod properties;
mod quantized;
mod records;
mod recovery;
mod region;
mod resources;
mod signature;
mod tree;
mod typed_literal;
mod types;
mod values;

#[cfg(test)]
mod tests;

use std::ops::Range;

use grammar::Rule;
use rustc_hash::FxHashMap;
use spec::rule;

pub(crate) use self::expected::shortened;
pub(crate) use self::lexical::{Numeral, unescape};
pub(crate) use self::recovery::token_end;
use self::tree::{Gap, Node};
use crate::verify::{may_be_newer, newer_op};
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_SOURCE_BYTES};
use ir::{Attribute, Module, Name, OpId, Span, Type, TypeId};

/// Reads `text[range]` into `module`, and returns its `builtin.module` op. Spans are offsets in the whole of `text`.
///
/// After an error it goes on, and marks what it could not read as damaged. It returns `None` only past a limit.
pub fn read(
    text: &str,
    range: Range<usize>,
    module: &mut Module,
    diagnostics: &mut Vec<Finding>,
) -> Option<OpId> {
    let (root, found) = Reader::run(text, range, module, Reader::program);
    diagnostics.extend(found);
    root.ok()
}

/// Reads one attribute, such as `[dense<1> : tensor<i32>]`. `module` receives any location in it.
pub fn parse_attribute(text: &str, module: &mut Module) -> Result<Attribute, Finding> {
    let (attribute, found) = Reader::run(text, 0..text.len(), module, |reader| {
        reader.piece(Rule::lone_attribute, |reader, node| reader.attribute(node.child(0)))?
    });
    match (attribute, found.into_iter().find(|finding| finding.kind.is_error())) {
        (_, Some(diagnostic)) => Err(diagnostic),
        (attribute, None) => {
            attribute.map_err(|Reported| unreachable!("a failure comes with a diagnostic"))
        }
    }
}

/// Reads one type, such as `tensor<2xf32>`.
pub fn parse_type(text: &str) -> Result<Type, Finding> {
    let attribute = parse_attribute(text, &mut Module::default())?;
    let not_a_type =
        || Finding::invalid(rule::syntax::expected, "expected a type, found an attribute");
    attribute.as_type().cloned().ok_or_else(not_a_type)
}

/// The reader has a diagnostic for this failure already.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Parsed<T> = Result<T, Reported>;

/// A type and where it is written.
#[derive(Clone, Copy)]
struct Spelt {
    ty: TypeId,
    span: Span,
}

struct Reader<'s, 'm> {
    /// Ends where reading ends.
    text: &'s str,
    /// Where the next piece starts.
    at: usize,
    module: &'m mut Module,
    diagnostics: Vec<Finding>,
    /// The name of the op being read, and whether anything in it has gone wrong.
    op: Option<(Name, Span)>,
    damaged: bool,
    /// Some text has been skipped, so brackets may no longer pair up.
    derailed: bool,
    past_limit: bool,
    types: FxHashMap<&'s str, Parsed<TypeId>>,
    invalid_type: TypeId,
    aliases: aliases::Aliases<'s>,
    values: values::Values<'s>,
    regions: Vec<region::OpenRegion<'s>>,
    resources: resources::Resources,
    lines: lines::Lines,
}

/// Enough stack for the deepest nesting that the limits allow, in a build without optimisation.
const STACK_NEEDED: usize = if cfg!(debug_assertions) { 24 << 20 } else { 3 << 20 };

impl<'s, 'm> Reader<'s, 'm> {
    fn run<T>(
        text: &'s str,
        range: Range<usize>,
        module: &'m mut Module,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> (Parsed<T>, Vec<Finding>) {
        let invalid_type = match module.intern(Type::Invalid) {
            Ok(ty) if range.end <= MAX_SOURCE_BYTES => ty,
            _ => return (Err(Reported), vec![Limit::SourceSize.diagnostic()]),
        };
        let mut reader = Reader {
            text: &text[..range.end],
            at: range.start,
            module,
            diagnostics: Vec::new(),
            op: None,
            damaged: false,
            derailed: false,
            past_limit: false,
            types: FxHashMap::default(),
            invalid_type,
            aliases: aliases::Aliases::default(),
            values: values::Values::default(),
            regions: Vec::new(),
            resources: resources::Resources::default(),
            lines: lines::Lines::default(),
        };
        let result = stacker::maybe_grow(STACK_NEEDED, STACK_NEEDED, || read(&mut reader));
        (result, reader.diagnostics)
    }

    /// Parses the next piece and hands it to `lower`; or reports it, and moves on to the next statement.
    fn piece<T>(
        &mut self,
        rule: Rule,
        lower: impl FnOnce(&mut Self, Node<'_, 's>) -> T,
    ) -> Parsed<T> {
        match self.lines.parse(rule, self.text, self.at) {
            Ok(tree) => {
                let node = tree.root(self.text);
                self.at = node.end();
                Ok(lower(self, node))
            }
            Err(gap) => {
                let reported = self.report_gap(gap, self.at);
                self.skip_statement(gap.at);
                Err(reported)
            }
        }
    }

    fn skip_statement(&mut self, fault: usize) {
        if !self.past_limit {
            let next = recovery::next_statement(self.text, self.at, fault);
            self.values.excuse_names_in(&self.text[self.at..next]);
            (self.at, self.damaged, self.derailed) = (next, true, true);
        }
    }

    fn report_gap(&mut self, gap: Gap, start: usize) -> Reported {
        if gap.rule == Rule::too_deep {
            return self.limit(Limit::Nesting, Span::new(gap.at - 1..gap.at));
        }
        let op = self.op.as_ref().map(|(name, span)| (name.as_str(), &self.text[span.range()]));
        self.report(expected::diagnostic(self.text, start, gap, op))
    }

    fn report(&mut self, mut diagnostic: Finding) -> Reported {
        // A new op may come with new attributes and types.
        use rule::syntax::{enum_case, field, unknown_attribute, unknown_type};
        if [enum_case, field, unknown_attribute, unknown_type].contains(&diagnostic.rule)
            && let Some((name, span)) = self.op.as_ref().filter(|(name, _)| may_be_newer(name))
        {
            if self.damaged {
                return Reported;
            }
            diagnostic = newer_op(name).at(*span);
        }
        self.warn(diagnostic);
        self.damaged = true;
        Reported
    }

    /// Reports what does not damage the op.
    fn warn(&mut self, diagnostic: Finding) {
        if !self.past_limit {
            self.diagnostics.push(match &self.op {
                Some((name, span)) if diagnostic.op.is_none() => {
                    diagnostic.in_unread_op(name.clone(), *span)
                }
                _ => diagnostic,
            });
        }
    }

    fn error(
        &mut self,
        rule: &'static spec::Rule,
        span: Span,
        message: impl Into<String>,
    ) -> Reported {
        self.report(Finding::invalid(rule, message).at(span))
    }

    /// A search among all names in scope is too slow to repeat for thousands of errors.
    fn may_suggest(&self) -> bool {
        self.diagnostics.len() < 100
    }

    /// Ends the reading: nothing is reported after a limit.
    fn limit(&mut self, limit: Limit, span: Span) -> Reported {
        let reported = self.report(limit.at(span));
        self.past_limit = true;
        reported
    }
}
