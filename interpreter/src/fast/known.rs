//! Elementwise ops whose result is known when the plan is made. Library code is full of tests that never hold, as for
//! the sign of an unsigned remainder.

use dialect::ops::elementwise::ElementwiseOp;
use scalar::{Binary, Direction, Number};

use super::builder::Builder;
use super::operand::Operand;
use super::registers::{Function, Registers};
use crate::{Layout, Tensor};

impl Builder<'_> {
    /// The result of `op`, which `function` computes, if it needs no node.
    pub(super) fn known_result(
        &mut self,
        op: &ElementwiseOp,
        function: &Function,
        operands: &[Operand],
        result: &Layout,
    ) -> Option<Operand> {
        let known: smallvec::SmallVec<[_; 3]> =
            operands.iter().map(|operand| self.known_element(operand)).collect();
        let is_zero = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
        let element = match (op, &known[..]) {
            _ if known.iter().all(Option::is_some) => {
                let (mut registers, mut element) =
                    (Registers::new(known.len()), Tensor::zeros(result.scalar, &[]));
                known
                    .iter()
                    .flatten()
                    .enumerate()
                    .for_each(|(index, bytes)| registers.borrow(index, bytes, 1));
                registers.compute(function, &[0, 1, 2], element.bytes_mut());
                element
            }
            (ElementwiseOp::Select, &[Some(choice), ..]) => {
                return Some(operands[1 + usize::from(is_zero(choice))].clone());
            }
            (
                &ElementwiseOp::Binary(op @ (Binary::And | Binary::Or)),
                &[Some(truth), None] | &[None, Some(truth)],
            ) if result.scalar.is_boolean() => {
                let decides = is_zero(truth) == (op == Binary::And);
                return Some(operands[usize::from(known[1].is_some() == decides)].clone());
            }
            (ElementwiseOp::Compare(test), &[None, Some(limit)])
                if test.direction == Direction::Lt
                    && operands[0].window().scalar.is_unsigned()
                    && is_zero(limit) =>
            {
                Tensor::from_number(result.scalar, Number::Integer(0))
            }
            _ => return None,
        };
        drop(known);
        Some(self.splat(element, result))
    }

    /// The element of a constant that an operand has everywhere.
    pub(super) fn known_element(&self, operand: &Operand) -> Option<&[u8]> {
        let window = operand.window.as_deref().filter(|_| self.vars[operand.var.0].is_constant)?;
        let is_uniform = window
            .shape
            .iter()
            .zip(&window.strides)
            .all(|(&size, &stride)| size == 1 || stride == 0);
        let (bytes, size) = (self.known(operand.var)?.bytes(), window.scalar.size());
        is_uniform.then(|| &bytes[window.offset * size..][..size])
    }
}
