//! `loc(...)`.

use std::sync::Arc;

use grammar::Rule;
use spec::rule;

use super::tree::Node;
use super::{Parsed, Reader};
use ir::{Attribute, Location, LocationId, Span};

impl<'s> Reader<'s, '_> {
    /// The location after an op or an argument, which alone may name an alias that is defined further down.
    pub(super) fn trailing_location(&mut self, node: Node<'_, 's>) -> Option<LocationId> {
        let node = if node.rule() == Rule::location_attribute { node.child(0) } else { node };
        if node.rule() == Rule::location_alias {
            if let Some(&(awaited, _)) = self.aliases.awaited.get(node.text()) {
                return Some(awaited);
            }
            if !self.aliases.is_defined(node.text()) {
                let awaited = self.module.add_location(Location::Unknown);
                self.aliases.awaited.insert(node.text(), (awaited, node.span()));
                return Some(awaited);
            }
        }
        self.location(node).ok()
    }

    pub(super) fn resolve_awaited_locations(&mut self) {
        let mut awaited: Vec<_> = self.aliases.awaited.drain().collect();
        awaited.sort_unstable_by_key(|&(_, (_, span))| span);
        for (name, (id, span)) in awaited {
            // Where text was skipped or cut off, the definition may have gone with it.
            if (!self.derailed || self.aliases.is_defined(name))
                && let Ok(defined) = self.aliased_location(name, span)
            {
                self.module[id] = self.module[defined].clone();
            }
        }
    }

    fn aliased_location(&mut self, name: &str, span: Span) -> Parsed<LocationId> {
        match self.alias(name, span)? {
            Attribute::Location(id) => Ok(id),
            _ => Err(self.error(rule::syntax::alias, span, format!("`{name}` is not a location"))),
        }
    }

    pub(super) fn location(&mut self, node: Node<'_, 's>) -> Parsed<LocationId> {
        let location = match node.rule() {
            Rule::location_alias => return self.aliased_location(node.text(), node.span()),
            Rule::file_location => self.file_location(node)?,
            Rule::named_location => Location::Named {
                name: self.location_text(node.child(0))?,
                child: node.children().nth(1).map(|child| self.location(child)).transpose()?,
            },
            Rule::call_site => Location::CallSite {
                callee: self.location(node.child(0))?,
                caller: self.location(node.child(1))?,
            },
            Rule::fused_location => {
                let metadata = node
                    .find(Rule::metadata)
                    .map(|metadata| self.attribute(metadata.child(0)))
                    .transpose()?;
                let parts = node.children().filter(|part| part.rule() != Rule::metadata);
                Location::Fused {
                    metadata,
                    parts: parts.map(|part| self.location(part)).collect::<Parsed<_>>()?,
                }
            }
            _ => Location::Unknown,
        };
        Ok(self.module.add_location(location))
    }

    fn file_location(&mut self, node: Node<'_, 's>) -> Parsed<Location> {
        let path = self.location_text(node.child(0))?;
        let line = self.bounded(node.child(1))?;
        let column = node.children().nth(2).map_or(Ok(0), |column| self.bounded(column))?;
        let end = match node.find(Rule::range_end).map(|end| (end.child(0), end.children().nth(1)))
        {
            Some((line, Some(column))) => Some((self.bounded(line)?, self.bounded(column)?)),
            Some((column, None)) => Some((line, self.bounded(column)?)),
            None => None,
        };
        Ok(Location::File { path, line, column, end })
    }

    fn location_text(&mut self, quoted: Node<'_, 's>) -> Parsed<Arc<str>> {
        Ok(String::from_utf8_lossy(&self.string(quoted)?).into())
    }
}
