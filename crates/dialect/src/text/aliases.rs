//! `#name = attribute` and `!name = type`.

use std::sync::Arc;

use grammar::Rule;
use rustc_hash::FxHashMap;
use spec::rule;

use super::lexical::skip_space;
use super::recovery::token_end;
use super::tree::Node;
use super::{Parsed, Reader, Reported};
use crate::suggest;
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_EXPANSION};
use ir::{Attribute, LocationId, Span};

#[derive(Default)]
pub(super) struct Aliases<'s> {
    /// By name, with the `#` or `!`. A type's alias holds an `Attribute::Type`.
    defined: FxHashMap<&'s str, (Parsed<Attribute>, Span)>,
    /// Locations that an op or an argument named before their definition.
    pub(super) awaited: FxHashMap<&'s str, (LocationId, Span)>,
    /// How much text expansion has added to attributes and types that are kept as text.
    expanded_bytes: usize,
}

const MAX_EXPANDED_BYTES: usize = 16 * MAX_EXPANSION;

impl<'s> Aliases<'s> {
    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// Keeps quiet about the uses of an alias whose definition could not be read.
    pub(super) fn mark_damaged(&mut self, name: &'s str) {
        self.defined.entry(name).or_insert((Err(Reported), Span::UNKNOWN));
    }
}

impl<'s> Reader<'s, '_> {
    pub(super) fn define_alias(&mut self, node: Node<'_, 's>) {
        let (name, value) = (node.child(0), node.child(1));
        if name.text().contains('.') {
            self.error(
                rule::syntax::alias,
                name.span(),
                "a name with a `.` belongs to a dialect, and cannot be an alias",
            );
            return;
        }
        let attribute =
            self.attribute(value).and_then(|attribute| match attribute.check_limits() {
                Ok(()) => Ok(attribute),
                Err(limit) => Err(self.limit(limit, name.span())),
            });
        if let Some((_, first)) = self.aliases.defined.insert(name.text(), (attribute, name.span()))
        {
            let diagnostic = Finding::invalid(
                rule::syntax::alias,
                format!("`{}` is defined twice", name.text()),
            );
            self.report(diagnostic.at(name.span()).label(first, "first defined here"));
        }
    }

    pub(super) fn alias(&mut self, name: &str, span: Span) -> Parsed<Attribute> {
        if let Some((attribute, _)) = self.aliases.defined.get(name) {
            self.damaged |= attribute.is_err();
            return attribute.clone();
        }
        let known = self.aliases.defined.keys().copied();
        let help = self.may_suggest().then(|| suggest::did_you_mean("", name, known)).flatten();
        let diagnostic =
            Finding::invalid(rule::syntax::alias, format!("the alias `{name}` is not defined"));
        Err(self.report(
            diagnostic
                .at(span)
                .help("define an alias above its first use, outside any op")
                .maybe_help(help),
        ))
    }

    /// Whether a `dialect_type` or `dialect_attribute` is the use of an alias.
    pub(super) fn names_alias(node: Node<'_, 's>) -> bool {
        !node.child(0).text().contains('.') && node.find(Rule::angled).is_none()
    }

    /// The text of something that is kept as text, with each alias in it spelt out and no comments.
    pub(super) fn expanded(&mut self, node: Node<'_, 's>) -> Parsed<Arc<str>> {
        let (text, mut at) = (node.text(), 0);
        let mut expanded = String::with_capacity(text.len());
        while at < text.len() {
            if text[at..].starts_with("//") {
                at = skip_space(text, at);
                expanded.push(' ');
                continue;
            }
            let token = &text[at..token_end(text, at)];
            at += token.len();
            let before = expanded.len();
            match self.aliases.defined.get(token).filter(|_| !text[at..].starts_with('<')) {
                Some((Ok(Attribute::Location(_)), _)) => expanded.push_str("loc(unknown)"),
                Some((Ok(attribute), _)) => expanded.push_str(&attribute.to_string()),
                _ => {
                    expanded.push_str(token);
                    continue;
                }
            }
            self.aliases.expanded_bytes += expanded.len() - before;
            if self.aliases.expanded_bytes > MAX_EXPANDED_BYTES {
                return Err(self.limit(Limit::Expansion, node.span()));
            }
        }
        Ok(expanded.into())
    }
}
