//! The `keyword = value` pairs of a form, and any value that a form gives bare: the attribute's kind says how it reads.

use grammar::Rule;
use spec::rule;

use super::expected::shortened;
use super::operation::PartialOp;
use super::tree::Node;
use super::{Parsed, Reader, Reported};
use crate::definition::{AttributeKind, Form};
use ir::diagnostic::Finding;
use ir::{Attribute, Span};

impl<'s> Reader<'s, '_> {
    pub(super) fn keywords(
        &mut self,
        partial: &mut PartialOp<'s>,
        node: Node<'_, 's>,
    ) -> Parsed<()> {
        let definition = partial.definition.ok_or(Reported)?;
        let Form::Keywords(keywords, _) = definition.form else { return Err(Reported) };
        let mut given = node.children();
        let misplaced = |reader: &mut Self, span: Span, message: String| {
            let help =
                format!("the op is written like `{}{}`", definition.name, definition.usage());
            Err(reader
                .report(Finding::invalid(rule::syntax::expected, message).at(span).help(help)))
        };
        for (keyword, field) in keywords {
            let Some(pair) = given.next() else {
                let message = format!("expected `, {keyword} = ...` after this");
                return misplaced(self, node.children().last().unwrap_or(node).span(), message);
            };
            let (found, value) = (pair.child(0), pair.child(1));
            if found.text() != *keyword {
                let message = format!("expected `{keyword}`, found `{}`", shortened(found.text()));
                return misplaced(self, found.span(), message);
            }
            partial.set(field.name, self.bare_value(field.kind, value)?, value.span());
        }
        given.next().map_or(Ok(()), |extra| {
            let message = format!("expected `:`, found `{}`", shortened(extra.child(0).text()));
            misplaced(self, extra.child(0).span(), message)
        })
    }

    pub(super) fn bare_value(
        &mut self,
        kind: AttributeKind,
        node: Node<'_, 's>,
    ) -> Parsed<Attribute> {
        let wanted = match (kind, node.rule()) {
            (AttributeKind::String, Rule::quoted) => {
                return Ok(Attribute::String(self.string(node)?.into()));
            }
            (AttributeKind::String, _) => "a string",
            (AttributeKind::IntegerArray(_), Rule::integers) => {
                return self.integers(node).map(Attribute::i64_array);
            }
            (AttributeKind::Integer(scalar), Rule::integer)
            | (AttributeKind::Float(scalar), Rule::number) => {
                return self.number(node, scalar.into());
            }
            (AttributeKind::Enum(cases), Rule::word | Rule::quoted) => {
                return self.enum_case(cases, node);
            }
            (AttributeKind::Symbol, Rule::symbol) => {
                return Ok(Attribute::Symbol([self.name(node.child(0))?].into()));
            }
            (AttributeKind::ArrayOf(&item), Rule::precisions) => {
                let items = node.children().map(|child| self.bare_value(item, child));
                return items.collect::<Parsed<_>>().map(Attribute::Array);
            }
            (AttributeKind::Record(record), Rule::fields) => return self.record(record, node),
            (AttributeKind::IntegerArray(_), Rule::integer | Rule::word | Rule::quoted) => {
                "a list of integers"
            }
            (AttributeKind::Enum(_), Rule::integer | Rule::integers) => "a name",
            (_, Rule::integer | Rule::integers | Rule::word | Rule::quoted) => "an integer",
            _ => return self.attribute(node),
        };
        let message = format!("expected {wanted}, found `{}`", shortened(node.text()));
        Err(self.error(rule::syntax::expected, node.span(), message))
    }
}
