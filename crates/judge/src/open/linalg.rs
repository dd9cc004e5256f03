//! The rules of products, transforms, normalizations and factorizations.

use dialect::ops::linalg::{BatchNorm, BatchNormKind, LinalgOp};
use interpreter::sanitizer::{MatrixOp, Routine};
use interpreter::{Result, Tensor, Values};
use ndarray::Axis;
use scalar::Scalar;

use super::mask::{Mark, Mask, same, worst};
use super::rules::Flow;

impl Flow<'_> {
    pub(super) fn linalg(&self, op: &LinalgOp) -> Result<Vec<Mask>> {
        let shape = self.result_shape(0);
        Ok(match op {
            LinalgOp::DotGeneral(_)
            | LinalgOp::Einsum(_)
            | LinalgOp::RaggedDot(_)
            | LinalgOp::Convolution(_)
            | LinalgOp::DynamicConv(_) => self.product()?,
            LinalgOp::Fft(fft) => {
                vec![
                    self.masks[0].along(same(0..shape.len() - fft.rank), shape).map(Mark::computed),
                ]
            }
            LinalgOp::BatchNorm(op) => self.batch_norm(op),
            LinalgOp::ScaledDot(_) | LinalgOp::Cholesky(_) | LinalgOp::TriangularSolve(_) => {
                self.everything()
            }
        })
    }

    /// Runs the product with a stand-in for the open elements of one factor at a time, and sees where it arrives.
    fn product(&self) -> Result<Vec<Mask>> {
        let (factors, shape) = (self.masks.len().min(2), self.result_shape(0));
        if worst(&self.masks[factors..]).is_open() {
            return Ok(self.everything());
        }
        // An integer zero hides what it is multiplied by. A float zero does not, and neither does it hide a NaN.
        let is_integer =
            |ty: &&ir::Type| ty.element().and_then(|it| it.as_scalar()?.integer_range()).is_some();
        let stand_in = if self.op.operand_types.iter().all(is_integer) { 1.0 } else { f32::NAN };
        let mut result = Mask::DETERMINED;
        for side in (0..factors).filter(|&side| self.masks[side].is_open()) {
            let mut operands: Values = self.op.operands.into();
            for (index, mask) in self.masks[..factors].iter().enumerate() {
                let factor = self.operand(index);
                let element = |at| match mask.at(at).is_open() {
                    true if index == side => stand_in,
                    true => 1.0,
                    false => f32::from(index != side && stand_in == 1.0 && factor.integer(at) != 0),
                };
                let elements = (0..factor.len()).map(element).collect();
                operands[index] = Tensor::from_vec(Scalar::F32, factor.shape(), elements).into();
            }
            let (sums, mark) =
                (self.op.evaluate(operands, &[Scalar::F32])?, self.masks[side].worst());
            let sums: &[f32] = sums[0].as_tensor().map_or(&[], Tensor::as_slice);
            result = result.join(&Mask::tabulate(shape, |at| {
                if sums[at] == 0.0 { Mark::DETERMINED } else { mark }
            }));
        }
        Ok(vec![result.map(Mark::combined)])
    }

    fn batch_norm(&self, op: &BatchNorm) -> Vec<Mask> {
        let (rank, is_inference) =
            (self.operand(0).rank(), matches!(op.kind, BatchNormKind::Inference));
        let feature = |own: usize| if own == rank { op.feature_index } else { 0 };
        let result = |result: usize| {
            let shape = self.result_shape(result);
            let from = |(index, mask): (usize, &Mask)| match index {
                0 if is_inference => mask.clone(),
                _ => {
                    mask.along([(feature(self.operand(index).rank()), feature(shape.len()))], shape)
                }
            };
            self.masks
                .iter()
                .enumerate()
                .map(from)
                .fold(Mask::DETERMINED, |all, mask| all.join(&mask))
                .map(Mark::computed)
        };
        (0..self.results.len()).map(result).collect()
    }

    /// The problems of a batch are apart, and so are the right-hand sides of a solve.
    pub(super) fn matrices(&self, op: &MatrixOp) -> Vec<Mask> {
        let (batch, shape) = (op.batch_rank, self.operand(0).shape());
        let mut masks = self.masks.clone();
        if let (Some(triangle), &[rows, columns]) = (op.triangle, &shape[batch..]) {
            let is_read = |at: usize| triangle.contains(at / columns % rows, at % columns);
            masks[0] =
                Mask::tabulate(
                    shape,
                    |at| if is_read(at) { masks[0].at(at) } else { Mark::DETERMINED },
                );
        }
        let from = |index: usize, mask: &Mask, result: &[usize]| {
            let own = self.operands[index].as_tensor().map_or(&[][..], Tensor::shape);
            match (op.routine, index) {
                _ if !own.starts_with(&shape[..batch]) => Mask::Uniform(mask.worst()),
                (Routine::TriangularSolve { left_side }, 1) => {
                    mask.along(same((0..batch).chain([batch + usize::from(left_side)])), result)
                }
                (Routine::FormQ, 0 | 1) => later_columns(mask, own, result),
                _ => mask.along(same(0..batch), result),
            }
        };
        let result = |result: usize| {
            let each = masks
                .iter()
                .enumerate()
                .map(|(index, mask)| from(index, mask, self.result_shape(result)));
            each.fold(Mask::DETERMINED, |all, mask| all.join(&mask)).map(Mark::combined)
        };
        (0..self.results.len()).map(result).collect()
    }
}

/// A column of `q` depends on the reflectors up to its own, which lie along the last axis of `shape`.
fn later_columns(reflectors: &Mask, shape: &[usize], q: &[usize]) -> Mask {
    let (batch, last) = (q.len() - 2, shape.len() - 1);
    let lines = [&q[..=batch], &shape[last..]].concat();
    let own = reflectors.along(same(0..batch).chain([(last, batch + 1)]), &lines).array(&lines);
    let mut marks = Mask::DETERMINED.array(q);
    for (own, mut row) in
        own.lanes(Axis(batch + 1)).into_iter().zip(marks.lanes_mut(Axis(batch + 1)))
    {
        let mut so_far = Mark::DETERMINED;
        for (column, mark) in row.iter_mut().enumerate() {
            so_far = so_far.max(own.get(column).copied().unwrap_or_default());
            *mark = so_far;
        }
    }
    Mask::new(marks)
}
