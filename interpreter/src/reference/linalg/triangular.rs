//! `cholesky` and `triangular_solve`, by the routines that also serve LAPACK's custom calls.

use bytemuck::Pod;
use dialect::ops::linalg::{self as typed, Cholesky, TriangularSolve};
use num_complex::Complex64;
use scalar::Scalar;

use super::widened;
use crate::custom_call::lapack::field::Field;
use crate::custom_call::lapack::matrix::Matrix;
use crate::custom_call::lapack::solve::{self, Side, Transposition, Triangle, TriangularSystem};
use crate::reference::Step;
use crate::reference::elementwise::convert;
use crate::{Result, Tensor};

pub(super) fn cholesky(op: Cholesky, step: &mut Step) -> Result<Tensor> {
    match step.tensor(0).scalar().is_complex() {
        true => each_problem::<Complex64, _>(step, |[a]| factor(op, a)),
        false => each_problem::<f64, _>(step, |[a]| factor(op, a)),
    }
}

fn factor<T: Field>(op: Cholesky, mut a: Matrix<T>) -> Matrix<T> {
    let is_definite = solve::cholesky(&mut a, triangle(op.lower)) == 0;
    Matrix::from_fn(a.rows(), a.columns(), |row, column| match is_definite {
        true if row == column || (row > column) == op.lower => a[(row, column)],
        true => T::ZERO,
        false => T::from_parts(f64::NAN, f64::NAN),
    })
}

pub(super) fn solve(op: TriangularSolve, step: &mut Step) -> Result<Tensor> {
    let system = TriangularSystem {
        side: if op.left_side { Side::Left } else { Side::Right },
        triangle: triangle(op.lower),
        transposition: match op.transpose_a {
            typed::Transposition::None => Transposition::None,
            typed::Transposition::Transpose => Transposition::Transpose,
            typed::Transposition::Adjoint => Transposition::Adjoint,
        },
        unit_diagonal: op.unit_diagonal,
    };
    match step.tensor(0).scalar().is_complex() {
        true => each_problem::<Complex64, _>(step, |[a, b]| system.solve(a, b)),
        false => each_problem::<f64, _>(step, |[a, b]| system.solve(a, b)),
    }
}

fn triangle(lower: bool) -> Triangle {
    if lower { Triangle::Lower } else { Triangle::Upper }
}

/// Calls `routine` on one matrix of each operand at a time. The result has the type of the last operand.
fn each_problem<T: Field + Pod, const N: usize>(
    step: &mut Step,
    mut routine: impl FnMut([Matrix<T>; N]) -> Matrix<T>,
) -> Result<Tensor> {
    let wide = if T::IS_COMPLEX { Scalar::C128 } else { Scalar::F64 };
    let operands = step
        .tensors()
        .iter()
        .map(|operand| widened(step, operand, wide))
        .collect::<Result<Vec<_>>>()?;
    let sides =
        |tensor: &Tensor| (tensor.shape()[tensor.rank() - 2], tensor.shape()[tensor.rank() - 1]);
    let mut result = Tensor::zeros(wide, operands[N - 1].shape());
    let (rows, columns) = sides(&result);
    for (problem, target) in result.as_slice_mut::<T>().chunks_mut(rows * columns).enumerate() {
        step.process.poll()?;
        let matrix = |operand: usize| {
            let ((rows, columns), elements) =
                (sides(&operands[operand]), operands[operand].as_slice::<T>());
            Matrix::from_fn(rows, columns, |row, column| {
                elements[(problem * rows + row) * columns + column]
            })
        };
        target.copy_from_slice(routine(std::array::from_fn(matrix)).transposed().elements());
    }
    Ok(convert(&result, step.tensor(N - 1).scalar()))
}
