//! The Schur decomposition, by the shifted QR iteration. It makes the choices of `lahqr`, on which
//! the order of the eigenvalues depends.

use std::ops::Range;

use num_complex::Complex64;

use super::field::Field;
use super::hessenberg::{Isolation, hessenberg};
use super::matrix::Matrix;
use super::orthogonal::product;
use super::reflector::Reflector;
use super::rotation::Rotation;

const SWEEPS_PER_ROW: usize = 30;
/// After this many sweeps without progress, an unusual shift breaks the symmetry.
const SWEEPS_PER_UNUSUAL_SHIFT: usize = 10;
const NEGLIGIBLE: f64 = 1e-290;

/// `z * t * z^H`. A real `t` keeps a block of two rows for each pair of complex eigenvalues.
pub(crate) struct Schur<T> {
    pub t: Matrix<T>,
    pub z: Matrix<T>,
}

/// `gees`. `None` when `a` is not finite or the iteration does not converge.
pub(crate) fn schur<T: QrSweep>(mut a: Matrix<T>, epsilon: f64) -> Option<Schur<T>> {
    if !a.is_finite() {
        return None;
    }
    let scale = a.moderate();
    let isolation = Isolation::new(&mut a);
    let Schur { t, mut z } = Schur::new(a, isolation.active.clone(), epsilon)?;
    isolation.restore(&mut z);
    Some(Schur { t: t.map(|x| x.times(scale)), z })
}

impl<T: QrSweep> Schur<T> {
    /// Decomposes a matrix that is triangular outside `active`.
    pub fn new(mut a: Matrix<T>, active: Range<usize>, epsilon: f64) -> Option<Self> {
        let n = a.rows();
        let z = product(&hessenberg(&mut a, active.clone()), n, n);
        let t = Matrix::from_fn(n, n, |i, j| if i <= j + 1 { a[(i, j)] } else { T::ZERO });
        let mut schur = Self { t, z };
        let (mut end, mut sweeps) = (active.end, 0);
        while end > active.start {
            let split = (active.start + 1..end).rfind(|&k| schur.is_negligible(k, epsilon));
            if let Some(k) = split {
                schur.t[(k, k - 1)] = T::ZERO;
            }
            let block = split.unwrap_or(active.start)..end;
            if T::finish(&mut schur, block.clone(), epsilon) {
                (end, sweeps) = (block.start, 0);
                continue;
            }
            sweeps += 1;
            if sweeps > SWEEPS_PER_ROW * active.len().max(10) {
                return None;
            }
            let shift = match sweeps % (2 * SWEEPS_PER_UNUSUAL_SHIFT) {
                0 => Shift::UnusualFromBottom,
                SWEEPS_PER_UNUSUAL_SHIFT => Shift::UnusualFromTop,
                _ => Shift::Usual,
            };
            T::sweep(&mut schur, block, shift, epsilon);
        }
        Some(schur)
    }

    /// In the order of the diagonal; of a conjugate pair, the one above the real axis comes first.
    pub fn eigenvalues(&self) -> Vec<Complex64> {
        let (t, n) = (&self.t, self.t.rows());
        let mut values: Vec<_> = (0..n).map(|k| t[(k, k)].to_complex()).collect();
        for k in (1..n).filter(|&k| t[(k, k - 1)] != T::ZERO) {
            let height = t[(k, k - 1)].size().sqrt() * t[(k - 1, k)].size().sqrt();
            (values[k - 1].im, values[k].im) = (height, -height);
        }
        values
    }

    /// The test of Ahues and Tisseur on the element left of the diagonal in row `k`.
    fn is_negligible(&self, k: usize, epsilon: f64) -> bool {
        let t = &self.t;
        let (below, above) = (t[(k, k - 1)].size(), t[(k - 1, k)].size());
        let mut around = t[(k - 1, k - 1)].size() + t[(k, k)].size();
        if around == 0.0 {
            let neighbours = [k - 1, k + 1].into_iter().filter(|i| (1..t.rows()).contains(i));
            around = neighbours.map(|i| t[(i, i - 1)].size()).sum();
        }
        let (corner, gap) = (t[(k, k)].size(), (t[(k - 1, k - 1)] - t[(k, k)]).size());
        let scale = corner.max(gap) + below.max(above);
        let bound = NEGLIGIBLE.max(epsilon * corner.min(gap) * (corner.max(gap) / scale));
        below <= NEGLIGIBLE
            || (below <= epsilon * around && below.min(above) * (below.max(above) / scale) <= bound)
    }

    /// Applies the reflector that zeroes `first_column` at row `start`, then chases the bulge that
    /// this makes down to `end`.
    fn chase(&mut self, start: usize, end: usize, first_column: &[T]) {
        let n = self.t.rows();
        for k in start..end - 1 {
            let rows = k..end.min(k + first_column.len());
            let x = if k == start { first_column } else { &self.t.column(k - 1)[rows.clone()] };
            let (reflector, beta) = Reflector::zeroing(k, x);
            if k > start {
                self.t.column_mut(k - 1)[rows.clone()].fill(T::ZERO);
                self.t[(k, k - 1)] = beta.into();
            } else if k > 0 {
                self.t[(k, k - 1)] *= T::ONE - reflector.tau.conjugate();
            }
            reflector.apply_adjoint_left(&mut self.t, k..n);
            reflector.apply_right(&mut self.t, 0..end.min(rows.end + 1));
            reflector.apply_right(&mut self.z, 0..n);
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Shift {
    Usual,
    UnusualFromTop,
    UnusualFromBottom,
}

/// What differs between the real and the complex iteration.
pub(crate) trait QrSweep: Field {
    /// Brings `block` into its final form, if it is small enough for that.
    fn finish(schur: &mut Schur<Self>, block: Range<usize>, epsilon: f64) -> bool;
    fn sweep(schur: &mut Schur<Self>, block: Range<usize>, shift: Shift, epsilon: f64);
}

/// Francis's double shift.
impl QrSweep for f64 {
    fn finish(Schur { t, z }: &mut Schur<f64>, block: Range<usize>, epsilon: f64) -> bool {
        if block.len() == 2 {
            let (j, k) = (block.start, block.start + 1);
            let (rotation, pair) =
                standardize([t[(j, j)], t[(j, k)], t[(k, j)], t[(k, k)]], epsilon);
            rotation.apply_to_rows(t, j, k, k + 1..t.columns());
            rotation.apply_to_columns(t, j, k);
            rotation.apply_to_columns(z, j, k);
            [t[(j, j)], t[(j, k)], t[(k, j)], t[(k, k)]] = pair;
        }
        block.len() <= 2
    }

    fn sweep(schur: &mut Schur<f64>, block: Range<usize>, shift: Shift, epsilon: f64) {
        let (t, first, last) = (&schur.t, block.start, block.end - 1);
        let unusual = |corner: f64, k: usize| {
            let size = t[(k + 1, k)].abs() + t[(k + 2, k + 1)].abs();
            [corner + 0.75 * size, -0.4375 * size, size, corner + 0.75 * size]
        };
        let shift = double_shift(match shift {
            Shift::Usual => {
                [t[(last - 1, last - 1)], t[(last - 1, last)], t[(last, last - 1)], t[(last, last)]]
            }
            Shift::UnusualFromTop => unusual(t[(first, first)], first),
            Shift::UnusualFromBottom => unusual(t[(last, last)], last - 2),
        });
        let first_column = |k: usize| {
            let offset = t[(k, k)] - shift.re;
            let scale = offset.abs() + shift.im + t[(k + 1, k)].abs();
            let below = t[(k + 1, k)] / scale;
            [
                below * t[(k, k + 1)] + offset * (offset / scale) + shift.im * (shift.im / scale),
                below * (offset + (t[(k + 1, k + 1)] - shift.re)),
                below * t[(k + 2, k + 1)],
            ]
        };
        // Two small couplings in a row let the sweep start lower.
        let can_start_at = |&k: &usize| {
            let [x, y, z] = first_column(k).map(f64::abs);
            let diagonal = t[(k - 1, k - 1)].abs() + t[(k, k)].abs() + t[(k + 1, k + 1)].abs();
            t[(k, k - 1)].abs() * (y + z) <= epsilon * x * diagonal
        };
        let start = (first + 1..last - 1).rfind(can_start_at).unwrap_or(first);
        let column = first_column(start);
        schur.chase(start, block.end, &column);
    }
}

/// Of the eigenvalues of `[[a, b], [c, d]]`, the one above the real axis, or else the one nearer `d`.
fn double_shift(pair: [f64; 4]) -> Complex64 {
    let scale: f64 = pair.iter().map(|x| x.abs()).sum();
    let [a, b, c, d] = pair.map(|x| x / scale);
    let mean = (a + d) / 2.0;
    let determinant = (a - mean) * (d - mean) - b * c;
    let root = determinant.abs().sqrt();
    if determinant >= 0.0 {
        Complex64::new(mean, root) * scale
    } else {
        Complex64::from(if d >= mean { mean + root } else { mean - root }) * scale
    }
}

/// Rotates `[[a, b], [c, d]]`, where `c` is not zero, until it is triangular or has an equal diagonal
/// and other elements of opposite signs.
fn standardize([a, b, c, d]: [f64; 4], epsilon: f64) -> (Rotation, [f64; 4]) {
    if b == 0.0 {
        return (Rotation { cos: 0.0, sin: 1.0 }, [d, -c, 0.0, a]);
    }
    if a == d && (b < 0.0) != (c < 0.0) {
        return (Rotation::IDENTITY, [a, b, c, d]);
    }
    let half_gap = 0.5 * (a - d);
    let scale = half_gap.abs().max(b.abs()).max(c.abs());
    let discriminant = half_gap / scale * half_gap + b / scale * c;
    if discriminant >= 4.0 * epsilon {
        let step = half_gap + (scale.sqrt() * discriminant.sqrt()).copysign(half_gap);
        let length = libm::hypot(c, step);
        return (
            Rotation { cos: step / length, sin: c / length },
            [d + step, b - c, 0.0, d - b / step * c],
        );
    }

    // The eigenvalues are complex or close: equalize the diagonal, and look again.
    let length = libm::hypot(b + c, a - d);
    let cos = (0.5 * (1.0 + (b + c).abs() / length)).sqrt();
    let first = Rotation { cos, sin: -half_gap / (length * cos) * (b + c).signum() };
    let ((a, b), (c, d)) = (first.apply(a, b), first.apply(c, d));
    let ((a, c), (b, d)) = (first.apply(a, c), first.apply(b, d));
    let mean = 0.5 * (a + d);
    if c == 0.0 || (b != 0.0 && (b < 0.0) != (c < 0.0)) {
        return (first, [mean, b, c, mean]);
    }
    let (root_b, root_c, root_sum) = (b.abs().sqrt(), c.abs().sqrt(), (b + c).abs().sqrt());
    let spread = (root_b * root_c).copysign(c);
    let (cos, sin) =
        Rotation { cos: root_b / root_sum, sin: -root_c / root_sum }.apply(first.cos, first.sin);
    (Rotation { cos, sin }, [mean + spread, b - c, 0.0, mean - spread])
}

/// Wilkinson's single shift. The elements below the diagonal are kept real.
impl QrSweep for Complex64 {
    fn finish(_: &mut Schur<Self>, block: Range<usize>, _: f64) -> bool {
        block.len() == 1
    }

    fn sweep(schur: &mut Schur<Self>, block: Range<usize>, shift: Shift, epsilon: f64) {
        let (t, first, last) = (&schur.t, block.start, block.end - 1);
        let shift = match shift {
            Shift::Usual => single_shift([
                t[(last - 1, last - 1)],
                t[(last - 1, last)],
                t[(last, last - 1)],
                t[(last, last)],
            ]),
            Shift::UnusualFromTop => t[(first, first)] + 0.75 * t[(first + 1, first)].size(),
            Shift::UnusualFromBottom => t[(last, last)] + 0.75 * t[(last, last - 1)].size(),
        };
        let can_start_at = |&k: &usize| {
            let diagonal = t[(k, k)].size() + t[(k + 1, k + 1)].size();
            t[(k, k - 1)].size() * t[(k + 1, k)].size()
                <= epsilon * (t[(k, k)] - shift).size() * diagonal
        };
        let start = (first + 1..last).rfind(can_start_at).unwrap_or(first);
        let column = [t[(start, start)] - shift, t[(start + 1, start)]];
        schur.chase(start, block.end, &column);
        for k in first + 1..=last {
            let below = schur.t[(k, k - 1)];
            if below.im != 0.0 {
                let phase = below / below.modulus();
                schur.t.scale_row(k, phase.conj());
                schur.t.scale_column(k, phase);
                schur.z.scale_column(k, phase);
                schur.t[(k, k - 1)] = below.modulus().into();
            }
        }
    }
}

/// The eigenvalue of `[[a, b], [c, d]]` that is nearer `d`.
fn single_shift([a, b, c, d]: [Complex64; 4]) -> Complex64 {
    let coupling = square_root(b) * square_root(c);
    if coupling.size() == 0.0 {
        return d;
    }
    let half_gap = (a - d) * 0.5;
    let scale = coupling.size().max(half_gap.size());
    let (x, y) = (half_gap / scale, coupling / scale);
    let root = square_root(x * x + y * y) * scale;
    let root = if (x.conj() * root).re < 0.0 { -root } else { root };
    d - coupling * coupling.over(half_gap + root)
}

fn square_root(x: Complex64) -> Complex64 {
    let larger = (0.5 * (x.modulus() + x.re.abs())).sqrt();
    if larger == 0.0 {
        Complex64::ZERO
    } else if x.re >= 0.0 {
        Complex64::new(larger, x.im / (2.0 * larger))
    } else {
        Complex64::new(x.im.abs() / (2.0 * larger), larger.copysign(x.im))
    }
}
