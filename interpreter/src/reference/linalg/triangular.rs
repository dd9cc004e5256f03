//! `cholesky` and `triangular_solve`, by the routines that also serve LAPACK's custom calls.

use bytemuck::Pod;
use dialect::ops::linalg::{self as typed, Cholesky, TriangularSolve};
use ndarray::{Axis, Ix3};
use num_complex::Complex64;
use scalar::Scalar;

use super::widened;
use crate::linalg::field::Field;
use crate::linalg::matrix::Matrix;
use crate::linalg::solve::{self, Side, Transposition, Triangle, TriangularSystem};
use crate::reference::elementwise::convert;
use crate::runtime::context::OpContext;
use crate::{Result, Tensor};

pub(super) fn cholesky(op: Cholesky, context: &mut OpContext) -> Result<Tensor> {
    match context.tensor(0).scalar().is_complex() {
        true => each_problem::<Complex64, _>(context, |[a]| factor(op, a)),
        false => each_problem::<f64, _>(context, |[a]| factor(op, a)),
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

pub(super) fn solve(op: TriangularSolve, context: &mut OpContext) -> Result<Tensor> {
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
    match context.tensor(0).scalar().is_complex() {
        true => each_problem::<Complex64, _>(context, |[a, b]| system.solve(a, b)),
        false => each_problem::<f64, _>(context, |[a, b]| system.solve(a, b)),
    }
}

fn triangle(lower: bool) -> Triangle {
    if lower { Triangle::Lower } else { Triangle::Upper }
}

/// Calls `routine` on one matrix of each operand at a time. The result has the type of the last operand.
fn each_problem<T: Field + Pod, const N: usize>(
    context: &mut OpContext,
    mut routine: impl FnMut([Matrix<T>; N]) -> Matrix<T>,
) -> Result<Tensor> {
    let wide = if T::IS_COMPLEX { Scalar::C128 } else { Scalar::F64 };
    let shape = context.tensor(N - 1).shape().to_vec();
    let batch = &shape[..shape.len() - 2];
    let stack = |operand: &Tensor| {
        let sides = &operand.shape()[batch.len()..];
        Ok(widened(context, operand, wide)?.reshaped(&[batch.iter().product(), sides[0], sides[1]]))
    };
    let stacks = context.tensors().iter().map(stack).collect::<Result<Vec<_>>>()?;
    let mut result = Tensor::zeros(wide, stacks[N - 1].shape());
    for (problem, mut target) in result.array_mut::<T, Ix3>().outer_iter_mut().enumerate() {
        context.process.poll()?;
        let solution = routine(std::array::from_fn(|operand| {
            let matrix = stacks[operand].array::<T, Ix3>().index_axis_move(Axis(0), problem);
            Matrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| matrix[[row, column]])
        }));
        target.indexed_iter_mut().for_each(|(position, x)| *x = solution[position]);
    }
    Ok(convert(&result, context.tensor(N - 1).scalar()).reshaped(&shape))
}
