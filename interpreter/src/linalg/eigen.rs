//! The eigenproblem of a general matrix.

use num_complex::Complex64;

use super::field::{Field, add_multiple, norm, position_of_largest};
use super::hessenberg::{Isolation, balance};
use super::matrix::Matrix;
use super::schur::{QrSweep, Schur};
use super::solve::Side;

/// With these bounds on divisors and on a vector's elements, back substitution cannot overflow.
const SMALLEST_DIVISOR: f64 = 1e-150;
const LARGEST_ELEMENT: f64 = 1e20;

/// `geev`: the Schur form of the balanced matrix, from which values and vectors are read.
pub(crate) struct Eigen<T> {
    schur: Schur<T>,
    isolation: Isolation,
    balance: Vec<f64>,
    scale: f64,
    epsilon: f64,
}

impl<T: QrSweep> Eigen<T> {
    /// `None` when `a` is not finite or the iteration does not converge.
    pub fn new(mut a: Matrix<T>, epsilon: f64) -> Option<Self> {
        if !a.is_finite() {
            return None;
        }
        let scale = a.moderate();
        let isolation = Isolation::new(&mut a);
        let balance = balance(&mut a, isolation.active.clone());
        let schur = Schur::new(a, isolation.active.clone(), epsilon)?;
        Some(Self { schur, isolation, balance, scale, epsilon })
    }

    pub fn values(&self) -> Vec<Complex64> {
        self.schur.eigenvalues().into_iter().map(|value| value * self.scale).collect()
    }

    /// One column for each eigenvalue, of norm one and with its largest element real.
    pub fn vectors(&self, side: Side) -> Matrix<Complex64> {
        let n = self.schur.t.rows();
        let (mut t, z) = (self.schur.t.map(T::to_complex), self.schur.z.map(T::to_complex));
        // Left vectors are the right vectors of the adjoint, which is upper triangular once flipped.
        if side == Side::Left {
            t = t.adjoint();
            t.flip();
        }
        let mut vectors = Matrix::from_fn(n, n, |_, _| Complex64::from(0.0));
        for (k, value) in self.schur.eigenvalues().into_iter().enumerate() {
            if !T::IS_COMPLEX && value.im < 0.0 {
                let (partner, vector) = vectors.column_pair(k - 1, k);
                vector.iter_mut().zip(partner).for_each(|(x, partner)| *x = partner.conj());
                continue;
            }
            let mut x = vec![Complex64::from(0.0); n];
            let seed = self.seed(k, value, side);
            x[k..k + seed.len()].copy_from_slice(&seed);
            if side == Side::Left {
                x.reverse();
                self.substitute_back(&t, value.conj(), &mut x[..n - k], seed.len());
                x.reverse();
            } else {
                self.substitute_back(&t, value, &mut x[..k + seed.len()], seed.len());
            }
            let vector = vectors.column_mut(k);
            x.iter().enumerate().for_each(|(j, &x)| add_multiple(vector, x, z.column(j)));
            for (x, &scale) in vector.iter_mut().zip(&self.balance) {
                *x *= if side == Side::Left { 1.0 / scale } else { scale };
            }
            Self::normalize(vector);
        }
        self.isolation.restore(&mut vectors);
        vectors
    }

    /// An eigenvector of the diagonal block that starts at `k`, with the phase that `trevc` gives it.
    fn seed(&self, k: usize, value: Complex64, side: Side) -> Vec<Complex64> {
        if T::IS_COMPLEX || value.im == 0.0 {
            return vec![1.0.into()];
        }
        let (above, below) = (self.schur.t[(k, k + 1)].re(), self.schur.t[(k + 1, k)].re());
        let (real, imaginary) = match (side, above.abs() >= below.abs()) {
            (Side::Right, true) => (1.0, value.im / above),
            (Side::Right, false) => (-value.im / below, 1.0),
            (Side::Left, true) => (value.im / above, 1.0),
            (Side::Left, false) => (1.0, -value.im / below),
        };
        vec![real.into(), Complex64::new(0.0, imaginary)]
    }

    /// Completes `x`, whose last `known` elements are set and whose others are zero, to a solution of
    /// `t * x = value * x`.
    fn substitute_back(
        &self,
        t: &Matrix<Complex64>,
        value: Complex64,
        x: &mut [Complex64],
        known: usize,
    ) {
        let floor = (self.epsilon * value.size()).max(SMALLEST_DIVISOR);
        let divisor = |x: Complex64| if x.size() < floor { floor.into() } else { x };
        let mut solved = x.len() - known..x.len();
        while solved.start > 0 {
            for j in solved.clone() {
                let factor = -x[j];
                add_multiple(&mut x[..solved.start], factor, t.column(j));
            }
            let k = solved.start - 1;
            if k > 0 && t[(k, k - 1)].size() != 0.0 {
                let mut top = [t[(k - 1, k - 1)] - value, t[(k - 1, k)], x[k - 1]];
                let mut bottom = [t[(k, k - 1)], t[(k, k)] - value, x[k]];
                if top[0].size() < bottom[0].size() {
                    (top, bottom) = (bottom, top);
                }
                let factor = bottom[0].over(top[0]);
                x[k] = (bottom[2] - factor * top[2]).over(divisor(bottom[1] - factor * top[1]));
                x[k - 1] = (top[2] - top[1] * x[k]).over(top[0]);
                solved = k - 1..k + 1;
            } else {
                x[k] = x[k].over(divisor(t[(k, k)] - value));
                solved = k..k + 1;
            }
            let size = norm(&x[solved.clone()]);
            if size > LARGEST_ELEMENT {
                x.iter_mut().for_each(|x| *x /= size);
            }
        }
    }

    fn normalize(vector: &mut [Complex64]) {
        let length = norm(vector);
        let k = position_of_largest(vector.iter().map(|x| x.modulus()));
        // For a real matrix, the largest element keeps the sign of its real part.
        let sign = if !T::IS_COMPLEX && vector[k].re < 0.0 { -1.0 } else { 1.0 };
        let phase = vector[k].conj() / vector[k].modulus() * sign;
        vector.iter_mut().for_each(|x| *x = *x * phase / length);
        vector[k].im = 0.0;
    }
}
