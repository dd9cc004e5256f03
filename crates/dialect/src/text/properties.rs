//! The two places in which text lists an op's attributes, its properties and its dictionary, and the flags of `arith`.

use grammar::Rule;
use rustc_hash::FxHashSet;
use spec::rule;

use super::operation::PartialOp;
use super::tree::Node;
use super::{Parsed, Reader};
use ir::diagnostic::Finding;
use ir::{Attribute, NamedAttribute};

impl PartialOp<'_> {
    /// A later attribute replaces one of the same name, as in MLIR.
    pub(super) fn merge(&mut self, entries: Vec<NamedAttribute>) {
        if !self.op.attributes.is_empty() {
            let names: FxHashSet<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
            self.op.attributes.retain(|earlier| !names.contains(earlier.name.as_str()));
        }
        self.op.attributes.extend(entries);
    }
}

impl<'s> Reader<'s, '_> {
    pub(super) fn attribute_dictionary(
        &mut self,
        partial: &mut PartialOp<'s>,
        node: Node<'_, 's>,
    ) -> Parsed<()> {
        let entries = self.dictionary(node);
        let strict =
            partial.definition.filter(|op| partial.is_pretty && op.keeps_properties_apart());
        let misplaced =
            strict.and_then(|op| entries.iter().find(|entry| op.field(&entry.name).is_some()));
        if let Some(NamedAttribute { name, span, .. }) = misplaced {
            let message = format!(
                "the pretty form of `{}` cannot have `{name}` in its dictionary",
                partial.op.name
            );
            let finding = Finding::invalid(rule::syntax::properties, message).at(*span);
            return Err(self.report(finding.help("the generic form may have it there")));
        }
        partial.merge(entries);
        Ok(())
    }

    /// `<{...}>`, or an alias in place of the dictionary.
    pub(super) fn properties(
        &mut self,
        partial: &mut PartialOp<'s>,
        node: Node<'_, 's>,
    ) -> Parsed<()> {
        let entries = match node.child(0) {
            dictionary if dictionary.rule() == Rule::dictionary => {
                Some(self.dictionary(dictionary))
            }
            other => match self.attribute(other)? {
                Attribute::Dictionary(entries) => Some(entries.to_vec()),
                _ => None,
            },
        };
        let message = match partial.definition {
            Some(op) if op.attributes.is_empty() => format!("`{}` has no properties", op.name),
            Some(op) if entries.is_none() => {
                format!("the properties of `{}` are a dictionary", op.name)
            }
            _ => {
                partial.merge(entries.unwrap_or_default());
                return Ok(());
            }
        };
        Err(self.error(rule::syntax::properties, node.span(), message))
    }

    /// `overflow<nsw>`, `exact` or `nneg`.
    pub(super) fn flag(&mut self, partial: &mut PartialOp<'s>, node: Node<'_, 's>) -> Parsed<()> {
        let (name, value) = match node.rule() {
            Rule::exact_flag => ("isExact", Attribute::Unit),
            Rule::nneg_flag => ("nonNeg", Attribute::Unit),
            _ => {
                const FLAGS: &[&str] = &["none", "nsw", "nuw"];
                let flags = node
                    .children()
                    .map(|flag| Ok(FLAGS[self.choice(flag, FLAGS, rule::syntax::enum_case)?]));
                let flags = flags.collect::<Parsed<Vec<_>>>()?.join(", ");
                ("overflowFlags", Attribute::Opaque(format!("#arith.overflow<{flags}>").into()))
            }
        };
        if partial.definition.is_some_and(|op| op.field(name).is_none()) {
            let message = format!("`{}` does not take `{}`", partial.op.name, node.text());
            return Err(self.error(rule::syntax::properties, node.span(), message));
        }
        partial.set(name, value, node.span());
        Ok(())
    }
}
