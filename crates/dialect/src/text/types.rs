//! Types. Each distinct spelling is lowered once, and reported once if it is wrong.

use std::sync::Arc;

use grammar::Rule;
use scalar::Scalar;
use spec::rule;

use super::tree::{Node, Tree};
use super::{Parsed, Reader, Reported, Spelt};
use crate::suggest;
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_RANK};
use ir::{BufferType, Element, Encoding, FunctionType, Shape, Span, TensorType, Type, TypeId};

const MAX_INTEGER_BITS: u32 = (1 << 24) - 1;

/// MLIR's float types that StableHLO does not have.
pub(super) const FOREIGN_FLOATS: [&str; 3] = ["tf32", "f80", "f128"];

impl<'s> Reader<'s, '_> {
    /// The type of a value, which is `Type::Invalid` if it has been reported.
    pub(super) fn spelt(&mut self, node: Node<'_, 's>) -> Spelt {
        Spelt { ty: self.type_id(node).unwrap_or(self.invalid_type), span: node.span() }
    }

    pub(super) fn ty(&mut self, node: Node<'_, 's>) -> Parsed<Type> {
        self.type_id(node).map(|id| self.module[id].clone())
    }

    pub(super) fn intern(&mut self, ty: Type, span: Span) -> Parsed<TypeId> {
        self.module.intern(ty).map_err(|limit| self.limit(limit, span))
    }

    fn type_id(&mut self, node: Node<'_, 's>) -> Parsed<TypeId> {
        if let Some(&known) = self.types.get(node.text()) {
            self.damaged |= known.is_err();
            return known;
        }
        let id = self.new_type(node).and_then(|ty| self.intern(ty, node.span()));
        self.types.insert(node.text(), id);
        id
    }

    fn new_type(&mut self, node: Node<'_, 's>) -> Parsed<Type> {
        Ok(match node.rule() {
            Rule::flat_tensor => {
                match Tree::parse(Rule::tensor_type, &self.text[..node.end()], node.start()) {
                    Ok(tensor) => self.tensor_type(tensor.root(self.text))?,
                    Err(gap) => return Err(self.report_gap(gap, node.start())),
                }
            }
            Rule::tensor_type => self.tensor_type(node)?,
            Rule::memref_type => self.memref_type(node)?,
            Rule::scalar_type => self.scalar_type(node)?,
            Rule::complex_type => Type::Element(self.complex_type(node.child(0))?),
            Rule::quantized_type => Type::Element(self.quantized_type(node)?),
            Rule::tuple_type => Type::Tuple(self.types_in(node)?.into()),
            Rule::future_type => self.future_type(node)?,
            Rule::function_type => {
                let (inputs, results) = (self.types_in(node.child(0))?, node.child(1));
                let results = if results.rule() == Rule::type_list {
                    self.types_in(results)?
                } else {
                    vec![self.ty(results)?]
                };
                Type::Function(Arc::new(FunctionType { inputs, results }))
            }
            Rule::dialect_type => self.dialect_type(node)?,
            _ => Type::Opaque(self.expanded(node)?),
        })
    }

    fn types_in(&mut self, list: Node<'_, 's>) -> Parsed<Vec<Type>> {
        list.children().map(|ty| self.ty(ty)).collect()
    }

    fn scalar_type(&mut self, node: Node<'_, 's>) -> Parsed<Type> {
        let name = node.text();
        let element = match (name, integer_type(name)) {
            ("none", _) => return Ok(Type::Opaque(name.into())),
            ("index", _) => Element::Index,
            (_, Some((prefix, bits))) if bits <= MAX_INTEGER_BITS => {
                named_element(&format!("{prefix}{bits}"))
            }
            _ if Scalar::from_name(name).is_some() || FOREIGN_FLOATS.contains(&name) => {
                named_element(name)
            }
            _ => {
                let help =
                    suggest::did_you_mean("", name, Scalar::ALL.iter().map(|scalar| scalar.name()));
                let diagnostic = Finding::invalid(
                    rule::syntax::unknown_type,
                    format!("there is no type `{name}`"),
                );
                return Err(self.report(diagnostic.at(node.span()).maybe_help(help)));
            }
        };
        Ok(Type::Element(element))
    }

    fn complex_type(&mut self, part: Node<'_, 's>) -> Parsed<Element> {
        match self.ty(part)? {
            Type::Element(element) if is_integer_or_float(&element) => {
                Ok(named_element(&format!("complex<{element}>")))
            }
            other => Err(self.wrong_part("a complex number", "floats or integers", part, &other)),
        }
    }

    fn future_type(&mut self, node: Node<'_, 's>) -> Parsed<Type> {
        let parts = self.types_in(node)?;
        match node.children().zip(&parts).find(|(_, ty)| !ty.is_tensor()) {
            Some((part, ty)) => Err(self.wrong_part("a future", "ranked tensors", part, ty)),
            None => Ok(Type::Future(parts.into())),
        }
    }

    fn wrong_part(
        &mut self,
        whole: &str,
        wanted: &str,
        part: Node<'_, 's>,
        found: &Type,
    ) -> Reported {
        self.error(
            rule::syntax::element_type,
            part.span(),
            format!("{whole} is made of {wanted}, not of `{found}`"),
        )
    }

    /// `None` for an unranked type.
    fn shape(&mut self, node: Node<'_, 's>) -> Parsed<Option<Shape>> {
        if node.children().nth(MAX_RANK).is_some() {
            return Err(self.limit(Limit::Rank, node.span()));
        }
        if node.find(Rule::unranked).is_some() {
            return Ok(None);
        }
        node.children().map(|size| self.size(size)).collect::<Parsed<_>>().map(Some)
    }

    /// A number, or `None` for `?`.
    pub(super) fn size(&mut self, node: Node<'_, 's>) -> Parsed<Option<i64>> {
        if node.rule() == Rule::question { Ok(None) } else { self.bounded(node).map(Some) }
    }

    fn tensor_type(&mut self, node: Node<'_, 's>) -> Parsed<Type> {
        let shape = self.shape(node.child(0))?;
        let element = match self.ty(node.child(1))? {
            Type::Element(element) => element,
            // MLIR lets a tensor hold any type of a dialect.
            ty @ (Type::Token | Type::Future(_)) => Element::Other(ty.to_string().into()),
            Type::Opaque(text) if text.starts_with(['!', 'v']) => Element::Other(text),
            other => return Err(self.wrong_part("a tensor", "numbers", node.child(1), &other)),
        };
        match (shape, node.children().nth(2)) {
            (None, None) => Ok(Type::Unranked(element)),
            (None, Some(encoding)) => Err(self.error(
                rule::syntax::encoding,
                encoding.span(),
                "a tensor without a rank cannot have an encoding",
            )),
            (Some(shape), encoding) => {
                let encoding = encoding.map(|encoding| self.encoding(encoding)).transpose()?;
                Ok(TensorType { shape, element, encoding }.into())
            }
        }
    }

    fn encoding(&mut self, node: Node<'_, 's>) -> Parsed<Encoding> {
        let attribute = self.attribute(node)?;
        Ok(match super::records::bounds(&attribute) {
            Some(bounds) => Encoding::Bounds(bounds.collect()),
            None => Encoding::Opaque(self.expanded(node)?),
        })
    }

    fn memref_type(&mut self, node: Node<'_, 's>) -> Parsed<Type> {
        let (shape, element) = (self.shape(node.child(0))?, self.ty(node.child(1))?);
        let suffix = node
            .children()
            .skip(2)
            .map(|part| self.attribute(part).and_then(|_| self.expanded(part)));
        let suffix = suffix.collect::<Parsed<Vec<_>>>()?.join(", ");
        match (shape, element) {
            (Some(shape), Type::Element(element)) => {
                let suffix = (!suffix.is_empty()).then(|| suffix.into());
                Ok(Type::Buffer(Arc::new(BufferType { shape, element, suffix })))
            }
            (_, Type::Element(_) | Type::Buffer(_) | Type::Opaque(_)) => {
                Ok(Type::Opaque(self.expanded(node)?))
            }
            (_, other) => Err(self.wrong_part("a buffer", "numbers", node.child(1), &other)),
        }
    }

    fn dialect_type(&mut self, node: Node<'_, 's>) -> Parsed<Type> {
        let text = node.text();
        if Self::names_alias(node) {
            return self.alias(text, node.span())?.as_type().cloned().ok_or(Reported);
        }
        match text[1..].split(['.', '<']).next() {
            _ if matches!(text, "!stablehlo.token" | "!stablehlo<token>") => Ok(Type::Token),
            Some("stablehlo" | "chlo" | "sdy") => {
                let name = node.child(0).text();
                let help =
                    suggest::did_you_mean("", name, ["!stablehlo.token", "!stablehlo.future"]);
                let diagnostic = Finding::invalid(
                    rule::syntax::unknown_type,
                    format!("there is no type `{name}`"),
                );
                Err(self.report(diagnostic.at(node.span()).maybe_help(help)))
            }
            _ => Ok(Type::Opaque(self.expanded(node)?)),
        }
    }
}

pub(super) fn named_element(name: &str) -> Element {
    Scalar::from_name(name).map_or_else(|| Element::Other(name.into()), Element::Scalar)
}

/// The prefix and the width of a name such as `ui8`.
pub(super) fn integer_type(name: &str) -> Option<(&str, u32)> {
    let (prefix, bits) = name.split_at(name.find('i')? + 1);
    Some((prefix, bits.parse().ok()?)).filter(|_| matches!(prefix, "i" | "si" | "ui"))
}

fn is_integer_or_float(element: &Element) -> bool {
    match element {
        Element::Scalar(scalar) => !scalar.is_complex(),
        Element::Other(name) => integer_type(name).is_some() || FOREIGN_FLOATS.contains(&&**name),
        Element::Index | Element::Quantized(_) => false,
    }
}
