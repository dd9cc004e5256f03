//! Ops that are planned as other ops, which then fuse with their neighbours.

mod batch_norm;
mod products;
mod quantized;
#[cfg(test)]
mod tests;

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::layout::LayoutOp;
use dialect::ops::linalg::LinalgOp;
use ir::OpId;
use scalar::{Binary, Number, Scalar};
use smallvec::smallvec;

use super::builder::{Builder, Operands, plain_layout};
use super::lower::Typed;
use super::operand::Operand;
use crate::reference::quantized::quantization;
use crate::{Layout, Tensor};

impl Builder<'_> {
    /// `None` leaves the op to be planned as it is.
    pub(super) fn expand(&mut self, op: &Typed, operands: &[Operand]) -> Option<Operands> {
        let mut types = op.operand_types.iter().chain(op.result_types);
        let mut steps = Steps { builder: self, id: op.id };
        if types.clone().any(|ty| quantization(ty).is_some()) {
            return steps.in_floats(op, operands);
        }
        match op.op {
            Op::Linalg(LinalgOp::BatchNorm(norm)) if types.all(|ty| plain_layout(ty).is_some()) => {
                Some(steps.batch_norm(norm, operands, op.result_types.len()))
            }
            Op::Linalg(_) => Some(smallvec![steps.product_of_narrow(op, operands)?]),
            Op::Layout(LayoutOp::Transpose(transpose)) => {
                Some(smallvec![steps.swapped_product(&transpose.permutation)?])
            }
            _ => None,
        }
    }
}

/// Adds the nodes that stand for one op.
struct Steps<'b, 'm> {
    builder: &'b mut Builder<'m>,
    id: OpId,
}

impl Steps<'_, '_> {
    /// An elementwise op that accepts the operands, which have one shape.
    fn map(&mut self, op: ElementwiseOp, operands: &[&Operand], scalar: Scalar) -> Operand {
        let result = Layout { scalar, shape: operands[0].window().shape.clone() };
        let operands: Operands = operands.iter().copied().cloned().collect();
        let planned = self.builder.elementwise(self.id, &op, &operands, &result);
        planned.expect("each elementwise op has a kernel at the types that it accepts")
    }

    fn binary(&mut self, op: Binary, lhs: &Operand, rhs: &Operand) -> Operand {
        self.map(ElementwiseOp::Binary(op), &[lhs, rhs], lhs.window().scalar)
    }

    fn convert(&mut self, operand: &Operand, scalar: Scalar) -> Operand {
        self.map(ElementwiseOp::Convert, &[operand], scalar)
    }

    /// A constant with the type and shape of `like`: one number, or one for each position along `axis`.
    fn numbers(
        &mut self,
        numbers: impl IntoIterator<Item = Number>,
        axis: Option<usize>,
        like: &Operand,
    ) -> Operand {
        let like = like.window();
        let shape = axis.map(|axis| like.shape[axis]);
        let constant =
            self.builder.constant(Tensor::from_numbers(like.scalar, shape.as_slice(), numbers));
        constant.through(constant.window().broadcast(axis.as_slice(), &like.shape))
    }

    fn number(&mut self, number: f64, like: &Operand) -> Operand {
        self.numbers([Number::Float(number)], None, like)
    }
}
