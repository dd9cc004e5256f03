//! Sums that each run strictly from left to right, side by side.
//!
//! Squares are transposed in registers, so that a vector takes the next term of several sums at once.

use std::ops::Add;

use bytemuck::Pod;

use super::{Accumulator, Isa, Level, SQUARE, Vector, lines, multiversion, prefetch};
use crate::scratch::CACHE_LINE;

/// Enough independent sums to hide the latency of an addition.
pub(crate) const CHAINS: usize = 2 * SQUARE;

pub(crate) trait Term: Pod + Add<Output = Self> {}

impl<T: Pod + Add<Output = T>> Term for T {}

multiversion! {
    /// Adds the first `length` elements of each run to its sum, and fetches as many from `ahead` on.
    pub(crate) fn add_runs<T: Term>(runs: &[&[T]; CHAINS], length: usize, ahead: Option<*const T>, sums: &mut [T; CHAINS]) {
        let starts = runs.map(|run| run[..length].as_ptr());
        let (groups, mut chains): (&[_], [[T; SQUARE]; 2]) = (starts.as_chunks().0, bytemuck::cast(*sums));
        let whole = length - length % SQUARE;
        for at in (0..whole).step_by(SQUARE) {
            if let Some(ahead) = ahead {
                for byte in (0..size_of::<[[T; SQUARE]; CHAINS]>()).step_by(CACHE_LINE) {
                    prefetch(ahead.wrapping_add(at * CHAINS).wrapping_byte_add(byte));
                }
            }
            for (chains, &group) in chains.iter_mut().zip(groups) {
                // SAFETY: each run has `length` elements, and this code is compiled for `Target`.
                for column in unsafe { Target::columns(group, at) } {
                    *chains = std::array::from_fn(|lane| chains[lane] + column[lane]);
                }
            }
        }
        *sums = bytemuck::cast(chains);
        for (sum, run) in sums.iter_mut().zip(runs) {
            *sum = run[whole..length].iter().fold(*sum, |sum, &term| sum + term);
        }
    }
}

/// The first of [`CHAINS`] rows, and their stride.
pub(crate) type Factors<T> = (*const T, isize);

/// Adds the products of the first `length` elements of two rows to each sum.
///
/// # Safety
/// Those elements are valid.
pub(crate) unsafe fn add_products<T: Accumulator>(
    level: Level,
    [a, b]: [Factors<T>; 2],
    length: usize,
    sums: &mut [T; CHAINS],
) {
    multiversion! {
        fn run<T: Accumulator>(a: Factors<T>, b: Factors<T>, length: usize, sums: &mut [T; CHAINS]) {
            // SAFETY: `add_products` vouches for the rows, and this code is compiled for `Target`.
            unsafe {
                match b.1 {
                    0 => extend_chains::<T, Target, true>(a, b, length, sums),
                    _ => extend_chains::<T, Target, false>(a, b, length, sums),
                }
            }
        }
    }
    run::<T>(level)(a, b, length, sums);
}

/// With `SHARED`, all rows of `b` are the same one.
#[inline(always)]
unsafe fn extend_chains<T: Accumulator, I: Isa, const SHARED: bool>(
    a: Factors<T>,
    b: Factors<T>,
    length: usize,
    sums: &mut [T; CHAINS],
) {
    let row =
        |(first, stride): Factors<T>, row: usize| first.wrapping_offset(row as isize * stride);
    let mut chains: [[T; SQUARE]; 2] = bytemuck::cast(*sums);
    let whole = length - length % SQUARE;
    // SAFETY: the caller vouches for the instruction set, and for `length` elements of each row.
    unsafe {
        for at in (0..whole).step_by(SQUARE) {
            for (group, chains) in chains.iter_mut().enumerate() {
                let left = I::columns(lines(row(a, group * SQUARE), a.1), at);
                let right = match SHARED {
                    true => std::array::from_fn(|k| [*b.0.add(at + k); SQUARE]),
                    false => I::columns(lines(row(b, group * SQUARE), b.1), at),
                };
                for k in 0..SQUARE {
                    *chains = Vector::add_product(*chains, left[k], right[k]);
                }
            }
        }
        *sums = bytemuck::cast(chains);
        for (index, sum) in sums.iter_mut().enumerate() {
            for k in whole..length {
                *sum = sum.add_product(*row(a, index).add(k), *row(b, index).add(k));
            }
        }
    }
}
