//! Elimination on small real matrices, one in each lane. The elements of a group of them are in row-major order.

use crate::simd::doubles::{self, Doubles, DoublesOf};
use crate::simd::multiversion;

pub const LANES: usize = doubles::LANES;

/// The same element of each matrix.
pub type Lanes = [f64; LANES];

/// `target -= factor * source`, with both roundings.
#[inline(always)]
fn subtract_multiple<D: Doubles>(target: &mut [Lanes], factor: D, source: &[Lanes]) {
    for (x, y) in target.iter_mut().zip(source) {
        *x = (D::new(*x) - factor * D::new(*y)).lanes();
    }
}

multiversion! {
    /// LU with partial pivoting, in the first `live` lanes. `pivots` gets the row that each step swapped in.
    pub fn lu(a: &mut [Lanes], columns: usize, live: usize, pivots: &mut [Lanes]) {
        type D = DoublesOf<Target>;
        let rows = a.len() / columns;
        for (k, pivots) in pivots.iter_mut().enumerate() {
            let mut divisors = [1.0; LANES];
            for lane in 0..live.min(LANES) {
                let (mut best, mut largest) = (k, a[k * columns + k][lane].abs());
                for i in k + 1..rows {
                    let size = a[i * columns + k][lane].abs();
                    (best, largest) = std::hint::select_unpredictable(size > largest, (i, size), (best, largest));
                }
                for j in 0..columns {
                    let moved = a[best * columns + j][lane];
                    a[best * columns + j][lane] = std::mem::replace(&mut a[k * columns + j][lane], moved);
                }
                pivots[lane] = best as f64;
                if largest != 0.0 {
                    divisors[lane] = a[k * columns + k][lane];
                }
            }
            let (pivot_row, below) = a[k * columns..].split_at_mut(columns);
            for i in 0..rows - k - 1 {
                let row = &mut below[i * columns..][k..columns];
                let multiplier = D::new(row[0]) / D::new(divisors);
                row[0] = multiplier.lanes();
                subtract_multiple(&mut row[1..], multiplier, &pivot_row[k + 1..]);
            }
        }
    }
}

multiversion! {
    /// The upper Cholesky factor replaces that triangle. Where it fails, the diagonal is no longer positive.
    pub fn cholesky(a: &mut [Lanes], n: usize) {
        type D = DoublesOf<Target>;
        for k in 0..n {
            let (done, below) = a[k * n..].split_at_mut(n);
            let root = D::new(done[k]).sqrt();
            done[k] = root.lanes();
            for x in &mut done[k + 1..] {
                *x = (D::new(*x) / root).lanes();
            }
            for i in k + 1..n {
                subtract_multiple(&mut below[(i - k - 1) * n..][i..n], D::new(done[i]), &done[i..]);
            }
        }
    }
}

multiversion! {
    /// Solves `lower * x = b` in place, where `b` has `n` rows.
    pub fn substitute(lower: &[Lanes], n: usize, unit_diagonal: bool, b: &mut [Lanes]) {
        type D = DoublesOf<Target>;
        let columns = b.len() / n;
        for k in 0..n {
            let (done, below) = b[k * columns..].split_at_mut(columns);
            if !unit_diagonal {
                for x in &mut *done {
                    *x = (D::new(*x) / D::new(lower[k * n + k])).lanes();
                }
            }
            for i in k + 1..n {
                subtract_multiple(&mut below[(i - k - 1) * columns..], D::new(lower[i * n + k]), done);
            }
        }
    }
}
