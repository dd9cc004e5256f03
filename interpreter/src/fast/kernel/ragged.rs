//! `ragged_dot` with one list of group sizes, as one product for each group.

use dialect::ops::linalg::{DotGeneral, Ragged, RaggedDot};
use kernels::view::{PerAxis, View};
use scalar::Scalar;

use super::products::Product;

pub(super) struct RaggedProduct {
    product: Product,
    /// The dimension of the lhs that is cut into groups.
    dimension: usize,
    cut: Cut,
    sizes: Scalar,
}

enum Cut {
    /// Each group has its own rows of the result, and its own position along this dimension of the rhs.
    Rows(usize),
    /// Each group has its own result, and its own terms along this dimension of the rhs.
    Terms(usize),
}

impl RaggedProduct {
    pub(super) fn new(op: &RaggedDot, operands: &[Scalar], result: Scalar) -> Option<Box<Self>> {
        let DotGeneral { lhs, rhs, .. } = &op.dot;
        let cut = match op.ragged {
            _ if !op.leading.is_empty() => return None,
            Ragged::Free { rhs_group_dimension }
                if lhs.batching.is_empty() && lhs.free[0] == op.dimension =>
            {
                Cut::Rows(rhs_group_dimension)
            }
            Ragged::Contracting => Cut::Terms(
                rhs.contracting[lhs.contracting.iter().position(|&axis| axis == op.dimension)?],
            ),
            _ => return None,
        };
        let product = Product::dot(&op.dot, operands, result)?;
        Some(Box::new(Self { product, dimension: op.dimension, cut, sizes: operands[2] }))
    }

    pub(super) fn run(&self, [lhs, rhs, sizes]: [View; 3], result: &mut [u8]) {
        let (len, groups, width) = (lhs.shape[self.dimension], sizes.shape[0], self.sizes.size());
        let mut start = 0;
        for group in 0..groups {
            let position = sizes.offset.wrapping_add_signed(group as isize * sizes.strides[0]);
            let size = self.sizes.read(&sizes.bytes[position * width..][..width]).as_integer();
            let count = size.unwrap_or(0).clamp(0, (len - start) as i128) as usize;
            let (other, unit, part) = match self.cut {
                Cut::Rows(axis) => ((axis, group, 1), result.len() / len, start..start + count),
                Cut::Terms(axis) => ((axis, start, count), result.len() / groups, group..group + 1),
            };
            let result = &mut result[part.start * unit..part.end * unit];
            self.multiply([(lhs, (self.dimension, start, count)), (rhs, other)], result);
            start += count;
        }
        if let Cut::Rows(axis) = self.cut {
            // The rows in no group are sums without terms.
            let rest = start * (result.len() / len);
            self.multiply(
                [(lhs, (self.dimension, 0, 0)), (rhs, (axis, 0, 0))],
                &mut result[rest..],
            );
        }
    }

    /// Each operand is narrowed along an axis, from a start, to a size.
    fn multiply(&self, operands: [(View, (usize, usize, usize)); 2], result: &mut [u8]) {
        let shapes = operands.map(|(view, (axis, _, size))| {
            let mut shape = PerAxis::from_slice(view.shape);
            shape[axis] = size;
            shape
        });
        let narrowed = [0, 1].map(|side| {
            let (view, (axis, start, _)) = operands[side];
            let offset = view.offset.wrapping_add_signed(start as isize * view.strides[axis]);
            View { offset, shape: &shapes[side], ..view }
        });
        self.product.run(narrowed, &[], result, None);
    }
}
