//! Triangular and tridiagonal solves.

use kernels::columns::{Block, Product};
use kernels::simd::Level;

use super::field::{Field, divide};
use super::matrix::{Matrix, panels};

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

/// The system `op(a) * x = b` or `x * op(a) = b`, in which `a` is triangular.
#[derive(Clone, Copy)]
pub(crate) struct TriangularSystem {
    pub side: Side,
    pub triangle: Triangle,
    pub transposition: Transposition,
    pub unit_diagonal: bool,
}

impl TriangularSystem {
    pub(super) fn is_transposed(self) -> bool {
        self.transposition != Transposition::None
    }

    /// `trsm`. The solution replaces `x`, which is `b` for a system from the right, and else its transpose.
    pub(super) fn solve<T: Field>(self, a: Block<'_, T>, x: &mut Matrix<T>) {
        // Transposing both sides turns a system from the left into one from the right.
        let transposes = self.is_transposed() != (self.side == Side::Left);
        let a = if transposes { a.transposed() } else { a };
        let a = if self.transposition == Transposition::Adjoint { a.conjugated() } else { a };
        let goes_forward = (self.triangle == Triangle::Upper) != transposes;
        let (rows, n) = (0..x.rows(), x.columns());
        if rows.is_empty() {
            return;
        }
        for steps in panels(n) {
            let (own, done) = match goes_forward {
                true => (steps.clone(), 0..steps.start),
                false => (n - steps.end..n - steps.start, n - steps.start..n),
            };
            if !done.is_empty() {
                Product::new(
                    Level::best(),
                    x.block().part(rows.clone(), done.clone()),
                    a.part(done, own.clone()),
                )
                .subtract_from(x.part_mut(rows.clone(), own.clone()));
            }
            for step in steps {
                let j = if goes_forward { step } else { n - 1 - step };
                let others = if goes_forward { own.start..j } else { j + 1..own.end };
                x.subtract_columns(rows.clone(), j, others, |_, k| a.get(k, j));
                if !self.unit_diagonal {
                    divide(x.column_mut(j), a.get(j, j));
                }
            }
        }
    }
}

/// `gtsv`: elimination with partial pivoting. The solution replaces `b`, and the three diagonals of
/// the upper factor replace `diagonal`, `above` and `below`. Returns 0, or the position of a zero pivot, counted
/// from 1.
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
