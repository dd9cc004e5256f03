//! Products that take over the conversions before them, or the transpose after them.

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::linalg::{DotGeneral, LinalgOp};
use ir::Type;
use scalar::Scalar;

use super::Steps;
use crate::Layout;
use crate::fast::builder::plain_layout;
use crate::fast::kernel::Kernel;
use crate::fast::lower::Typed;
use crate::fast::operand::{Operand, Window};
use crate::fast::plan::{Member, Work};

/// A product is swapped only if the rows that then stay together are this long.
const LEAST_ROW: usize = 32;

impl Steps<'_, '_> {
    /// A `dot_general` or a `convolution`, if it has a kernel.
    pub(super) fn product(
        &mut self,
        op: &Op,
        operands: &[Operand],
        result: &Layout,
    ) -> Option<Operand> {
        let ty = |layout: &Layout| Type::tensor(&layout.shape, layout.scalar);
        let [lhs, rhs] = operands else { return None };
        let [lhs, rhs] = [lhs, rhs].map(|operand| Some(ty(&operand.window.as_ref()?.layout())));
        let kernel =
            Kernel::select(self.builder.module, self.id, op, &[&lhs?, &rhs?], &[&ty(result)]);
        let work = Work::Kernel(kernel.filter(Kernel::takes_epilogue)?.into());
        Some(self.builder.add_one(self.id, work, operands.to_vec(), result))
    }

    /// A product of floats that reads its widened operands as they were before, if it has any.
    pub(super) fn product_of_narrow(
        &mut self,
        op: &Typed,
        operands: &[Operand],
    ) -> Option<Operand> {
        let ([lhs, rhs], [result]) = (operands, op.result_types) else { return None };
        let result = plain_layout(result).filter(|result| result.scalar.is_float())?;
        let operands = match [lhs, rhs].map(|operand| self.before_widening(operand)) {
            [None, None] => return None,
            [left, right] => {
                [left.unwrap_or_else(|| lhs.clone()), right.unwrap_or_else(|| rhs.clone())]
            }
        };
        self.product(op.op, &operands, &result)
    }

    /// The same view of what a `convert` was given, if that changed no value.
    fn before_widening(&self, operand: &Operand) -> Option<Operand> {
        let (module, window) = (self.builder.module, operand.window.as_deref()?);
        let node = self.builder.producer(operand.var)?;
        let (Op::Elementwise(ElementwiseOp::Convert), Work::Member(Member::Map(_), wide), [source]) =
            (module.op(node.id), &node.work, &node.operands[..])
        else {
            return None;
        };
        let narrow = source.window();
        let is_exact = match wide.scalar {
            Scalar::F32 => narrow.scalar.bits() <= 16,
            Scalar::BF16 | Scalar::F16 => narrow.scalar.bits() <= 8 && !narrow.scalar.is_float(),
            _ => false,
        };
        (is_exact && narrow.is_whole() && window.scalar == wide.scalar).then(|| {
            source.through(Window {
                scalar: narrow.scalar,
                var_bytes: narrow.var_bytes,
                ..window.clone()
            })
        })
    }

    /// The transpose of the `dot_general` just before, as that of the product with the operands swapped, if the
    /// result's rows then stay together. The first product is left without users.
    pub(super) fn swapped_product(&mut self, permutation: &[usize]) -> Option<Operand> {
        let (module, node) = (self.builder.module, self.builder.last_node()?);
        let (Op::Linalg(LinalgOp::DotGeneral(dot)), Work::Kernel(kernel)) =
            (module.op(node.id), &node.work)
        else {
            return None;
        };
        let (value, Layout { scalar, shape }) =
            (module[node.id].results[0], kernel.results()[0].clone());
        let (batch, rows) = (dot.lhs.batching.len(), dot.lhs.free.len());
        let is_long = |axis: &usize| shape[*axis] > 1;
        if !module[self.id].operand_values().eq([value]) {
            return None;
        }
        let innermost = permutation.iter().copied().rfind(is_long)?;
        if (batch..batch + rows).rfind(is_long) != Some(innermost)
            || shape[innermost] < LEAST_ROW
            || !(batch + rows..shape.len()).any(|axis| is_long(&axis))
        {
            return None;
        }
        let order: Vec<usize> =
            (0..batch).chain(batch + rows..shape.len()).chain(batch..batch + rows).collect();
        let result = Layout { scalar, shape: order.iter().map(|&axis| shape[axis]).collect() };
        let swapped =
            DotGeneral { lhs: dot.rhs.clone(), rhs: dot.lhs.clone(), algorithm: dot.algorithm };
        let (id, operands) = (node.id, [1, 0].map(|side| node.operands[side].clone()));
        let op = Op::Linalg(LinalgOp::DotGeneral(swapped.into()));
        let product = Steps { builder: self.builder, id }.product(&op, &operands, &result)?;

        let mut back: Vec<usize> = (0..order.len()).collect();
        back.sort_by_key(|&place| order[place]);
        let original = product.through(product.window().select(&back));
        let transposed = original.through(original.window().select(permutation));
        self.builder.values.insert(value, original);
        Some(transposed)
    }
}
