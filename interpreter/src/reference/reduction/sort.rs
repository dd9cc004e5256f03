//! `sort` and `chlo.top_k`.

use dialect::ops::reduction::{Sort, TopK};
use kernels::budget::{Charge, spend};
use kernels::math::Element;
use kernels::with_storage;
use ndarray::{ArrayView2, ArrayViewMut2};
use scalar::{Comparison, Direction, Scalar};

use super::{Body, as_results};
use crate::reference::arrays::{grouped, other_axes, ungrouped};
use crate::runtime::context::OpContext;
use crate::{Result, Tensor, Value, Values};

pub(super) fn evaluate(op: &Sort, context: &mut OpContext) -> Result<Values> {
    let inputs = context.tensors();
    let sorted = sort(&inputs, op.dimension, &mut |arguments| context.run_region(0, arguments))?;
    let elements: Vec<_> = (0..inputs.len()).map(|index| context.operand_element(index)).collect();
    as_results(context, &sorted, &elements)
}

/// `results[line, i] = inputs[line, order(line)[i]]`, for each line along `dimension`.
pub(crate) fn sort(inputs: &[Tensor], dimension: usize, comparator: Body) -> Result<Vec<Tensor>> {
    if inputs[0].is_empty() {
        return Ok(inputs.to_vec());
    }
    let (shape, others) = (inputs[0].shape(), other_axes(inputs[0].rank(), &[dimension]));
    let lines: Vec<Tensor> =
        inputs.iter().map(|input| grouped(input, &[&others, &[dimension]])).collect();
    let mut results = lines.clone();
    for line in 0..lines[0].shape()[0] {
        let order = sorted_order(shape[dimension], &mut |a, b| {
            let pairs = lines.iter().flat_map(|input| [a, b].map(|i| input.at(&[line, i]).into()));
            Ok(comparator(pairs.collect())?[0].tensor().is_true())
        })?;
        for (result, input) in results.iter_mut().zip(&lines) {
            for (to, &from) in order.iter().enumerate() {
                result.set_at(&[line, to], &input.at(&[line, from]));
            }
        }
    }
    let axes = [others, vec![dimension]].concat();
    Ok(results.into_iter().map(|result| ungrouped(result, &axes, shape)).collect())
}

pub(super) fn evaluate_top_k(op: &TopK, context: &OpContext) -> Result<Values> {
    Ok(top_k(context.tensor(0), op.k, Direction::Gt)?.into_iter().map(Value::from).collect())
}

/// The values that come first in `direction`, and their indices. The last dimension of `operand` has at least `k`
/// elements.
pub(crate) fn top_k(operand: &Tensor, k: usize, direction: Direction) -> Result<[Tensor; 2]> {
    let (scalar, (&length, others)) =
        (operand.scalar(), operand.shape().split_last().expect("the operand has a dimension"));
    let count = others.iter().product();
    let [mut values, mut indices] =
        [scalar, Scalar::I32].map(|scalar| Tensor::zeros(scalar, &[count, k]));
    if !values.is_empty() {
        let lines = operand.clone().reshaped(&[count, length]);
        let comparison = Comparison { direction, total_order: true };
        with_storage!(scalar, T => {
            let before = |a: T, b: T| T::compare(comparison, scalar, a, b);
            first_of_each_line(lines.array(), before, values.array_mut(), indices.array_mut())?
        });
    }
    Ok([values, indices].map(|result| result.reshaped(&[others, &[k]].concat())))
}

/// `indices[line, i] = order(line)[i]` and `values[line, i] = lines[line, indices[line, i]]`
fn first_of_each_line<T: Copy>(
    lines: ArrayView2<T>,
    before: impl Fn(T, T) -> bool,
    mut values: ArrayViewMut2<T>,
    mut indices: ArrayViewMut2<i32>,
) -> Result<()> {
    for (number, line) in lines.outer_iter().enumerate() {
        let order = sorted_order(line.len(), &mut |a, b| Ok(before(line[a], line[b])))?;
        for (i, &index) in order[..values.ncols()].iter().enumerate() {
            (values[[number, i]], indices[[number, i]]) = (line[index], index as i32);
        }
    }
    Ok(())
}

/// The positions `0..length`, by a stable merge sort. Unlike the standard library's, it takes any `before`, and its
/// result for one that is no order is fixed.
fn sorted_order(
    length: usize,
    before: &mut dyn FnMut(usize, usize) -> Result<bool>,
) -> Result<Vec<usize>> {
    let _room = Charge::for_vectors(2 * length * size_of::<usize>());
    let (mut order, mut width) = (Vec::from_iter(0..length), 1);
    while width < length {
        let mut merged = Vec::with_capacity(length);
        for pair in order.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let (Some(&a), Some(&b)) = (left.first(), right.first()) {
                spend(20);
                let taken = if before(b, a)? { &mut right } else { &mut left };
                merged.extend(taken.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        (order, width) = (merged, 2 * width);
    }
    Ok(order)
}
