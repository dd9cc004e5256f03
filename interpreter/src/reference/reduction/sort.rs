//! `sort` and `chlo.top_k`.

use dialect::ops::reduction::{Sort, TopK};
use kernels::budget::{Charge, spend};
use kernels::math::Element;
use kernels::with_storage;
use scalar::{Comparison, Direction, Number, Scalar};

use super::{Body, as_results};
use crate::reference::Step;
use crate::{Result, Tensor, Value, Values};

pub(super) fn evaluate(op: &Sort, step: &mut Step) -> Result<Values> {
    let inputs = step.tensors();
    let mut comparator = |arguments| step.run_region(0, arguments);
    let sorted = sort(&inputs, op.dimension, &mut comparator)?;
    let elements: Vec<_> = (0..inputs.len()).map(|index| step.operand_element(index)).collect();
    as_results(step, &sorted, &elements)
}

pub(crate) fn sort(inputs: &[Tensor], dimension: usize, comparator: Body) -> Result<Vec<Tensor>> {
    let (mut results, _room) =
        (inputs.to_vec(), room_to_sort(inputs[0].shape()[dimension].min(inputs[0].len())));
    for line in lines(&inputs[0], dimension) {
        let order = merge_sort(line.clone(), &mut |a, b| precedes(inputs, a, b, comparator))?;
        for (result, input) in results.iter_mut().zip(inputs) {
            line.iter()
                .zip(&order)
                .for_each(|(&to, &from)| result.set_element(to, &input.element(from)));
        }
    }
    Ok(results)
}

fn precedes(inputs: &[Tensor], a: usize, b: usize, comparator: Body) -> Result<bool> {
    let arguments =
        inputs.iter().flat_map(|input| [a, b].map(|position| input.element(position).into()));
    Ok(comparator(arguments.collect())?[0].tensor().is_true())
}

pub(super) fn evaluate_top_k(op: &TopK, step: &mut Step) -> Result<Values> {
    let operand = step.tensor(0);
    Ok(top_k(operand, op.k, Direction::Gt)?.into_iter().map(Value::from).collect())
}

/// The values that come first in `direction`, and their indices. The last dimension of `operand` has at least `k` elements.
pub(crate) fn top_k(operand: &Tensor, k: usize, direction: Direction) -> Result<[Tensor; 2]> {
    let (last, mut shape) = (operand.rank() - 1, operand.shape().to_vec());
    let length = std::mem::replace(&mut shape[last], k);
    let _room = [
        room_to_sort(length.min(operand.len())),
        Charge::for_vectors(size_of::<usize>() * shape.iter().product::<usize>()),
    ];
    let mut chosen = Vec::with_capacity(shape.iter().product());
    for line in lines(operand, last) {
        chosen.extend(&merge_sort(line, &mut |a, b| Ok(is_before(direction, operand, a, b)))?[..k]);
    }
    let mut values = Tensor::zeros(operand.scalar(), &shape);
    chosen
        .iter()
        .enumerate()
        .for_each(|(to, &from)| values.set_element(to, &operand.element(from)));
    let indices =
        chosen.iter().map(|position: &usize| Number::Integer((position % length) as i128));
    Ok([values, Tensor::from_numbers(Scalar::I32, &shape, indices)])
}

fn is_before(direction: Direction, tensor: &Tensor, a: usize, b: usize) -> bool {
    let (comparison, scalar) = (Comparison { direction, total_order: true }, tensor.scalar());
    with_storage!(scalar, T => T::compare(comparison, scalar, tensor.as_slice::<T>()[a], tensor.as_slice::<T>()[b]))
}

/// The row-major positions of each line along `axis`. None is empty.
fn lines(tensor: &Tensor, axis: usize) -> impl Iterator<Item = Vec<usize>> + use<> {
    let (length, stride) =
        (tensor.shape()[axis], tensor.shape()[axis + 1..].iter().product::<usize>());
    (0..tensor.len() / length.max(1)).map(move |line| {
        let first = line / stride * length * stride + line % stride;
        (0..length).map(|index| first + index * stride).collect()
    })
}

/// For the positions of a line, and the two lists that `merge_sort` merges between.
fn room_to_sort(length: usize) -> Charge {
    Charge::for_vectors(3 * length * size_of::<usize>())
}

/// A stable sort. Unlike the standard library's, it takes any `before`, and its result for one that is no order is fixed.
fn merge_sort(
    mut items: Vec<usize>,
    before: &mut dyn FnMut(usize, usize) -> Result<bool>,
) -> Result<Vec<usize>> {
    let mut width = 1;
    while width < items.len() {
        let mut merged = Vec::with_capacity(items.len());
        for pair in items.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            while let (Some(&a), Some(&b)) = (left.first(), right.first()) {
                spend(20);
                let taken = if before(b, a)? { &mut right } else { &mut left };
                merged.extend(taken.split_off_first());
            }
            merged.extend(left.iter().chain(right));
        }
        (items, width) = (merged, 2 * width);
    }
    Ok(items)
}
