//! The eigenproblem of a symmetric or Hermitian matrix.

use kernels::columns::Rotations;

use super::field::{Field, hypot, position_of_largest};
use super::matrix::Matrix;
use super::orthogonal::product;
use super::rotation::Rotation;
use super::solve::Triangle;
use super::tridiagonal::{Tridiagonal, tridiagonalize};

const SWEEPS_PER_EIGENVALUE: usize = 30;

/// `syevd`: the eigenvalues in ascending order, and the eigenvectors as columns, which have no rows unless they are wanted.
/// `None` when the triangle is not finite or the iteration does not converge.
pub(crate) fn hermitian_eigen<T: Field>(
    mut a: Matrix<T>,
    triangle: Triangle,
    wants_vectors: bool,
    epsilon: f64,
) -> Option<(Vec<f64>, Matrix<T>)> {
    let n = a.rows();
    for j in 0..n {
        a.column_mut(j)[if triangle == Triangle::Lower { 0..j } else { j + 1..n }].fill(T::ZERO);
    }
    if !a.is_finite() {
        return None;
    }
    let scale = a.moderate();
    let Tridiagonal { diagonal, beside, mut reflectors } = tridiagonalize(&mut a, triangle);
    if triangle == Triangle::Upper {
        reflectors.reverse();
    }
    let mut vectors = if wants_vectors { product(&reflectors, n, n) } else { Matrix::zeros(0, n) };
    if triangle == Triangle::Upper {
        vectors.flip();
    }
    let mut iteration = ImplicitQl {
        d: diagonal,
        e: beside,
        vectors: vectors.rotations(),
        roundoff: epsilon / 2.0,
    };
    iteration.diagonalize()?;
    let ImplicitQl { d: mut values, vectors: rotations, .. } = iteration;
    rotations.finish();
    for i in 0..n {
        let smallest = i + position_of_largest(values[i..].iter().map(|value| -value));
        values.swap(i, smallest);
        vectors.swap_columns(i, smallest);
    }
    Some((values.into_iter().map(|value| value * scale).collect(), vectors))
}

/// The implicit QL and QR iterations with Wilkinson's shift. They make the choices of `steqr`, on
/// which the signs of the eigenvectors depend.
struct ImplicitQl<'a> {
    d: Vec<f64>,
    e: Vec<f64>,
    vectors: Rotations<'a>,
    roundoff: f64,
}

/// The neighbour of `from` on the way to `to`.
fn toward(from: usize, to: usize) -> usize {
    if from < to { from + 1 } else { from - 1 }
}

impl ImplicitQl<'_> {
    fn diagonalize(&mut self) -> Option<()> {
        let n = self.d.len();
        let mut sweeps_left = SWEEPS_PER_EIGENVALUE * n;
        let mut first = 0;
        while first < n {
            let last = self.end_of_block(first, n - 1);
            // Eigenvalues appear at the end that has the smaller diagonal element.
            let (mut near, far) = if self.d[last].abs() < self.d[first].abs() {
                (last, first)
            } else {
                (first, last)
            };
            while near != far {
                let end = self.end_of_block(near, far);
                match near.abs_diff(end) {
                    0 => near = toward(near, far),
                    1 => self.diagonalize_pair(near.min(end)),
                    _ => {
                        sweeps_left = sweeps_left.checked_sub(1)?;
                        self.sweep(near, end);
                    }
                }
            }
            first = last + 1;
        }
        Some(())
    }

    /// Walks from `at` to `limit` until a negligible coupling, which it zeroes.
    fn end_of_block(&mut self, mut at: usize, limit: usize) -> usize {
        while at != limit {
            let next = toward(at, limit);
            let bound = self.roundoff * self.roundoff * (self.d[at] * self.d[next]).abs();
            let coupling = &mut self.e[at.min(next)];
            if *coupling * *coupling <= bound + f64::MIN_POSITIVE {
                *coupling = 0.0;
                break;
            }
            at = next;
        }
        at
    }

    /// Solves the block of two rows at `k`; the eigenvalue of larger magnitude comes first.
    fn diagonalize_pair(&mut self, k: usize) {
        let (a, b, c) = (self.d[k], self.e[k], self.d[k + 1]);
        let (sum, difference) = (a + c, a - c);
        let gap = hypot(difference, 2.0 * b);
        let larger = 0.5 * if sum < 0.0 { sum - gap } else { sum + gap };
        (self.d[k], self.d[k + 1], self.e[k]) = (larger, (a / larger) * c - (b / larger) * b, 0.0);
        let pivot = if difference < 0.0 { difference - gap } else { difference + gap };
        let (cos, sin) = if pivot.abs() > (2.0 * b).abs() {
            let (Rotation { cos, sin }, _) = Rotation::zeroing(pivot, -2.0 * b);
            (sin, cos)
        } else {
            let (Rotation { cos, sin }, _) = Rotation::zeroing(2.0 * b, -pivot);
            (cos, sin)
        };
        let (cos, sin) = if (sum < 0.0) == (difference < 0.0) { (-sin, cos) } else { (cos, sin) };
        Rotation { cos, sin }.queue(&mut self.vectors, k, k + 1);
    }

    /// Chases a bulge from `far` to `near`, with the shift that the rows at `near` suggest.
    fn sweep(&mut self, near: usize, far: usize) {
        let (d, e, vectors) = (&mut self.d[..], &mut self.e[..], &mut self.vectors);
        let second = toward(near, far);
        let near_coupling = near.min(second);
        let slope = (d[second] - d[near]) / (2.0 * e[near_coupling]);
        let mut g =
            d[far] - d[near] + e[near_coupling] / (slope + hypot(slope, 1.0).copysign(slope));
        let (mut rotation, mut change) = (Rotation { cos: 1.0, sin: 1.0 }, 0.0);
        let (mut at, mut behind) = (far, None);
        while at != near {
            let next = toward(at, near);
            let coupling = at.min(next);
            let (bulge, b) = (rotation.sin * e[coupling], rotation.cos * e[coupling]);
            let length;
            (rotation, length) = Rotation::zeroing(g, bulge);
            if let Some(behind) = behind.replace(coupling) {
                e[behind] = length;
            }
            let shifted = d[at] - change;
            let r = (d[next] - shifted) * rotation.sin + 2.0 * rotation.cos * b;
            change = rotation.sin * r;
            d[at] = shifted + change;
            g = rotation.cos * r - b;
            rotation.queue(vectors, at, next);
            at = next;
        }
        d[near] -= change;
        e[near_coupling] = g;
    }
}
