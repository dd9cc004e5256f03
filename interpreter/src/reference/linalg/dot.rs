use dialect::ops::linalg::{DotAxes, DotGeneral};

use super::summation::Summation;
use super::{algorithm, grouped};
use crate::reference::Step;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(op: &DotGeneral, step: &mut Step, result: &Layout) -> Result<Tensor> {
    let (lhs, rhs) = (matrices(step.tensor(0), &op.lhs), matrices(step.tensor(1), &op.rhs));
    let sums = match op.algorithm.filter(|_| result.scalar.is_float()) {
        Some(algorithm) => algorithm::products(algorithm, step, &lhs, &rhs, result.scalar)?,
        None => Summation::new(&[lhs.scalar(), rhs.scalar()], result.scalar)
            .rounded_products(step, &lhs, &rhs)?,
    };
    Ok(sums.reshaped(&result.shape))
}

/// The operand with three dimensions: batching, free and contracting.
pub(super) fn matrices(operand: &Tensor, axes: &DotAxes) -> Tensor {
    grouped(operand, &[&axes.batching, &axes.free, &axes.contracting])
}
