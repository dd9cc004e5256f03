//! A function of elements, applied at every position.

use bytemuck::Pod;
use kernels::budget::spend;
use kernels::math::Element;
use kernels::{with_storage, with_width};
use ndarray::{ArrayView1, ArrayViewMut1, Ix1, Zip};
use scalar::{Binary, Comparison, Predicate, Scalar, Unary};

use crate::Tensor;

const FUNCTION_NANOSECONDS: usize = 20;

/// The elements in one row: an elementwise op does not care for the shape.
fn row<T: Pod>(tensor: &Tensor) -> ArrayView1<'_, T> {
    ArrayView1::from(tensor.as_slice())
}

fn each<T: Pod>(result: &mut Tensor) -> Zip<(ArrayViewMut1<'_, T>,), Ix1> {
    Zip::from(ArrayViewMut1::from(result.as_slice_mut()))
}

/// `function` must accept the element type.
pub(crate) fn unary(function: Unary, operand: &Tensor) -> Tensor {
    let scalar = operand.scalar();
    let mut result = Tensor::zeros(scalar, operand.shape());
    with_storage!(scalar, T => each(&mut result)
    .and(row(operand))
    .for_each(|y, &x| {
        spend(FUNCTION_NANOSECONDS);
        *y = T::unary(function, scalar, x);
    }));
    result
}

/// `function` must accept the element type.
pub(crate) fn binary(function: Binary, lhs: &Tensor, rhs: &Tensor) -> Tensor {
    let scalar = lhs.scalar();
    let mut result = Tensor::zeros(scalar, lhs.shape());
    with_storage!(scalar, T => each(&mut result)
    .and(row(lhs))
    .and(row(rhs))
    .for_each(|y, &a, &b| {
        spend(FUNCTION_NANOSECONDS);
        *y = T::binary(function, scalar, a, b);
    }));
    result
}

pub(super) fn test(predicate: Predicate, operand: &Tensor) -> Tensor {
    let mut result = Tensor::zeros(Scalar::I1, operand.shape());
    for (holds, x) in result.bytes_mut().iter_mut().zip(operand.numbers()) {
        *holds = predicate.holds(x.parts().0).into();
    }
    result
}

pub(crate) fn compare(comparison: Comparison, lhs: &Tensor, rhs: &Tensor) -> Tensor {
    let scalar = lhs.scalar();
    let mut result = Tensor::zeros(Scalar::I1, lhs.shape());
    with_storage!(scalar, T => each(&mut result)
        .and(row(lhs))
        .and(row(rhs))
        .for_each(|holds, &a, &b| *holds = u8::from(T::compare(comparison, scalar, a, b))));
    result
}

pub(crate) fn select(pred: &Tensor, on_true: &Tensor, on_false: &Tensor) -> Tensor {
    let mut result = Tensor::zeros(on_true.scalar(), on_true.shape());
    with_width!(on_true.scalar().size(), T => each::<T>(&mut result)
        .and_broadcast(row::<u8>(pred))
        .and(row(on_true))
        .and(row(on_false))
        .for_each(|y, &holds, &a, &b| *y = if holds != 0 { a } else { b }));
    result
}

pub(super) fn clamp(min: &Tensor, operand: &Tensor, max: &Tensor) -> Tensor {
    let scalar = operand.scalar();
    let mut result = Tensor::zeros(scalar, operand.shape());
    with_storage!(scalar, T => each(&mut result)
        .and_broadcast(row(min))
        .and(row(operand))
        .and_broadcast(row(max))
        .for_each(|y, &min, &x, &max| *y = T::clamp_between(scalar, min, x, max)));
    result
}

pub(super) fn fma(a: &Tensor, b: &Tensor, c: &Tensor) -> Tensor {
    let scalar = a.scalar();
    let mut result = Tensor::zeros(scalar, a.shape());
    with_storage!(scalar, T => each(&mut result)
        .and(row(a))
        .and(row(b))
        .and(row(c))
        .for_each(|y, &a, &b, &c| *y = T::fma(scalar, a, b, c)));
    result
}

pub(super) fn reduce_precision(operand: &Tensor, exponent_bits: u32, mantissa_bits: u32) -> Tensor {
    let scalar = operand.scalar();
    let mut result = Tensor::zeros(scalar, operand.shape());
    with_storage!(scalar, T => each(&mut result)
        .and(row(operand))
        .for_each(|y, &x| *y = T::reduce_precision(scalar, x, exponent_bits, mantissa_bits)));
    result
}
