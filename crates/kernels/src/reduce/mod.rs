//! Reductions along the rows or down the columns of a matrix, with the bits of the reference order.

mod columns;
mod sums;

use bytemuck::{Pod, cast_slice, cast_slice_mut, pod_read_unaligned};
pub use columns::ColumnReducer;
use scalar::{Binary, Scalar};

use crate::math::Native;
use crate::simd::{Level, multiversion};

/// No more values than this are folded one after another.
pub const RUN: usize = 256;
/// A search tests this many elements at once.
const BLOCK: usize = 64;

/// Takes the rows, their length, the initial value, and the place for one result for each row.
type Rows = fn(&[u8], usize, &[u8], &mut [u8]);

#[derive(Clone, Copy, Debug)]
enum Kernel {
    FloatSums(Level, fn(Level, &[u8], usize, &[u8], &mut [u8])),
    Exact(Rows),
}

#[derive(Clone, Copy, Debug)]
pub struct RowReducer(Kernel);

impl RowReducer {
    /// The fold of each row by `op`, where there is a kernel for it.
    pub fn fold(level: Level, op: Binary, scalar: Scalar) -> Option<RowReducer> {
        use Binary::{Add, And, Maximum, Minimum, Or};
        use Kernel::{Exact, FloatSums};
        Some(RowReducer(match (op, scalar) {
            (Add, Scalar::F32) => FloatSums(level, sums::of_rows::<f32>),
            (Add, Scalar::F64) => FloatSums(level, sums::of_rows::<f64>),
            (Maximum, Scalar::F32) => Exact(extremes::<f32, Greatest>(level)),
            (Minimum, Scalar::F32) => Exact(extremes::<f32, Least>(level)),
            (Maximum, Scalar::F64) => Exact(extremes::<f64, Greatest>(level)),
            (Minimum, Scalar::F64) => Exact(extremes::<f64, Least>(level)),
            (Add, Scalar::I32 | Scalar::U32) => Exact(exact::<i32, Sum>(level)),
            (Add, Scalar::I64 | Scalar::U64) => Exact(exact::<i64, Sum>(level)),
            (Maximum, Scalar::I32) => Exact(exact::<i32, Greatest>(level)),
            (Minimum, Scalar::I32) => Exact(exact::<i32, Least>(level)),
            (Maximum, Scalar::I64) => Exact(exact::<i64, Greatest>(level)),
            (Minimum, Scalar::I64) => Exact(exact::<i64, Least>(level)),
            (Or | Maximum, Scalar::I1) => Exact(exact::<i8, Greatest>(level)),
            (And | Minimum, Scalar::I1) => Exact(exact::<i8, Least>(level)),
            _ => return None,
        }))
    }

    /// The `i32` position in each row of its first NaN, else of its first greatest or least value.
    pub fn position(level: Level, greatest: bool, scalar: Scalar) -> Option<RowReducer> {
        Some(RowReducer(Kernel::Exact(match (scalar, greatest) {
            (Scalar::F32, true) => positions::<f32, Greatest>(level),
            (Scalar::F32, false) => positions::<f32, Least>(level),
            (Scalar::F64, true) => positions::<f64, Greatest>(level),
            (Scalar::F64, false) => positions::<f64, Least>(level),
            _ => return None,
        })))
    }

    /// `rows` holds rows of `length` elements, at least one.
    #[inline]
    pub fn run(&self, rows: &[u8], length: usize, init: &[u8], out: &mut [u8]) {
        match self.0 {
            Kernel::FloatSums(level, kernel) => kernel(level, rows, length, init, out),
            Kernel::Exact(kernel) => kernel(rows, length, init, out),
        }
    }
}

trait Real: Pod + PartialEq + std::ops::Add<Output = Self> {
    type Key: Native + Ord;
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

/// A way to combine values in which, for integers, order does not matter.
trait Combine {
    const OP: Binary;

    #[inline(always)]
    fn of<T: Native>(a: T, b: T) -> T {
        T::binary(Self::OP, 8 * size_of::<T>() as u32, a, b)
    }
}

struct Sum;
struct Greatest;
struct Least;

impl Combine for Sum {
    const OP: Binary = Binary::Add;
}

impl Combine for Greatest {
    const OP: Binary = Binary::Maximum;
}

impl Combine for Least {
    const OP: Binary = Binary::Minimum;
}

multiversion! {
    fn exact<T: Native, C: Combine>(rows: &[u8], length: usize, init: &[u8], out: &mut [u8]) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::on_every_level;

    fn run<T: Pod>(reducer: RowReducer, rows: &[f32], length: usize, init: f32) -> Vec<T> {
        let mut out = vec![T::zeroed(); rows.len() / length];
        reducer.run(cast_slice(rows), length, &init.to_le_bytes(), cast_slice_mut(&mut out));
        out
    }

    #[test]
    fn sums_follow_the_order_of_runs_on_every_level() {
        for length in [1, 2, 3, 4, 7, 33, 77, 256, 257, 768, 1000, 5000, RUN * RUN + 300] {
            let count = if length < 5000 { 19 } else { 2 };
            let rows: Vec<f32> =
                (0..count * length).map(|index| 1.0 / (index % 977 + 1) as f32 - 0.01).collect();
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
            on_every_level(|level| {
                let sum = RowReducer::fold(level, Binary::Add, Scalar::F32).unwrap();
                assert_eq!(run::<f32>(sum, &rows, length, 0.3), expected, "{length}");
            });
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
