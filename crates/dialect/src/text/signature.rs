//! The ways in which pretty forms give the types of operands and results.

use grammar::Rule;
use scalar::Scalar;
use spec::rule;

use super::operation::PartialOp;
use super::tree::Node;
use super::{Parsed, Reader, Reported, Spelt};
use ir::{Attribute, Element, Span, TensorType, Type};

impl PartialOp<'_> {
    fn give_all_operands(&mut self, ty: Spelt) {
        self.operand_types.resize(self.uses.len(), ty);
    }
}

impl<'s> Reader<'s, '_> {
    /// Reads `part` if it gives types. Any other part is one that `header` reads.
    pub(super) fn types(&mut self, partial: &mut PartialOp<'s>, part: Node<'_, 's>) -> Parsed<()> {
        let Some(first) = part.children().next() else { return Ok(()) };
        let span = Span::new(first.start()..part.end());
        match part.rule() {
            Rule::signature => self.function_signature(partial, first)?,
            Rule::shared_type | Rule::complex_types | Rule::select_types => {
                self.abbreviated(partial, part)?
            }
            Rule::operand_types => {
                partial.operand_types.extend(part.children().map(|ty| self.spelt(ty)))
            }
            Rule::result_types | Rule::result_type => {
                partial.result_types.extend(part.children().map(|ty| self.spelt(ty)))
            }
            Rule::pairwise_types | Rule::passed_type => {
                partial.operand_types.extend(part.children().map(|ty| self.spelt(ty)));
                partial.result_types.extend_from_slice(&partial.operand_types);
            }
            Rule::tuple_types => {
                let Type::Tuple(parts) = self.ty(first)? else {
                    return Err(self.misshapen(span, "a tuple type"));
                };
                partial.operand_types.extend(self.all_spelt(&parts, span)?);
                partial.result_types.push(self.spelt(first));
            }
            Rule::extended_types | Rule::carrying_types => {
                let ty = self.spelt(first);
                partial.give_all_operands(ty);
                partial
                    .result_types
                    .extend([ty, part.children().nth(1).map_or(ty, |carry| self.spelt(carry))]);
            }
            Rule::common_type => partial.give_all_operands(self.spelt(first)),
            Rule::constrained_types
            | Rule::measured_type
            | Rule::indexed_type
            | Rule::assembled_type
            | Rule::compared_type
            | Rule::choice_types => self.interop_types(partial, part)?,
            _ => return Ok(()),
        }
        partial.signature = span;
        Ok(())
    }

    fn function_signature(
        &mut self,
        partial: &mut PartialOp<'s>,
        node: Node<'_, 's>,
    ) -> Parsed<()> {
        if node.rule() == Rule::function_type {
            let (inputs, results) = (node.child(0), node.child(1));
            partial.operand_types.extend(inputs.children().map(|ty| self.spelt(ty)));
            match results.rule() {
                Rule::type_list => {
                    partial.result_types.extend(results.children().map(|ty| self.spelt(ty)))
                }
                _ => partial.result_types.push(self.spelt(results)),
            }
            return Ok(());
        }
        let Type::Function(function) = self.ty(node)? else {
            return Err(self.misshapen(node.span(), "`(operand types) -> result types`"));
        };
        partial.operand_types.extend(self.all_spelt(&function.inputs, node.span())?);
        partial.result_types.extend(self.all_spelt(&function.results, node.span())?);
        Ok(())
    }

    /// Types that may be given in full, as a function type with one result, or else in the op's short way.
    fn abbreviated(&mut self, partial: &mut PartialOp<'s>, part: Node<'_, 's>) -> Parsed<()> {
        let (first, count) = (part.child(0), part.children().count());
        let is_alias_of_function =
            |reader: &mut Self| Ok(matches!(reader.ty(first)?, Type::Function(_)));
        if count == 1
            && (first.rule() == Rule::function_type
                || first.rule() == Rule::dialect_type && is_alias_of_function(self)?)
        {
            self.function_signature(partial, first)?;
            return match partial.result_types.len() {
                1 => Ok(()),
                _ => Err(self.misshapen(first.span(), "exactly one result type")),
            };
        }
        let mut result = self.spelt(first);
        match part.rule() {
            Rule::select_types if count == 2 => {
                let values = self.spelt(part.child(1));
                partial.operand_types.extend([
                    std::mem::replace(&mut result, values),
                    values,
                    values,
                ]);
            }
            Rule::select_types => {
                return Err(
                    self.misshapen(first.span(), "the types of the predicate and of the values")
                );
            }
            Rule::complex_types => {
                let real = match self.module[result.ty].clone() {
                    Type::Invalid => return Err(Reported),
                    Type::Tensor(tensor) => part_of(&tensor.element)
                        .map(|element| TensorType { element, ..tensor }.into()),
                    Type::Unranked(element) => part_of(&element).map(Type::Unranked),
                    _ => None,
                };
                let real = real
                    .ok_or_else(|| self.misshapen(first.span(), "a tensor of complex numbers"))?;
                partial.operand_types.extend([self.implied(real, first.span())?; 2]);
            }
            _ => partial.give_all_operands(result),
        }
        partial.result_types.push(result);
        Ok(())
    }

    /// The types that ops of `shape`, `tensor` and `arith` leave unsaid.
    fn interop_types(&mut self, partial: &mut PartialOp<'s>, part: Node<'_, 's>) -> Parsed<()> {
        let first = part.child(0);
        let (ty, span) = (self.ty(first)?, first.span());
        let (given, index) =
            (self.spelt(first), self.implied(Type::Element(Element::Index), span)?);
        let boolean = Type::Element(Scalar::I1.into());
        let element = |reader: &mut Self| match ty.as_tensor() {
            Some(tensor) => reader.implied(Type::Element(tensor.element.clone()), span),
            None => Err(reader.misshapen(span, "a ranked tensor type")),
        };
        let result = match part.rule() {
            Rule::constrained_types => {
                partial.operand_types.extend(part.children().map(|ty| self.spelt(ty)));
                self.witness(span)?
            }
            Rule::measured_type | Rule::indexed_type => {
                partial.operand_types.push(given);
                partial.give_all_operands(index);
                if part.rule() == Rule::measured_type { index } else { element(self)? }
            }
            Rule::assembled_type => {
                partial.give_all_operands(element(self)?);
                given
            }
            Rule::compared_type => {
                partial.give_all_operands(given);
                let like = |tensor: &TensorType| {
                    TensorType { element: Scalar::I1.into(), ..tensor.clone() }.into()
                };
                self.implied(ty.as_tensor().map_or(boolean, like), span)?
            }
            _ => {
                let (condition, values) = match part.children().nth(1) {
                    Some(values) => (given, self.spelt(values)),
                    None => (self.implied(boolean, span)?, given),
                };
                partial.operand_types.extend([condition, values, values]);
                values
            }
        };
        partial.result_types.push(result);
        Ok(())
    }

    /// The attribute of a constant, whose type is the result's.
    pub(super) fn constant_value(
        &mut self,
        partial: &mut PartialOp<'s>,
        node: Node<'_, 's>,
    ) -> Parsed<()> {
        let value = self.attribute(node)?;
        let is_literal = matches!(
            node.rule(),
            Rule::dense_attribute | Rule::sparse_attribute | Rule::resource_attribute
        );
        let ty = match is_literal {
            true => self.spelt(node.child(1)),
            false => self.type_of(&value, node.span())?,
        };
        partial.result_types.push(ty);
        partial.op.attributes.retain(|earlier| earlier.name != "value");
        partial.set("value", value, node.span());
        Ok(())
    }

    pub(super) fn type_of(&mut self, value: &Attribute, span: Span) -> Parsed<Spelt> {
        let ty = match value {
            Attribute::Elements(elements) => elements.ty.clone().into(),
            Attribute::Integer(_, element) | Attribute::Float(_, element) => {
                Type::Element(element.clone())
            }
            Attribute::Bool(_) => Type::Element(Scalar::I1.into()),
            _ => {
                return Err(self
                    .misshapen(span, "a literal with its type, such as `dense<0> : tensor<i32>`"));
            }
        };
        self.implied(ty, span)
    }

    pub(super) fn witness(&mut self, span: Span) -> Parsed<Spelt> {
        self.implied(Type::Opaque("!shape.witness".into()), span)
    }

    /// A type that follows from the text at `span`.
    pub(super) fn implied(&mut self, ty: Type, span: Span) -> Parsed<Spelt> {
        Ok(Spelt { ty: self.intern(ty, span)?, span })
    }

    fn all_spelt(&mut self, types: &[Type], span: Span) -> Parsed<Vec<Spelt>> {
        types.iter().map(|ty| self.implied(ty.clone(), span)).collect()
    }

    pub(super) fn misshapen(&mut self, span: Span, wanted: &str) -> Reported {
        let found = super::expected::shortened(&self.text[span.range()]);
        self.error(rule::syntax::signature, span, format!("expected {wanted}, found `{found}`"))
    }
}

fn part_of(complex: &Element) -> Option<Element> {
    match complex {
        Element::Scalar(scalar) if scalar.is_complex() => Some(scalar.part().into()),
        Element::Other(name) => {
            Some(super::types::named_element(name.strip_prefix("complex<")?.strip_suffix('>')?))
        }
        _ => None,
    }
}
