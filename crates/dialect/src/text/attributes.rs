//! MLIR's own attributes.

use std::borrow::Cow;
use std::sync::Arc;

use grammar::Rule;
use rustc_hash::FxHashMap;
use scalar::Scalar;
use spec::rule;

use super::expected::shortened;
use super::lexical::{Numeral, unescape};
use super::literal::NumberType;
use super::tree::Node;
use super::{Parsed, Reader, Reported};
use crate::ops::sharding::syntax;
use ir::diagnostic::Finding;
use ir::{Attribute, Element, Float, Name, NamedAttribute, Span, Type};

impl<'s> Reader<'s, '_> {
    pub(super) fn attribute(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        Ok(match node.rule() {
            Rule::dense_attribute | Rule::sparse_attribute | Rule::resource_attribute => {
                self.elements(node)?
            }
            Rule::typed_dense => self.typed_dense(node)?,
            Rule::number_attribute => self.number_attribute(node)?,
            Rule::string_attribute => {
                node.children().nth(1).map(|ty| self.ty(ty)).transpose()?;
                Attribute::String(self.string(node.child(0))?.into())
            }
            Rule::boolean => Attribute::Bool(node.text() == "true"),
            Rule::unit => Attribute::Unit,
            Rule::array_attribute => Attribute::Array(
                node.children().map(|item| self.attribute(item)).collect::<Parsed<_>>()?,
            ),
            Rule::dictionary => Attribute::Dictionary(self.dictionary(node).into()),
            Rule::dense_array => self.dense_array(node)?,
            Rule::symbol_attribute => Attribute::Symbol(
                node.children().map(|symbol| self.name(symbol.child(0))).collect::<Parsed<_>>()?,
            ),
            Rule::own_attribute => self.own_attribute(node)?,
            Rule::location_attribute => Attribute::Location(self.location(node.child(0))?),
            Rule::dialect_attribute if Self::names_alias(node) => {
                self.alias(node.text(), node.span())?
            }
            Rule::dialect_attribute | Rule::builtin_attribute => {
                let text = self.expanded(node)?;
                self.opaque(text, node.span())?
            }
            _ => Attribute::Type(Arc::new(self.ty(node)?)),
        })
    }

    /// An attribute that is kept as text. Shardy's must be well formed wherever they stand.
    pub(super) fn opaque(&mut self, text: Arc<str>, span: Span) -> Parsed<Attribute> {
        if syntax::is_shardy(&text) {
            syntax::parse(&text, span).map_err(|flaw| self.report(flaw))?;
        }
        Ok(Attribute::Opaque(text))
    }

    /// The entries that could be read.
    pub(super) fn dictionary(&mut self, node: Node<'_, 's>) -> Vec<NamedAttribute> {
        let mut seen = FxHashMap::default();
        node.children().filter_map(|entry| self.entry(entry, &mut seen).ok()).collect()
    }

    fn entry(
        &mut self,
        entry: Node<'_, 's>,
        seen: &mut FxHashMap<Name, Span>,
    ) -> Parsed<NamedAttribute> {
        let key = entry.child(0);
        let name = self.name(key)?;
        if name.is_empty() {
            return Err(self.error(
                rule::syntax::dictionary,
                key.span(),
                "an attribute's name cannot be empty",
            ));
        }
        if let Some(first) = seen.insert(name.clone(), key.span()) {
            let diagnostic =
                Finding::invalid(rule::syntax::dictionary, format!("`{name}` is given twice"));
            return Err(self.report(diagnostic.at(key.span()).label(first, "first given here")));
        }
        Ok(match entry.children().nth(1) {
            Some(value) => {
                NamedAttribute { name, value: self.attribute(value)?, span: value.span() }
            }
            None => NamedAttribute { name, value: Attribute::Unit, span: key.span() },
        })
    }

    pub(super) fn string(&mut self, quoted: Node<'_, 's>) -> Parsed<Cow<'s, [u8]>> {
        unescape(quoted.text()).map_err(|offset| {
            let at = quoted.start() + offset;
            let diagnostic = Finding::invalid(rule::syntax::string, "this escape has no meaning")
                .at(Span::new(at..at + 1));
            self.report(
                diagnostic.help(
                    r#"the escapes are `\\`, `\"`, `\n`, `\t`, and `\` before two hex digits"#,
                ),
            )
        })
    }

    /// A word, or a string that stands for one.
    pub(super) fn name(&mut self, node: Node<'_, 's>) -> Parsed<Name> {
        match node.rule() {
            Rule::quoted => Ok(String::from_utf8_lossy(&self.string(node)?).into()),
            _ => Ok(node.text().into()),
        }
    }

    /// An integer of the syntax itself, such as a size, which must fit in `T`.
    pub(super) fn bounded<T: TryFrom<i64>>(&mut self, node: Node<'_, 's>) -> Parsed<T> {
        let value = Numeral::new(node.text()).as_i64().and_then(|value| T::try_from(value).ok());
        value.ok_or_else(|| {
            self.error(
                rule::syntax::number,
                node.span(),
                format!("`{}` is out of range here", shortened(node.text())),
            )
        })
    }

    pub(super) fn integers(&mut self, list: Node<'_, 's>) -> Parsed<Vec<i64>> {
        list.children().map(|integer| self.bounded(integer)).collect()
    }

    pub(super) fn f64(&mut self, node: Node<'_, 's>) -> Parsed<f64> {
        self.number(node, Scalar::F64.into())?.as_float().ok_or(Reported)
    }

    fn number_attribute(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let number = node.child(0);
        match node.children().nth(1).map(|ty| self.ty(ty)).transpose()? {
            None if Numeral::new(number.text()).is_float() => {
                self.number(number, Scalar::F64.into())
            }
            None => self.number(number, Scalar::I64.into()),
            Some(Type::Element(element)) => self.number(number, element),
            Some(other) => Err(self.bad_number(
                number.text(),
                number.span(),
                &other,
                "that is not a type of integers or floats",
            )),
        }
    }

    /// The attribute for a number of the type `element`.
    pub(super) fn number(&mut self, node: Node<'_, 's>, element: Element) -> Parsed<Attribute> {
        let numeral = Numeral::new(node.text());
        let attribute = match NumberType::of(&element) {
            Some(NumberType::Integer { bits, signedness }) => {
                numeral.as_integer(bits, signedness).map(|value| match element {
                    Element::Scalar(Scalar::I1) => Attribute::Bool(value != 0),
                    Element::Scalar(scalar) => {
                        Attribute::Integer(scalar.wrap(value), element.clone())
                    }
                    _ => Attribute::Integer(value, element.clone()),
                })
            }
            Some(NumberType::Float { format, bits }) => numeral
                .as_float(format, bits)
                .map(|code| Attribute::Float(Float(format.decode(code)), element.clone())),
            None => Err("that is not a type of integers or floats"),
        };
        attribute.map_err(|flaw| self.bad_number(node.text(), node.span(), &element, flaw))
    }

    pub(super) fn bad_number(
        &mut self,
        text: &str,
        span: Span,
        ty: &dyn std::fmt::Display,
        flaw: &str,
    ) -> Reported {
        self.error(
            rule::syntax::number,
            span,
            format!("`{}` is not a value of `{ty}`: {flaw}", shortened(text)),
        )
    }

    fn dense_array(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let ty = self.ty(node.child(0))?;
        let is_allowed = |element: &&Element| {
            **element != Element::Index
                && NumberType::of(element)
                    .is_some_and(|number| number.bits() == 1 || number.bits() % 8 == 0)
        };
        let Some(element) =
            ty.element().filter(|_| matches!(ty, Type::Element(_))).filter(is_allowed)
        else {
            let message = format!(
                "`array<...>` holds booleans, or integers or floats of whole bytes, not `{ty}`"
            );
            return Err(self.error(rule::syntax::element_type, node.child(0).span(), message));
        };
        let items = node.children().skip(1).map(|item| match element {
            Element::Scalar(Scalar::I1) if item.rule() != Rule::boolean => {
                Err(self.bad_number(item.text(), item.span(), element, "write `true` or `false`"))
            }
            _ => self.number(item, element.clone()),
        });
        let items = items.collect::<Parsed<Vec<_>>>()?;
        let integer = |item: &Attribute| match *item {
            Attribute::Integer(value, _) => value as i64,
            _ => i64::from(item.as_bool() == Some(true)),
        };
        Ok(match element.as_scalar() {
            Some(scalar) if scalar.is_float() => Attribute::FloatArray(
                scalar,
                items.iter().filter_map(Attribute::as_float).map(Float).collect(),
            ),
            Some(scalar) => Attribute::IntegerArray(scalar, items.iter().map(integer).collect()),
            None => Attribute::Opaque(self.expanded(node)?),
        })
    }
}
