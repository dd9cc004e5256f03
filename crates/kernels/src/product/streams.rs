//! Products with a few rows. The rhs is read once, where it lies and as it is stored, so memory sets the pace.

use bytemuck::Zeroable;
use scalar::Scalar;

use super::Conversion;
use super::lookahead::Lookahead;
use super::matrix::pieces;
use super::tile::Strip;
use crate::scratch::CACHE_LINE;
use crate::simd::narrow::{BF16, F16, I8, Plain, Stored, Sums};
use crate::simd::shuffle::{self, MOST_LANES};
use crate::simd::{Accumulator, Isa, Level, Vector, multiversion};

/// With more rows, packing the rhs pays.
pub(super) const MOST_ROWS: usize = 8;
/// With fewer columns or terms, the edges are most of the work.
const LEAST_SIDE: usize = 2 * MOST_LANES;
/// How many rows of the rhs are read side by side.
const STREAMS: usize = 4;
/// How far ahead of its use a row is fetched, at the least.
const ROWS_AHEAD: usize = 2 * STREAMS;
const BYTES_AHEAD: usize = 8 << 10;

/// Runs a strip whose pointers are to its own types. The rhs is one panel, whose stride is that of its lines.
pub(super) type Stream = unsafe fn(&Strip<u8>);

/// The stream for a row-major rhs of this many terms and columns, if there is one.
pub(super) fn by_rows<T: Accumulator>(
    level: Level,
    rhs: Conversion,
    sides: [usize; 2],
) -> Option<Stream> {
    Some(match (rhs.from, rhs.to) {
        _ if is_small(sides) => return None,
        _ if rhs.kernel.is_none() => along_rows::<Plain<T>>(level),
        (Scalar::BF16, Scalar::F32) => along_rows::<BF16>(level),
        (Scalar::F16, Scalar::F32) => along_rows::<F16>(level),
        (Scalar::I8, Scalar::F32) => along_rows::<I8>(level),
        _ => return None,
    })
}

/// The same for a column-major rhs.
pub(super) fn by_columns(level: Level, rhs: Conversion, sides: [usize; 2]) -> Option<Stream> {
    Some(match (rhs.from, rhs.to) {
        _ if is_small(sides) => return None,
        (Scalar::F32, Scalar::F32) => along_columns::<Plain<f32>>(level),
        (Scalar::BF16, Scalar::F32) => along_columns::<BF16>(level),
        (Scalar::F16, Scalar::F32) => along_columns::<F16>(level),
        (Scalar::I8, Scalar::F32) => along_columns::<I8>(level),
        _ => return None,
    })
}

fn is_small(sides: [usize; 2]) -> bool {
    sides.iter().any(|&side| side < LEAST_SIDE)
}

/// Factors that are summed in `f32`.
trait Single: Stored<Sum = f32> {}

impl<S: Stored<Sum = f32>> Single for S {}

multiversion! {
    /// # Safety
    /// As for [`Strip::run`].
    unsafe fn along_rows<S: Stored>(strip: &Strip<u8>) {
        let (strip, lanes) = (strip.cast::<S::Sum>(), Sums::<S, Target>::LANES);
        let distance = (BYTES_AHEAD / size_of::<S::Code>() / strip.columns).max(ROWS_AHEAD);
        let whole = strip.columns - strip.columns % lanes;
        for terms in pieces(0..strip.depth, STREAMS) {
            let mut ahead = lookahead::<S>(&strip, terms.start + distance, STREAMS, strip.columns);
            let mut column = 0;
            // SAFETY: the caller vouches for the strip, and this code is compiled for `Target`.
            unsafe {
                while column < whole && terms.len() == STREAMS {
                    ahead.fetch(STREAMS * lanes * size_of::<S::Code>());
                    let factors = lines::<S, Target>(&strip, terms.start, STREAMS, column, lanes);
                    add_terms(&strip, &factors, terms.start, STREAMS, column, lanes);
                    column += lanes;
                }
                ahead.fetch_rest();
                for columns in pieces(column..strip.columns, lanes) {
                    let factors = lines::<S, Target>(&strip, terms.start, terms.len(), columns.start, columns.len());
                    add_terms(&strip, &factors, terms.start, terms.len(), columns.start, columns.len());
                }
            }
        }
    }
}

multiversion! {
    /// Squares of the rhs are transposed in registers, so that a vector takes the next term of several sums.
    ///
    /// # Safety
    /// As for [`Strip::run`].
    unsafe fn along_columns<S: Single>(strip: &Strip<u8>) {
        const LANES: usize = VECTOR_BYTES / size_of::<f32>();
        let strip = strip.cast::<f32>();
        // A sum waits for its last term, so squares take turns where one alone would not keep up with memory.
        let width = if LANES * size_of::<S::Code>() < CACHE_LINE { 2 * LANES } else { LANES };
        for group in pieces(0..strip.columns, width) {
            let mut ahead = lookahead::<S>(&strip, group.end, width, strip.depth);
            for terms in pieces(0..strip.depth, LANES) {
                let mut column = group.start;
                while column < group.end {
                    ahead.fetch(LANES * LANES * size_of::<S::Code>());
                    // SAFETY: the caller vouches for the strip, and this code is compiled for `Target`.
                    unsafe {
                        match (terms.len(), LANES.min(group.end - column)) {
                            (LANES, LANES) => add_square::<S, Target>(&strip, terms.start, LANES, column, LANES),
                            (count, columns) => add_square::<S, Target>(&strip, terms.start, count, column, columns),
                        }
                    }
                    column += LANES;
                }
            }
            ahead.fetch_rest();
        }
    }
}

/// The first `len` elements of `count` lines from `first` on. Memory gives most if asked in the order of its addresses.
#[inline(always)]
fn lookahead<S: Stored>(
    strip: &Strip<S::Sum>,
    first: usize,
    count: usize,
    len: usize,
) -> Lookahead {
    let stride = strip.rhs.depth_stride * size_of::<S::Code>() as isize;
    let run = strip.rhs.start.cast::<u8>().wrapping_offset(stride.wrapping_mul(first as isize));
    Lookahead::new(run, stride, len * size_of::<S::Code>(), count)
}

/// # Safety
/// The processor has the instruction set, and the terms and columns are those of a valid strip.
#[inline(always)]
unsafe fn add_square<S: Single, I: Isa>(
    strip: &Strip<f32>,
    term: usize,
    terms: usize,
    column: usize,
    columns: usize,
) {
    let lanes = <I::F32 as Vector<f32>>::LANES;
    // SAFETY: passed on from the caller.
    unsafe {
        let mut factors = lines::<S, I>(strip, column, columns, term, terms);
        shuffle::transpose(&mut factors, lanes);
        add_terms(strip, &factors, term, terms, column, columns);
    }
}

/// Reads `len` elements from `start` on, in `count` lines from `first` on.
///
/// # Safety
/// The processor has the instruction set, and the elements are valid.
#[inline(always)]
unsafe fn lines<S: Stored, I: Isa>(
    strip: &Strip<S::Sum>,
    first: usize,
    count: usize,
    start: usize,
    len: usize,
) -> [Sums<S, I>; MOST_LANES] {
    let stride = strip.rhs.depth_stride;
    let mut from =
        strip.rhs.start.cast::<S::Code>().wrapping_offset(first as isize * stride + start as isize);
    // SAFETY: passed on from the caller; a short line is read through a copy.
    unsafe {
        let mut vectors = [Vector::splat(S::Sum::zeroed()); MOST_LANES];
        for vector in &mut vectors[..count] {
            *vector = if len == Sums::<S, I>::LANES {
                S::load::<I>(from)
            } else {
                let mut padded = [S::Code::zeroed(); MOST_LANES];
                padded[..len].copy_from_slice(std::slice::from_raw_parts(from, len));
                S::load::<I>(padded.as_ptr())
            };
            from = from.wrapping_offset(stride);
        }
        vectors
    }
}

/// Adds `terms` terms from `term` on, to `columns` sums of each row from `column` on.
///
/// # Safety
/// The processor has the instruction set, and the terms and columns are those of a valid strip.
#[inline(always)]
unsafe fn add_terms<T: Accumulator, V: Vector<T>>(
    strip: &Strip<T>,
    factors: &[V; MOST_LANES],
    term: usize,
    terms: usize,
    column: usize,
    columns: usize,
) {
    let (resumes, finishes) =
        (strip.resumes || term > 0, strip.finishes && term + terms == strip.depth);
    let (mut lhs, mut sums) = (strip.lhs.wrapping_add(term), strip.sums.wrapping_add(column));
    for _ in 0..strip.rows {
        // SAFETY: passed on from the caller.
        unsafe {
            let mut sum = match resumes {
                true if columns == V::LANES => V::load(sums),
                true => V::load_first(sums, columns),
                false => V::splat(T::zeroed()),
            };
            for (at, &factor) in factors[..terms].iter().enumerate() {
                sum = sum.add_product(V::splat(*lhs.add(at)), factor);
            }
            if finishes {
                sum = sum.canonical();
            }
            if columns == V::LANES { sum.store(sums) } else { sum.store_first(sums, columns) }
        }
        (lhs, sums) = (lhs.wrapping_offset(strip.lhs_stride), sums.wrapping_add(strip.sums_stride));
    }
}
