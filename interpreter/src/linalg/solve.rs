//! LU and Cholesky factorizations, and triangular and tridiagonal solves.
//!
//! An `info` is 0, or the position, counted from 1, of the pivot at which a routine failed.

use super::field::{Field, add_multiple, position_of_largest};
use super::matrix::Matrix;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Triangle {
    Lower,
    Upper,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Transposition {
    None,
    Transpose,
    Adjoint,
}

/// `getrf`: LU with partial pivoting. Returns the row that each step swapped in, and `info`.
pub(crate) fn lu<T: Field>(a: &mut Matrix<T>) -> (Vec<usize>, usize) {
    let (mut pivots, mut info) = (Vec::new(), 0);
    for k in 0..a.rows().min(a.columns()) {
        let row = k + position_of_largest(a.column(k)[k..].iter().map(|x| x.size()));
        pivots.push(row);
        a.swap_rows(k, row);
        let pivot = a[(k, k)];
        if pivot != T::ZERO {
            a.column_mut(k)[k + 1..].iter_mut().for_each(|x| *x = x.over(pivot));
        } else if info == 0 {
            info = k + 1;
        }
        for j in k + 1..a.columns() {
            let (multipliers, column) = a.column_pair(k, j);
            let factor = -column[k];
            add_multiple(&mut column[k + 1..], factor, &multipliers[k + 1..]);
        }
    }
    (pivots, info)
}

/// `potrf`: the Cholesky factor replaces one triangle, and the other is left alone. Returns `info`.
pub(crate) fn cholesky<T: Field>(a: &mut Matrix<T>, triangle: Triangle) -> usize {
    if triangle == Triangle::Upper {
        *a = a.transposed();
        let info = cholesky(a, Triangle::Lower);
        *a = a.transposed();
        return info;
    }
    for j in 0..a.columns() {
        for k in 0..j {
            let (done, column) = a.column_pair(k, j);
            add_multiple(&mut column[j..], -done[j].conjugate(), &done[j..]);
        }
        let square = a[(j, j)].re();
        if square <= 0.0 || square.is_nan() {
            return j + 1;
        }
        let root = T::from(square.sqrt());
        a[(j, j)] = root;
        a.column_mut(j)[j + 1..].iter_mut().for_each(|x| *x = x.over(root));
    }
    0
}

/// The system `op(a) * x = b` or `x * op(a) = b`, in which `a` is triangular.
#[derive(Clone, Copy)]
pub(crate) struct TriangularSystem {
    pub side: Side,
    pub triangle: Triangle,
    pub transposition: Transposition,
    pub unit_diagonal: bool,
}

impl TriangularSystem {
    /// `trsm`.
    pub fn solve<T: Field>(self, mut a: Matrix<T>, b: Matrix<T>) -> Matrix<T> {
        // Transposing both sides turns a system from the right into one from the left.
        let from_right = self.side == Side::Right;
        let transposed = (self.transposition != Transposition::None) != from_right;
        if self.transposition == Transposition::Adjoint {
            a = a.map(T::conjugate);
        }
        if transposed {
            a = a.transposed();
        }
        let mut x = if from_right { b.transposed() } else { b };
        if (self.triangle == Triangle::Lower) != transposed {
            self.substitute_forward(&a, &mut x);
        } else {
            a.flip();
            x.flip();
            self.substitute_forward(&a, &mut x);
            x.flip();
        }
        if from_right { x.transposed() } else { x }
    }

    fn substitute_forward<T: Field>(self, lower: &Matrix<T>, x: &mut Matrix<T>) {
        for j in 0..x.columns() {
            let column = x.column_mut(j);
            for k in 0..column.len() {
                if !self.unit_diagonal {
                    column[k] = column[k].over(lower[(k, k)]);
                }
                let factor = -column[k];
                add_multiple(&mut column[k + 1..], factor, &lower.column(k)[k + 1..]);
            }
        }
    }
}

/// `gtsv`: elimination with partial pivoting. The solution replaces `b`, and the three diagonals of
/// the upper factor replace `diagonal`, `above` and `below`. Returns `info`.
///
/// With a `perturbation`, a pivot of zero is no failure: it becomes that share of the largest element.
pub(crate) fn solve_tridiagonal<T: Field>(
    below: &mut [T],
    diagonal: &mut [T],
    above: &mut [T],
    b: &mut Matrix<T>,
    perturbation: Option<f64>,
) -> usize {
    let n = diagonal.len();
    let elements = below.iter().chain(&*diagonal).chain(above.iter().take(n.saturating_sub(1)));
    let largest = elements.map(|x| x.modulus()).fold(f64::MIN_POSITIVE / f64::EPSILON, f64::max);
    let usable = |pivot: T| match pivot == T::ZERO {
        true => perturbation.map(|share| T::from(share * largest)),
        false => Some(pivot),
    };
    for i in 0..n.saturating_sub(1) {
        let mut pivot_row = [diagonal[i], above[i], T::ZERO];
        let mut next_row =
            [below[i], diagonal[i + 1], if i + 2 < n { above[i + 1] } else { T::ZERO }];
        if pivot_row[0].size() < next_row[0].size() {
            (pivot_row, next_row) = (next_row, pivot_row);
            b.swap_rows(i, i + 1);
        }
        let Some(pivot) = usable(pivot_row[0]) else { return i + 1 };
        let factor = next_row[0].over(pivot);
        (diagonal[i], above[i]) = (pivot, pivot_row[1]);
        diagonal[i + 1] = next_row[1] - factor * pivot_row[1];
        if i + 2 < n {
            below[i] = pivot_row[2];
            above[i + 1] = next_row[2] - factor * pivot_row[2];
        }
        for j in 0..b.columns() {
            let change = factor * b[(i, j)];
            b[(i + 1, j)] -= change;
        }
    }
    if let Some(last) = diagonal.last_mut() {
        let Some(pivot) = usable(*last) else { return n };
        *last = pivot;
    }
    for j in 0..b.columns() {
        let x = b.column_mut(j);
        for i in (0..n).rev() {
            let near = if i + 1 < n { above[i] * x[i + 1] } else { T::ZERO };
            let far = if i + 2 < n { below[i] * x[i + 2] } else { T::ZERO };
            x[i] = (x[i] - near - far).over(diagonal[i]);
        }
    }
    0
}
