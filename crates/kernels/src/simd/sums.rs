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

/// The first of [`SQUARE`] rows, and their stride.
pub(crate) type Factors<T> = (*const T, isize);

/// Adds the products of the first `length` elements of two rows to each sum.
///
/// # Safety
/// Those elements are valid.
pub(crate) unsafe fn add_products<T: Accumulator>(
    level: Level,
    [a, b]: [Factors<T>; 2],
    length: usize,
    sums: &mut [T; SQUARE],
) {
    multiversion! {
        unsafe fn run<T: Accumulator>(a: Factors<T>, b: Factors<T>, length: usize, sums: &mut [T; SQUARE]) {
            // SAFETY: the caller vouches for the rows, and this code is compiled for `Target`.
            unsafe {
                match b.1 {
                    0 => extend_chains::<T, Target, true>(a, b, length, sums),
                    _ => extend_chains::<T, Target, false>(a, b, length, sums),
                }
            }
        }
    }
    // SAFETY: the caller vouches for the rows.
    unsafe { run::<T>(level)(a, b, length, sums) };
}

/// With `SHARED`, all rows of `b` are the same one.
#[inline(always)]
unsafe fn extend_chains<T: Accumulator, I: Isa, const SHARED: bool>(
    a: Factors<T>,
    b: Factors<T>,
    length: usize,
    sums: &mut [T; SQUARE],
) {
    let (left, right) = (lines(a.0, a.1), lines(b.0, if SHARED { 0 } else { b.1 }));
    let mut chains = *sums;
    // An integer sum has no order to keep, so the compiler vectorises the plain loop along the rows.
    let whole = if T::ROUNDS { length - length % SQUARE } else { 0 };
    // SAFETY: the caller vouches for the instruction set, and for `length` elements of each row.
    unsafe {
        for at in (0..whole).step_by(SQUARE) {
            let factors = match SHARED {
                true => std::array::from_fn(|k| [*b.0.add(at + k); SQUARE]),
                false => I::columns(right, at),
            };
            for (column, factors) in I::columns(left, at).into_iter().zip(factors) {
                chains = add_lane_products::<T, I>(chains, column, factors);
            }
        }
        for k in whole..length {
            for (row, sum) in chains.iter_mut().enumerate() {
                *sum = sum.add_product(*left[row].add(k), *right[row].add(k));
            }
        }
    }
    *sums = chains;
}

/// In explicit vectors, since the compiler may take the columns apart again.
///
/// # Safety
/// The processor has the instruction set.
#[inline(always)]
unsafe fn add_lane_products<T: Accumulator, I: Isa>(
    mut sums: [T; SQUARE],
    a: [T; SQUARE],
    b: [T; SQUARE],
) -> [T; SQUARE] {
    let lanes = T::Vector::<I::Narrow>::LANES;
    for at in (0..SQUARE).step_by(lanes) {
        // SAFETY: a narrow vector's lanes divide the side of a square.
        unsafe {
            let [sum, a, b] =
                [&sums, &a, &b].map(|row| T::Vector::<I::Narrow>::load(row.as_ptr().add(at)));
            sum.add_product(a, b).store(sums.as_mut_ptr().add(at));
        }
    }
    sums
}
