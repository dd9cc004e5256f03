//! Reductions along the rows of a dense matrix, with the bits of the reference order.

use bytemuck::{Pod, cast_slice, cast_slice_mut, pod_read_unaligned};
use scalar::{Binary, Scalar};

use crate::math::Element;
use crate::simd::{Level, multiversion};

/// No more values than this are folded one after another.
pub const RUN: usize = 256;
/// Enough independent sums to hide the latency of an addition.
const CHAINS: usize = 8;
/// A search tests this many elements at once.
const BLOCK: usize = 64;

/// Takes the rows, their length, the initial value, and the place for one result for each row.
type Rows = fn(&[u8], usize, &[u8], &mut [u8]);

#[derive(Clone, Copy, Debug)]
pub struct RowReducer(Rows);

impl RowReducer {
    /// The fold of each row by `op`, where there is a kernel for it.
    pub fn fold(level: Level, op: Binary, scalar: Scalar) -> Option<RowReducer> {
        use Binary::{Add, And, Maximum, Minimum, Or};
        Some(RowReducer(match (op, scalar) {
            (Add, Scalar::F32) => sums::<f32>(level),
            (Add, Scalar::F64) => sums::<f64>(level),
            (Maximum, Scalar::F32) => extremes::<f32, Greatest>(level),
            (Minimum, Scalar::F32) => extremes::<f32, Least>(level),
            (Maximum, Scalar::F64) => extremes::<f64, Greatest>(level),
            (Minimum, Scalar::F64) => extremes::<f64, Least>(level),
            (Add, Scalar::I32) => exact::<i32, Sum>(level),
            (Add, Scalar::I64) => exact::<i64, Sum>(level),
            (Maximum, Scalar::I32) => exact::<i32, Greatest>(level),
            (Minimum, Scalar::I32) => exact::<i32, Least>(level),
            (Or | Maximum, Scalar::I1) => exact::<i8, Greatest>(level),
            (And | Minimum, Scalar::I1) => exact::<i8, Least>(level),
            _ => return None,
        }))
    }

    /// The `i32` position in each row of its first NaN, else of its first greatest or least value.
    pub fn position(level: Level, greatest: bool, scalar: Scalar) -> Option<RowReducer> {
        Some(RowReducer(match (scalar, greatest) {
            (Scalar::F32, true) => positions::<f32, Greatest>(level),
            (Scalar::F32, false) => positions::<f32, Least>(level),
            (Scalar::F64, true) => positions::<f64, Greatest>(level),
            (Scalar::F64, false) => positions::<f64, Least>(level),
            _ => return None,
        }))
    }

    /// `rows` holds rows of `length` elements, at least one.
    #[inline]
    pub fn run(&self, rows: &[u8], length: usize, init: &[u8], out: &mut [u8]) {
        (self.0)(rows, length, init, out);
    }
}

trait Integer: Pod + Ord + Element {
    const SCALAR: Scalar;
}

impl Integer for i8 {
    const SCALAR: Scalar = Scalar::I8;
}

impl Integer for i32 {
    const SCALAR: Scalar = Scalar::I32;
}

impl Integer for i64 {
    const SCALAR: Scalar = Scalar::I64;
}

trait Real: Pod + PartialEq + std::ops::Add<Output = Self> {
    type Key: Integer;
    const NAN: Self;
    /// The only value that adds nothing, even to a negative zero.
    const NOTHING: Self;
    const INFINITY: Self;

    fn is_nan(self) -> bool;
    /// An integer that is ordered as the floats are, with the negative zero first.
    fn key(self) -> Self::Key;
    fn from_key(key: Self::Key) -> Self;
    /// Greater than that of infinity just for a NaN.
    fn magnitude(self) -> Self::Key;
}

macro_rules! real {
    ($float:ty, $key:ty) => {
        impl Real for $float {
            type Key = $key;
            const NAN: Self =
                Self::from_bits(Self::INFINITY.to_bits() | 1 << (Self::MANTISSA_DIGITS - 2));
            const NOTHING: Self = -0.0;
            const INFINITY: Self = <$float>::INFINITY;

            #[inline(always)]
            fn is_nan(self) -> bool {
                <$float>::is_nan(self)
            }

            #[inline(always)]
            fn key(self) -> $key {
                let bits = self.to_bits().cast_signed();
                bits ^ (bits >> (<$key>::BITS - 1) & <$key>::MAX)
            }

            #[inline(always)]
            fn from_key(key: $key) -> Self {
                Self::from_bits(Self::from_bits(key.cast_unsigned()).key().cast_unsigned())
            }

            #[inline(always)]
            fn magnitude(self) -> $key {
                self.to_bits().cast_signed() & <$key>::MAX
            }
        }
    };
}

real!(f32, i32);
real!(f64, i64);

/// A way to combine integers in which order does not matter.
trait Combine {
    fn of<T: Integer>(a: T, b: T) -> T;
}

struct Sum;
struct Greatest;
struct Least;

impl Combine for Sum {
    #[inline(always)]
    fn of<T: Integer>(a: T, b: T) -> T {
        T::binary(Binary::Add, T::SCALAR, a, b)
    }
}

impl Combine for Greatest {
    #[inline(always)]
    fn of<T: Integer>(a: T, b: T) -> T {
        a.max(b)
    }
}

impl Combine for Least {
    #[inline(always)]
    fn of<T: Integer>(a: T, b: T) -> T {
        a.min(b)
    }
}

multiversion! {
    fn exact<T: Integer, C: Combine>(rows: &[u8], length: usize, init: &[u8], out: &mut [u8]) {
        for (row, out) in cast_slice::<u8, T>(rows).chunks_exact(length).zip(cast_slice_mut::<u8, T>(out)) {
            let mut result = pod_read_unaligned(init);
            for &element in row {
                result = C::of(result, element);
            }
            *out = result;
        }
    }
}

#[inline(always)]
fn extreme<T: Real, C: Combine>(init: T, row: &[T]) -> T {
    let (mut key, mut magnitude) = (init.key(), init.magnitude());
    for &element in row {
        (key, magnitude) = (C::of(key, element.key()), magnitude.max(element.magnitude()));
    }
    if magnitude > T::INFINITY.magnitude() { T::NAN } else { T::from_key(key) }
}

multiversion! {
    fn extremes<T: Real, C: Combine>(rows: &[u8], length: usize, init: &[u8], out: &mut [u8]) {
        for (row, out) in cast_slice::<u8, T>(rows).chunks_exact(length).zip(cast_slice_mut(out)) {
            *out = extreme::<T, C>(pod_read_unaligned(init), row);
        }
    }
}

multiversion! {
    fn positions<T: Real, C: Combine>(rows: &[u8], length: usize, _init: &[u8], out: &mut [u8]) {
        for (row, out) in cast_slice::<u8, T>(rows).chunks_exact(length).zip(cast_slice_mut::<u8, i32>(out)) {
            let best = extreme::<T, C>(row[0], row);
            let mut start = 0;
            for block in row.as_chunks::<BLOCK>().0 {
                let mut found = 0_u32;
                for &element in block {
                    found += u32::from((element == best) | element.is_nan());
                }
                if found != 0 {
                    break;
                }
                start += BLOCK;
            }
            let within = row[start..].iter().position(|&element| element == best || element.is_nan());
            *out = (start + within.unwrap_or(0)) as i32;
        }
    }
}

multiversion! {
    fn sums<T: Real>(rows: &[u8], length: usize, init: &[u8], out: &mut [u8]) {
        let out = cast_slice_mut::<u8, T>(out);
        sum_rows(cast_slice(rows), length, pod_read_unaligned(init), out);
        for sum in out {
            *sum = if sum.is_nan() { T::NAN } else { *sum };
        }
    }
}

#[inline(always)]
fn sum_rows<T: Real>(rows: &[T], length: usize, init: T, out: &mut [T]) {
    if length <= RUN {
        return sum_runs(
            rows,
            length,
            out.len(),
            |row| (row * length, init),
            |row, sum| out[row] = sum,
        );
    }
    let (whole, runs) = (length / RUN, length.div_ceil(RUN));
    let mut partial = smallvec::SmallVec::<[T; 64]>::from_elem(T::NOTHING, out.len() * runs);
    let start = |run: usize| {
        (
            run / whole * length + run % whole * RUN,
            if run.is_multiple_of(whole) { init } else { T::NOTHING },
        )
    };
    sum_runs(rows, RUN, out.len() * whole, start, |run, sum| {
        partial[run / whole * runs + run % whole] = sum
    });
    if whole < runs {
        let start = |row: usize| (row * length + whole * RUN, T::NOTHING);
        sum_runs(rows, length % RUN, out.len(), start, |row, sum| {
            partial[row * runs + whole] = sum
        });
    }
    sum_partials(&partial, runs, out);
}

#[inline(never)]
fn sum_partials<T: Real>(partial: &[T], runs: usize, out: &mut [T]) {
    sum_rows(partial, runs, T::NOTHING, out);
}

/// Sums `count` runs of one length, each strictly from left to right. `start` gives a run's place and first value.
#[inline(always)]
fn sum_runs<T: Real>(
    elements: &[T],
    length: usize,
    count: usize,
    start: impl Fn(usize) -> (usize, T),
    mut finish: impl FnMut(usize, T),
) {
    for first in (0..count).step_by(CHAINS) {
        let (mut runs, mut sums) = ([&elements[..length]; CHAINS], [T::NOTHING; CHAINS]);
        for (chain, (run, sum)) in runs.iter_mut().zip(&mut sums).enumerate().take(count - first) {
            let (place, init) = start(first + chain);
            (*run, *sum) = (&elements[place..][..length], init);
        }
        (first..count).zip(sum_chains(runs, sums, length)).for_each(|(run, sum)| finish(run, sum));
    }
}

/// Out of line, so that the compiler keeps each sum in a register of its own.
#[inline(never)]
fn sum_chains<T: Real>(runs: [&[T]; CHAINS], sums: [T; CHAINS], length: usize) -> [T; CHAINS] {
    let [r0, r1, r2, r3, r4, r5, r6, r7] = runs.map(|run| &run[..length]);
    let [mut s0, mut s1, mut s2, mut s3, mut s4, mut s5, mut s6, mut s7] = sums;
    for at in 0..length {
        (s0, s1, s2, s3) = (s0 + r0[at], s1 + r1[at], s2 + r2[at], s3 + r3[at]);
        (s4, s5, s6, s7) = (s4 + r4[at], s5 + r5[at], s6 + r6[at], s7 + r7[at]);
    }
    [s0, s1, s2, s3, s4, s5, s6, s7]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run<T: Pod>(reducer: RowReducer, rows: &[f32], length: usize, init: f32) -> Vec<T> {
        let mut out = vec![T::zeroed(); rows.len() / length];
        reducer.run(cast_slice(rows), length, &init.to_le_bytes(), cast_slice_mut(&mut out));
        out
    }

    #[test]
    fn sums_follow_the_order_of_runs_on_every_level() {
        for length in [1, 7, 256, 257, 768, 1000, RUN * RUN + 300] {
            let rows: Vec<f32> =
                (0..3 * length).map(|index| 1.0 / (index % 977 + 1) as f32 - 0.01).collect();
            let expected = rows.chunks(length).map(|row| {
                let mut level = row.to_vec();
                level[0] += 0.3;
                while level.len() > 1 {
                    level = level
                        .chunks(RUN)
                        .filter_map(|run| run.iter().copied().reduce(|a, b| a + b))
                        .collect();
                }
                level[0]
            });
            let expected: Vec<f32> = expected.collect();
            for level in Level::supported() {
                assert_eq!(
                    run::<f32>(
                        RowReducer::fold(level, Binary::Add, Scalar::F32).unwrap(),
                        &rows,
                        length,
                        0.3
                    ),
                    expected
                );
            }
        }
    }

    #[test]
    fn extremes_order_zeros_and_keep_nan() {
        let rows = [-0.0, 0.0, -1.0, 2.0, -f32::NAN, 3.0];
        for level in Level::supported() {
            let greatest = RowReducer::fold(level, Binary::Maximum, Scalar::F32).unwrap();
            assert_eq!(run::<u32>(greatest, &rows, 3, f32::NEG_INFINITY), [0, 0x7FC0_0000]);
            assert_eq!(
                run::<i32>(RowReducer::position(level, true, Scalar::F32).unwrap(), &rows, 3, 0.0),
                [0, 1]
            );
        }
    }
}
