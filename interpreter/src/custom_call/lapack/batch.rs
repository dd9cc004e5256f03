//! One matrix problem of a batch: its operands widened to `f64`, and its results rounded once to their own type.

use std::ops::Range;

use num_complex::{Complex32, Complex64};
use scalar::Scalar;

use crate::linalg::field::Field;
use crate::linalg::matrix::Matrix;
use crate::runtime::tensor::Tensor;

pub(super) struct Problem<'a> {
    pub operands: &'a [Tensor],
    pub results: &'a mut [Tensor],
    pub batch_rank: usize,
    /// The place of this problem in the batch, in row-major order.
    pub position: usize,
    /// The spacing of the routine's own floats at 1. Iterations stop where LAPACK's would.
    pub epsilon: f64,
}

impl Problem<'_> {
    fn range(&self, tensor: &Tensor) -> Range<usize> {
        let length: usize = tensor.shape()[self.batch_rank..].iter().product();
        self.position * length..(self.position + 1) * length
    }

    pub fn vector<T: Field>(&self, operand: usize) -> Vec<T> {
        let tensor = &self.operands[operand];
        widen(tensor, self.range(tensor))
    }

    /// An operand of rank 0, which the whole batch shares.
    pub fn shared<T: Field>(&self, operand: usize) -> Option<T> {
        Some(widen(self.operands.get(operand)?, 0..1)[0])
    }

    pub fn matrix<T: Field>(&self, operand: usize) -> Matrix<T> {
        let (shape, elements) =
            (&self.operands[operand].shape()[self.batch_rank..], self.vector(operand));
        Matrix::from_fn(shape[0], shape[1], |i, j| elements[i * shape[1] + j])
    }

    /// Writes as many elements as there are; the rest stay zero.
    pub fn set_vector<T: Field>(&mut self, result: usize, values: &[T]) {
        let range = self.range(&self.results[result]);
        let tensor = &mut self.results[result];
        let double = |x: f64| if x.is_nan() { f64::from_bits(0x7FF8 << 48) } else { x };
        let single = |x: f64| if x.is_nan() { f32::from_bits(0x7FC0 << 16) } else { x as f32 };
        match tensor.scalar() {
            Scalar::I32 => store(tensor, range, values, |x| x.re() as i32),
            Scalar::F32 => store(tensor, range, values, |x| single(x.re())),
            Scalar::F64 => store(tensor, range, values, |x| double(x.re())),
            Scalar::C64 => {
                store(tensor, range, values, |x| Complex32::new(single(x.re()), single(x.im())))
            }
            _ => store(tensor, range, values, |x| Complex64::new(double(x.re()), double(x.im()))),
        }
    }

    pub fn set_matrix<T: Field>(&mut self, result: usize, matrix: &Matrix<T>) {
        self.set_vector(result, matrix.transposed().elements());
    }

    /// Positions, which LAPACK counts from 1.
    pub fn set_positions(&mut self, result: usize, positions: &[usize]) {
        self.set_vector(
            result,
            &positions.iter().map(|&position| position as f64 + 1.0).collect::<Vec<_>>(),
        );
    }

    /// `info` is the last result.
    pub fn set_info(&mut self, info: isize) {
        self.set_vector(self.results.len() - 1, &[info as f64]);
    }

    /// A real routine returns eigenvalues as two results, a complex one as one. Returns the next result.
    pub fn set_eigenvalues(&mut self, result: usize, values: &[Complex64]) -> usize {
        self.set_vector(result, values);
        if self.results[result].scalar().is_complex() {
            return result + 1;
        }
        self.set_vector(result + 1, &values.iter().map(|value| value.im).collect::<Vec<_>>());
        result + 2
    }
}

fn widen<T: Field>(tensor: &Tensor, range: Range<usize>) -> Vec<T> {
    match tensor.scalar() {
        Scalar::I32 => load(tensor, range, |x: i32| f64::from(x).into()),
        Scalar::F32 => load(tensor, range, |x: f32| f64::from(x).into()),
        Scalar::F64 => load(tensor, range, |x: f64| x.into()),
        Scalar::C64 => load(tensor, range, |x: Complex32| T::from_parts(x.re.into(), x.im.into())),
        _ => load(tensor, range, |x: Complex64| T::from_parts(x.re, x.im)),
    }
}

fn load<S: bytemuck::Pod, T>(
    tensor: &Tensor,
    range: Range<usize>,
    convert: impl Fn(S) -> T,
) -> Vec<T> {
    let _room = kernels::budget::Charge::for_vectors(range.len() * size_of::<T>());
    tensor.as_slice()[range].iter().map(|&x| convert(x)).collect()
}

fn store<S: bytemuck::Pod, T: Copy>(
    tensor: &mut Tensor,
    range: Range<usize>,
    values: &[T],
    convert: impl Fn(T) -> S,
) {
    for (target, &value) in tensor.as_slice_mut()[range].iter_mut().zip(values) {
        *target = convert(value);
    }
}
