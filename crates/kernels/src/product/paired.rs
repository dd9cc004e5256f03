//! Products of narrow types, two terms at a time.
//!
//! Both operands are copied with neighbouring terms side by side in one word. An odd last term is paired with a zero,
//! which changes no sum, since a sum that starts at +0 and never underflows is never -0.

use std::sync::atomic::{AtomicU16, Ordering};

use scalar::Scalar;

use super::Conversion;
use super::matrix::Matrix;
use super::multiply::{Target, multiply};
use crate::parallel;
use crate::scratch::Scratch;
use crate::simd::{FloatPair, IntegerPair, Level, multiversion};
use crate::view::Axis;

/// With fewer rows or columns, each element is used too rarely to pay for its copy.
const LEAST_USES: usize = 32;
const LEAST_DEPTH: usize = 8;
const FRACTION_BITS: u32 = 7;
/// Factors whose biased exponents add up to this have a product that is a multiple of the least normal `f32`.
const LEAST_EXPONENTS: u32 = 2 * (127 + FRACTION_BITS) - 126;

/// The way from both operands' types to a 16-bit type that holds all their values.
#[derive(Clone, Copy)]
pub(super) struct Halves {
    is_float: bool,
    lhs: Conversion,
    rhs: Conversion,
}

impl Halves {
    pub(super) fn new(lhs: Scalar, rhs: Scalar, accumulator: Scalar) -> Option<Self> {
        let half = match accumulator {
            Scalar::F32 => Scalar::BF16,
            Scalar::U32 => Scalar::I16,
            _ => return None,
        };
        let way = |from: Scalar| {
            (from == half || from.bits() <= 8).then(|| Conversion::new(from, from, half))?
        };
        Some(Self { is_float: half.is_float(), lhs: way(lhs)?, rhs: way(rhs)? })
    }

    /// Both operands in pairs, if that gains time and keeps the bits.
    pub(super) fn pair(&self, level: Level, lhs: &Matrix, rhs: &Matrix) -> Option<Paired> {
        let is_large =
            lhs.rows.size.min(rhs.columns.size) >= LEAST_USES && rhs.rows.size >= LEAST_DEPTH;
        if !is_large || !if self.is_float { level.pairs_floats() } else { level.pairs_integers() } {
            return None;
        }
        let (lhs, lhs_exponent) = in_pairs(level, lhs, self.lhs, lhs.is_row_major());
        let (rhs, rhs_exponent) = in_pairs(level, rhs, self.rhs, !rhs.is_row_major());
        // Sums of such multiples are such multiples too, rounded or not, so none is subnormal.
        let stays_normal =
            lhs_exponent.min(rhs_exponent) > 0 && lhs_exponent + rhs_exponent >= LEAST_EXPONENTS;
        (!self.is_float || stays_normal).then_some(Paired { is_float: self.is_float, lhs, rhs })
    }
}

pub(super) struct Paired {
    is_float: bool,
    lhs: Matrix<'static>,
    rhs: Matrix<'static>,
}

impl Paired {
    pub(super) fn multiply(&self, level: Level, target: Target) {
        let Self { lhs, rhs, .. } = self;
        if self.is_float {
            multiply::<FloatPair>(level, lhs.rows.size, lhs, rhs, target);
        } else {
            multiply::<IntegerPair>(level, lhs.rows.size, lhs, rhs, target);
        }
    }
}

/// A copy in the same layout, and the least biased `bf16` exponent among its elements that are not zero.
fn in_pairs(
    level: Level,
    matrix: &Matrix,
    to_half: Conversion,
    terms_are_adjacent: bool,
) -> (Matrix<'static>, u32) {
    let [lines, len] = matrix.lines_and_length();
    let (new_lines, new_len) =
        if terms_are_adjacent { (lines, len.div_ceil(2)) } else { (lines.div_ceil(2), len) };
    let mut copy = Scratch::new::<u32>(matrix.batches() * new_lines * new_len);
    let words = copy.get_mut::<u32>();
    let least = AtomicU16::new(u16::MAX);
    let nanoseconds = words.len() / 4;
    parallel::for_each_chunk(words, new_len, nanoseconds, &|start, chunk| {
        let mut room = Scratch::new::<u16>(2 * new_len);
        let halves = room.get_mut::<u16>();
        let mut found = u16::MAX;
        for (number, to) in (start / new_len..).zip(chunk.chunks_exact_mut(new_len)) {
            let (batch, line) = (number / new_lines, number % new_lines);
            let sources = if terms_are_adjacent { line..line + 1 } else { 2 * line..2 * line + 2 };
            let mut filled = 0;
            for source in sources.filter(|&source| source < lines) {
                let place = bytemuck::cast_slice_mut(&mut halves[filled..][..len]);
                to_half.run(matrix.line(batch, source), place);
                filled += len;
            }
            halves[filled..].fill(0);
            found = found.min(join(level)(halves, terms_are_adjacent, to));
        }
        least.fetch_min(found, Ordering::Relaxed);
    });
    let (across, along) =
        (Axis { size: new_lines, stride: new_len as isize }, Axis { size: new_len, stride: 1 });
    let axes = if matrix.is_row_major() { [across, along] } else { [along, across] };
    let words = Conversion::none(Scalar::U32);
    let exponent = (u32::from(least.into_inner()) + 1) >> FRACTION_BITS;
    (Matrix::dense(copy, words, matrix.batches(), axes), exponent)
}

multiversion! {
    /// Joins neighbours, or else the two halves of `halves`. Returns the least magnitude less one, which skips zeros.
    fn join(halves: &[u16], neighbours: bool, to: &mut [u32]) -> u16 {
        let word = |first: u16, second: u16| u32::from(first) << 16 | u32::from(second);
        if neighbours {
            for (to, &[first, second]) in to.iter_mut().zip(halves.as_chunks().0) {
                *to = word(first, second);
            }
        } else {
            let (firsts, seconds) = halves.split_at(to.len());
            for (to, (&first, &second)) in to.iter_mut().zip(firsts.iter().zip(seconds)) {
                *to = word(first, second);
            }
        }
        halves.iter().fold(u16::MAX, |least, half| least.min((half & 0x7FFF).wrapping_sub(1)))
    }
}
