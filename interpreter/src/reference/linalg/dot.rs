//! `dot_general`, and the batched matrix product that other ops are made of.

use dialect::ops::Op;
use dialect::ops::linalg::{DotAxes, DotGeneral, LinalgOp};
use kernels::budget::spend;
use ndarray::{ArrayView3, ArrayViewMut3, s};
use scalar::Scalar;

use super::algorithm;
use super::summation::{Accumulator, Summation, by_accumulator};
use crate::reference::arrays::{allocate, grouped};
use crate::runtime::context::OpContext;
use crate::{Layout, Result, Tensor};

pub(super) fn evaluate(
    op: &DotGeneral,
    context: &mut OpContext,
    result: &Layout,
) -> Result<Tensor> {
    if let Some(algorithm) = op.algorithm.filter(|_| result.scalar.is_float()) {
        return algorithm::products(algorithm, op, context, result);
    }
    let (lhs, rhs) = (matrices(context.tensor(0), &op.lhs), matrices(context.tensor(1), &op.rhs));
    let summation = Summation::new(&[lhs.scalar(), rhs.scalar()], result.scalar);
    let (lhs, rhs) = (summation.factor(context, &lhs)?, summation.factor(context, &rhs)?);
    let mut sums = allocate(context, summation.accumulator, &product_shape(&lhs, &rhs))?;
    by_accumulator!(summation, T => dot::<T>(lhs.array(), rhs.array(), sums.array_mut()));
    Ok(summation.round(&sums).reshaped(&result.shape))
}

/// `result[b, m, n] = sum over k of lhs[b, m, k] * rhs[b, n, k]`
fn dot<T: Accumulator>(lhs: ArrayView3<T>, rhs: ArrayView3<T>, mut result: ArrayViewMut3<T>) {
    for ((b, m, n), sum) in result.indexed_iter_mut() {
        let (row, column) = (lhs.slice(s![b, m, ..]), rhs.slice(s![b, n, ..]));
        spend(20 + row.len());
        *sum = row.iter().zip(column).fold(T::zeroed(), |sum, (&x, &y)| sum.plus_product(x, y));
    }
}

/// The operand with three dimensions: batching, free and contracting.
pub(super) fn matrices(operand: &Tensor, axes: &DotAxes) -> Tensor {
    grouped(operand, &[&axes.batching, &axes.free, &axes.contracting])
}

fn product_shape(lhs: &Tensor, rhs: &Tensor) -> [usize; 3] {
    [lhs.shape()[0], lhs.shape()[1], rhs.shape()[1]]
}

/// The `dot_general` of two `matrices`.
pub(super) fn matmul(
    context: &mut OpContext,
    lhs: Tensor,
    rhs: Tensor,
    result: Scalar,
) -> Result<Tensor> {
    let axes = || DotAxes::new(3, vec![0], vec![2]);
    let op = LinalgOp::DotGeneral(DotGeneral { lhs: axes(), rhs: axes(), algorithm: None }.into());
    let result = Layout::new(result, &product_shape(&lhs, &rhs))?;
    context.compute(&Op::Linalg(op), &[lhs, rhs], &result)
}
