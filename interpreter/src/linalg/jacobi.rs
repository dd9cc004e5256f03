//! The Hermitian eigenproblem by Jacobi rotations, in the round-robin order of Brent and Luk.
//!
//! No rotation mixes rows that are not coupled, so unsorted eigenvalues stay within their diagonal block. JAX counts on
//! that when it pads a matrix.

use super::field::Field;
use super::matrix::Matrix;
use super::solve::Triangle;

/// Convergence is quadratic: a dozen sweeps are many.
const MOST_SWEEPS: usize = 100;

/// The eigenvalues, and the eigenvectors as columns. `None` when the triangle is not finite or the iteration does not
/// converge.
pub(crate) fn jacobi_eigen<T: Field>(
    a: &Matrix<T>,
    triangle: Triangle,
    sorted: bool,
) -> Option<(Vec<f64>, Matrix<T>)> {
    let n = a.rows();
    let mut a = Matrix::from_fn(n, n, |i, j| match i == j {
        true => a[(i, i)].re().into(),
        false if (i > j) == (triangle == Triangle::Lower) => a[(i, j)],
        false => a[(j, i)].conjugate(),
    });
    if !a.is_finite() {
        return None;
    }
    let (scale, mut vectors) = (a.moderate(), Matrix::identity(n, n));
    (0..MOST_SWEEPS).find(|_| !sweep(&mut a, &mut vectors))?;

    let mut order: Vec<usize> = (0..n).collect();
    if sorted {
        order.sort_by(|&i, &j| (a[(i, i)].re() + 0.0).total_cmp(&(a[(j, j)].re() + 0.0)));
    }
    let values = order.iter().map(|&i| a[(i, i)].re() * scale).collect();
    Some((values, Matrix::from_fn(n, n, |i, j| vectors[(i, order[j])])))
}

/// Lets each two rows meet once. Returns whether any needed a rotation.
fn sweep<T: Field>(a: &mut Matrix<T>, vectors: &mut Matrix<T>) -> bool {
    // With an odd number of rows, the one that is paired with row `n` sits out.
    let (n, half) = (a.rows(), a.rows().div_ceil(2));
    let mut circle: Vec<usize> = (0..half).chain((half..2 * half).rev()).collect();
    let mut has_rotated = false;
    for _ in 1..2 * half {
        for (&p, &q) in circle.iter().zip(circle.iter().rev()).take(half) {
            has_rotated |= p.max(q) < n && annihilate(a, vectors, p, q);
        }
        circle[1..].rotate_right(1);
    }
    has_rotated
}

/// Makes `a[p, q]` zero by the smallest rotation, unless it is negligible.
fn annihilate<T: Field>(a: &mut Matrix<T>, vectors: &mut Matrix<T>, p: usize, q: usize) -> bool {
    let (first, second, coupling) = (a[(p, p)].re(), a[(q, q)].re(), a[(p, q)]);
    let negligible = f64::EPSILON / 2.0 * first.abs().sqrt() * second.abs().sqrt();
    if coupling.modulus() <= negligible.max(f64::MIN_POSITIVE) {
        return false;
    }
    let beside = if T::IS_COMPLEX { coupling.modulus() } else { coupling.re() };
    let cotangent = (second - first) / (2.0 * beside);
    let sign = if cotangent >= 0.0 { 1.0 } else { -1.0 };
    let tangent = sign / (cotangent.abs() + libm::hypot(1.0, cotangent));
    let cosine = 1.0 / libm::hypot(1.0, tangent);
    let sine = coupling.over(beside.into()).times(tangent * cosine);

    for matrix in [&mut *a, vectors] {
        let (left, right) = matrix.column_pair(p, q);
        for (x, y) in left.iter_mut().zip(right) {
            (*x, *y) = (x.times(cosine) - sine.conjugate() * *y, sine * *x + y.times(cosine));
        }
    }
    for i in 0..a.rows() {
        (a[(p, i)], a[(q, i)]) = (a[(i, p)].conjugate(), a[(i, q)].conjugate());
    }
    (a[(p, q)], a[(q, p)]) = (T::ZERO, T::ZERO);
    (a[(p, p)], a[(q, q)]) =
        ((first - tangent * beside).into(), (second + tangent * beside).into());
    true
}
