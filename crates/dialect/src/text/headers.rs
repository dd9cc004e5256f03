//! Forms whose parts only mean something together: `func`, `reduce` and `while`, and what other forms leave implicit.

use std::sync::Arc;

use grammar::Rule;
use scalar::Scalar;
use spec::rule;

use super::operation::PartialOp;
use super::parts::used;
use super::region::Argument;
use super::tree::Node;
use super::{Parsed, Reader, Reported, Spelt};
use crate::definition::Definition;
use crate::ops;
use ir::diagnostic::Finding;
use ir::{
    Attribute, Block, FunctionType, Name, Operand, Operation, Region, Shape, Span, TensorType,
    Type, Value,
};

impl<'s> Reader<'s, '_> {
    /// Reads the parts of the first piece of a form that `part` has passed over.
    pub(super) fn header(&mut self, partial: &mut PartialOp<'s>, node: Node<'_, 's>) -> Parsed<()> {
        match node.rule() {
            Rule::function_form => self.function_header(partial, node),
            Rule::reduce_form => self.reduce_header(partial, node),
            Rule::while_form => {
                let mut types = partial.operand_types.iter().copied();
                for carried in node.children().filter(|part| part.rule() == Rule::carried) {
                    let name = carried.child(0);
                    let ty =
                        types.next().unwrap_or(Spelt { ty: self.invalid_type, span: name.span() });
                    partial.arguments.push(Argument {
                        name: name.text(),
                        span: name.span(),
                        ty,
                        location: None,
                    });
                    partial.uses.push(used(carried.child(1)));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn function_header(&mut self, partial: &mut PartialOp<'s>, node: Node<'_, 's>) -> Parsed<()> {
        let parameters = node.find(Rule::parameters).ok_or(Reported)?;
        let returns = node.find(Rule::returns);
        let returned = || returns.into_iter().flat_map(Node::children);
        let mut ty = FunctionType::default();
        for parameter in parameters.children() {
            let input = if parameter.child(0).rule() == Rule::value_name {
                let argument = self.argument(parameter);
                partial.arguments.push(argument);
                argument.ty
            } else {
                self.spelt(parameter.child(0))
            };
            ty.inputs.push(self.module[input.ty].clone());
        }
        ty.results =
            returned().map(|result| self.ty(result.child(0)).unwrap_or(Type::Invalid)).collect();
        let is_mixed = !partial.arguments.is_empty() && partial.arguments.len() < ty.inputs.len();

        let span = Span::new(parameters.start()..returns.unwrap_or(parameters).end());
        let ty = Type::Function(Arc::new(ty));
        ty.check_limits().map_err(|limit| self.limit(limit, span))?;
        partial.set("function_type", Attribute::Type(Arc::new(ty)), span);
        self.value_attributes(partial, "arg_attrs", &Vec::from_iter(parameters.children()));
        self.value_attributes(partial, "res_attrs", &Vec::from_iter(returned()));

        let is_implied =
            |name: &Name| ["sym_name", "sym_visibility", "function_type"].contains(&name.as_str());
        let entries = node.find(Rule::dictionary).into_iter().flat_map(Node::children);
        if let Some(key) =
            entries.map(|entry| entry.child(0)).find(|key| is_implied(&key.text().into()))
        {
            let message = format!(
                "`{}` follows from the function's header, and cannot be given here",
                key.text()
            );
            return Err(self.error(rule::syntax::function, key.span(), message));
        }
        if is_mixed {
            return Err(self.error(
                rule::syntax::function,
                parameters.span(),
                "either every argument has a name, or none has",
            ));
        }
        Ok(())
    }

    /// One dictionary for each argument or result, unless all would be empty.
    fn value_attributes(
        &mut self,
        partial: &mut PartialOp<'s>,
        name: &'static str,
        values: &[Node<'_, 's>],
    ) {
        let given = |value: &Node<'_, 's>| {
            value
                .find(Rule::dictionary)
                .filter(|node| node.children().next().is_some())
                .map(Node::span)
        };
        if let Some(span) = values.iter().find_map(given) {
            let dictionary = |value: &Node<'_, 's>| {
                Attribute::Dictionary(
                    value
                        .find(Rule::dictionary)
                        .map(|node| self.dictionary(node))
                        .unwrap_or_default()
                        .into(),
                )
            };
            partial.set(name, Attribute::Array(values.iter().map(dictionary).collect()), span);
        }
    }

    /// The text pairs each input with its initial value, and the op has all inputs first. So do the arguments.
    fn reduce_header(&mut self, partial: &mut PartialOp<'s>, node: Node<'_, 's>) -> Parsed<()> {
        for side in 0..2 {
            for pair in node.children() {
                match pair.rule() {
                    Rule::reduced => partial.uses.push(used(pair.child(side))),
                    Rule::reducer_pair => partial.arguments.push(self.argument(pair.child(side))),
                    _ => {}
                }
            }
        }
        node.find(Rule::applied_op)
            .map_or(Ok(()), |applied| self.applied_body(partial, applied.child(0)))
    }

    /// The region that `applies stablehlo.add` stands for.
    fn applied_body(&mut self, partial: &mut PartialOp<'s>, applied: Node<'_, 's>) -> Parsed<()> {
        let span = applied.span();
        let Some(&Definition { name, commutative: true, .. }) = ops::definition(applied.text())
        else {
            let message = format!(
                "expected a commutative op of two operands such as `stablehlo.add`, found `{}`",
                applied.text()
            );
            let diagnostic = Finding::invalid(rule::syntax::applies, message).at(span);
            return Err(self.report(diagnostic.help(
                "for any other body, write `reducer(%a: type, %b: type) {...}` after the types",
            )));
        };
        let element = match partial
            .operand_types
            .first()
            .map(|input| self.module[input.ty].element().cloned())
        {
            Some(Some(element)) => element,
            _ if self.damaged => return Err(Reported),
            _ => {
                return Err(
                    self.misshapen(partial.signature, "a tensor as the first operand's type")
                );
            }
        };
        let ty = self.intern(TensorType::new(Shape::default(), element).into(), span)?;
        let location = partial.op.location;
        let [lhs, rhs, result] = [location, location, None]
            .map(|location| self.module.add_value(Value { ty, span, type_span: span, location }));
        let mut add_op = |name, operands: &[_], results: &[_]| {
            let operands =
                operands.iter().map(|&value| Operand { value, span, type_span: span }).collect();
            self.module.add_op(Operation {
                name: Name::new_static(name),
                span,
                operands,
                results: results.into(),
                location,
                ..Operation::default()
            })
        };
        let ops =
            vec![add_op(name, &[lhs, rhs], &[result]), add_op("stablehlo.return", &[result], &[])];
        let block = self.module.add_block(Block { arguments: vec![lhs, rhs], ops });
        partial
            .op
            .regions
            .push(self.module.add_region(Region { blocks: [block][..].into(), span }));
        Ok(())
    }

    /// Adds what a form leaves implicit, once all of it has been read.
    pub(super) fn complete(&mut self, form: Rule, partial: &mut PartialOp<'s>) -> Parsed<()> {
        let span = partial.op.span;
        match (form, partial.op.regions.first().copied()) {
            (Rule::module_form, Some(body)) => drop(self.ensure_block(body)),
            (Rule::function_form, None) => {
                partial.op.regions.push(self.module.add_region(Region::default()))
            }
            (Rule::function_form, Some(body))
                if self.module[body].blocks.is_empty() && !self.damaged =>
            {
                let diagnostic =
                    Finding::invalid(rule::syntax::function, "the function's body is empty")
                        .at(self.module[body].span);
                return Err(self.report(diagnostic.help(
                    "end the body with `return`, or leave out the braces of a private function",
                )));
            }
            (Rule::expect_const_form, _) => {
                let named = partial.op.named_attribute("value").ok_or(Reported)?;
                partial.operand_types.push(self.type_of(&named.value, named.span)?);
            }
            (Rule::assuming_all_form | Rule::const_witness_form, _) => {
                let witness = self.witness(span)?;
                partial.operand_types.resize(partial.uses.len(), witness);
                partial.result_types.push(witness);
            }
            (Rule::assuming_form, Some(body)) => {
                partial.operand_types.push(self.witness(span)?);
                let block = self.ensure_block(body);
                if self.module[block]
                    .ops
                    .last()
                    .is_none_or(|&last| self.module[last].name != "shape.assuming_yield")
                {
                    let end = self.module.add_op(Operation {
                        name: "shape.assuming_yield".into(),
                        span,
                        ..Operation::default()
                    });
                    self.module[block].ops.push(end);
                }
            }
            (Rule::scan_form, _) => {
                let carries = partial
                    .op
                    .attribute("operandSegmentSizes")
                    .and_then(|sizes| sizes.as_integer_array()?.get(1).copied());
                let carries = carries.unwrap_or(0);
                let outputs = partial.result_types.len() as i64 - carries;
                if outputs < 0 && !self.damaged {
                    return Err(
                        self.misshapen(partial.signature, "a result type for each of the `inits`")
                    );
                }
                partial.set(
                    "resultSegmentSizes",
                    Attribute::IntegerArray(Scalar::I32, [outputs, carries].into()),
                    Span::UNKNOWN,
                );
            }
            _ => {}
        }
        Ok(())
    }
}
