//! The singular values of a real bidiagonal matrix, by the QR iteration of Demmel and Kahan. It makes
//! the choices of `bdsqr`, on which the signs of the singular vectors depend.

use kernels::columns::Rotations;

use super::field::{Field, hypot, position_of_largest};
use super::matrix::Matrix;
use super::rotation::Rotation;

const SWEEPS_PER_VALUE: usize = 30;

/// The product `u * B * v^H`, where `B` has the diagonal `d` and `e` above it.
pub(super) struct Bidiagonal<T> {
    pub d: Vec<f64>,
    pub e: Vec<f64>,
    pub u: Matrix<T>,
    pub v: Matrix<T>,
}

impl<T: Field> Bidiagonal<T> {
    /// The adjoint of the product, again with `e` above the diagonal.
    pub fn adjoint(self) -> Self {
        let Self { mut d, mut e, u: v, v: mut u } = self;
        for i in 0..e.len() {
            let rotation;
            (rotation, d[i]) = Rotation::zeroing(d[i], e[i]);
            (e[i], d[i + 1]) = rotation.apply(0.0, d[i + 1]);
            rotation.apply_to_columns(&mut u, i, i + 1);
        }
        Self { d, e, u, v }
    }

    /// Leaves the singular values in `d`, in descending order. `None` if they do not converge.
    pub fn diagonalize(&mut self, epsilon: f64) -> Option<()> {
        let (u, v) = (self.u.rotations(), self.v.rotations());
        let mut iteration = Iteration { d: &mut self.d, e: &mut self.e, u, v };
        iteration.converge(epsilon)?;
        iteration.u.finish();
        iteration.v.finish();
        self.sort();
        Some(())
    }

    fn sort(&mut self) {
        for (i, value) in self.d.iter_mut().enumerate() {
            if *value < 0.0 {
                self.v.scale_column(i, -T::ONE);
            }
            *value = value.abs();
        }
        for last in (1..self.d.len()).rev() {
            let smallest =
                last - position_of_largest(self.d[..=last].iter().rev().map(|value| -value));
            self.d.swap(smallest, last);
            self.u.swap_columns(smallest, last);
            self.v.swap_columns(smallest, last);
        }
    }
}

struct Iteration<'a> {
    d: &'a mut [f64],
    e: &'a mut [f64],
    u: Rotations<'a>,
    v: Rotations<'a>,
}

impl Iteration<'_> {
    fn converge(&mut self, epsilon: f64) -> Option<()> {
        let n = self.d.len();
        let roundoff = epsilon / 2.0;
        let tolerance = roundoff * (1.0 / roundoff.sqrt().sqrt().sqrt()).clamp(10.0, 100.0);
        let smallest = lower_bounds(self.d, self.e).fold(f64::INFINITY, f64::min);
        let threshold = (tolerance * smallest / (n as f64).sqrt()).max(1e-290);
        let mut sweeps_left = SWEEPS_PER_VALUE * n;
        let (mut end, mut previous, mut upward) = (n, 0..0, false);
        while end > 1 {
            let start = (1..end).rfind(|&i| self.e[i - 1].abs() <= threshold).unwrap_or(0);
            if end - start == 2 {
                self.diagonalize_pair(start);
            }
            if end - start <= 2 {
                end = start;
                continue;
            }
            if start >= previous.end || end <= previous.start {
                upward = self.d[start].abs() < self.d[end - 1].abs();
            }
            let mut block = Block::new(self, start, end, upward);
            if let Some(smallest) = block.smallest_or_split(tolerance) {
                sweeps_left = sweeps_left.checked_sub(1)?;
                previous = start..end;
                match block.shift(
                    n as f64 * tolerance * smallest,
                    roundoff.max(tolerance / 100.0),
                    roundoff,
                ) {
                    Some(shift) => block.sweep(shift),
                    None => block.sweep_without_shift(),
                }
            }
        }
        Some(())
    }

    fn diagonalize_pair(&mut self, k: usize) {
        let pair = PairSvd::new(self.d[k], self.e[k], self.d[k + 1]);
        (self.d[k], self.d[k + 1]) = (pair.larger, pair.smaller);
        pair.left.queue(&mut self.u, k, k + 1);
        pair.right.queue(&mut self.v, k, k + 1);
    }
}

/// For each leading block, an estimate of its smallest singular value.
fn lower_bounds(d: &[f64], e: &[f64]) -> impl Iterator<Item = f64> {
    d.iter().enumerate().scan(0.0, |bound: &mut f64, (i, d)| {
        *bound = match i {
            0 => d.abs(),
            _ if *bound == 0.0 => 0.0,
            _ => d.abs() * (*bound / (*bound + e[i - 1].abs())),
        };
        Some(*bound)
    })
}

/// An unreduced block, seen so that a bulge always moves down. For an upward sweep it is reversed,
/// which exchanges left and right, until it is dropped.
struct Block<'a, 'm> {
    d: &'a mut [f64],
    e: &'a mut [f64],
    left: &'a mut Rotations<'m>,
    right: &'a mut Rotations<'m>,
    start: usize,
    upward: bool,
}

impl Block<'_, '_> {
    fn turn(&mut self) {
        if self.upward {
            self.d.reverse();
            self.e.reverse();
            std::mem::swap(&mut self.left, &mut self.right);
        }
    }
}

impl Drop for Block<'_, '_> {
    fn drop(&mut self) {
        self.turn();
    }
}

impl<'a, 'm> Block<'a, 'm> {
    fn new(whole: &'a mut Iteration<'m>, start: usize, end: usize, upward: bool) -> Self {
        let Iteration { d, e, u: left, v: right } = whole;
        let mut block =
            Self { d: &mut d[start..end], e: &mut e[start..end - 1], left, right, start, upward };
        block.turn();
        block
    }

    /// An estimate of the smallest singular value, unless a coupling is negligible. That one is zeroed.
    fn smallest_or_split(&mut self, tolerance: f64) -> Option<f64> {
        let last = self.e.len() - 1;
        let mut smallest = f64::INFINITY;
        let negligible = if self.e[last].abs() <= tolerance * self.d[last + 1].abs() {
            Some(last)
        } else {
            lower_bounds(self.d, self.e).enumerate().position(|(i, bound)| {
                smallest = smallest.min(bound);
                i <= last && self.e[i].abs() <= tolerance * bound
            })
        };
        negligible.map(|i| self.e[i] = 0.0).is_none().then_some(smallest)
    }

    /// `None` where a shift would spoil the relative accuracy of the smallest value, or do nothing.
    fn shift(&self, allowed_error: f64, shift_error: f64, roundoff: f64) -> Option<f64> {
        let largest = self
            .d
            .iter()
            .chain(&*self.e)
            .fold(0.0, |most, x| if x.abs() > most { x.abs() } else { most });
        let last = self.e.len() - 1;
        let shift = PairSvd::new(self.d[last], self.e[last], self.d[last + 1]).smaller.abs();
        let ratio = shift / self.d[0];
        (allowed_error / largest > shift_error && ratio * ratio >= roundoff).then_some(shift)
    }

    fn rotate_vectors(&mut self, i: usize, left: Rotation, right: Rotation) {
        let column = |i| self.start + if self.upward { self.e.len() - i } else { i };
        let (j, k) = (column(i), column(i + 1));
        left.queue(self.left, j, k);
        right.queue(self.right, j, k);
    }

    fn sweep(&mut self, shift: f64) {
        let last = self.e.len() - 1;
        let mut f = (self.d[0].abs() - shift) * (self.d[0].signum() + shift / self.d[0]);
        let mut bulge = self.e[0];
        for i in 0..=last {
            let (right, length) = Rotation::zeroing(f, bulge);
            if i > 0 {
                self.e[i - 1] = length;
            }
            (f, self.e[i]) = right.apply(self.d[i], self.e[i]);
            (bulge, self.d[i + 1]) = right.apply(0.0, self.d[i + 1]);
            let left;
            (left, self.d[i]) = Rotation::zeroing(f, bulge);
            (f, self.d[i + 1]) = left.apply(self.e[i], self.d[i + 1]);
            if i < last {
                (bulge, self.e[i + 1]) = left.apply(0.0, self.e[i + 1]);
            }
            self.rotate_vectors(i, left, right);
        }
        self.e[last] = f;
    }

    fn sweep_without_shift(&mut self) {
        let last = self.e.len() - 1;
        let (mut left, mut right) = (Rotation::IDENTITY, Rotation::IDENTITY);
        for i in 0..=last {
            let length;
            (right, length) = Rotation::zeroing(self.d[i] * right.cos, self.e[i]);
            if i > 0 {
                self.e[i - 1] = left.sin * length;
            }
            (left, self.d[i]) = Rotation::zeroing(left.cos * length, self.d[i + 1] * right.sin);
            self.rotate_vectors(i, left, right);
        }
        (self.e[last], self.d[last + 1]) = left.apply(0.0, self.d[last + 1] * right.cos);
    }
}

/// The decomposition of `[[f, g], [0, h]]`, with signed singular values.
struct PairSvd {
    larger: f64,
    smaller: f64,
    left: Rotation,
    right: Rotation,
}

impl PairSvd {
    /// `g` is not zero.
    fn new(f: f64, g: f64, h: f64) -> Self {
        if h.abs() > f.abs() {
            let Self { larger, smaller, left, right } = Self::new(h, g, f);
            let mirrored = |Rotation { cos, sin }| Rotation { cos: sin, sin: cos };
            return Self { larger, smaller, left: mirrored(right), right: mirrored(left) };
        }
        if (f / g).abs() < f64::EPSILON / 2.0 {
            let (left, right) =
                (Rotation { cos: 1.0, sin: h / g }, Rotation { cos: f / g, sin: 1.0 });
            return Self { larger: g, smaller: f / g * h, left, right };
        }
        let (gap, slope) = ((f.abs() - h.abs()) / f.abs(), g / f);
        let (outer, inner) = (hypot(2.0 - gap, slope), hypot(gap, slope));
        let growth = 0.5 * (outer + inner);
        let inner_share = if gap == 0.0 { slope.signum() } else { slope / (inner + gap) };
        let twice_tangent = (slope / (outer + 2.0 - gap) + inner_share) * (1.0 + growth);
        let (right, _) = Rotation::zeroing(2.0, twice_tangent);
        let left = Rotation {
            cos: (right.cos + right.sin * slope) / growth,
            sin: h / f * right.sin / growth,
        };
        Self { larger: f * growth, smaller: h / growth, left, right }
    }
}
