//! Explicit vectors, for the few kernels whose registers cannot be left to the compiler.

use bytemuck::Pod;

use super::arithmetic::Arithmetic;
use super::narrow::Widening;
use super::shuffle::Shuffle;
use super::words::Words;
use super::{FloatPair, IntegerPair};

/// The side of a square that is transposed in registers.
pub(crate) const SQUARE: usize = 8;

/// The starts of the rows of such a square.
pub(crate) type Lines<T> = [*const T; SQUARE];

#[inline(always)]
pub(crate) fn lines<T>(first: *const T, stride: isize) -> Lines<T> {
    std::array::from_fn(|line| first.wrapping_offset(line as isize * stride))
}

/// The vector types of one instruction set.
pub(crate) trait Isa {
    const VECTOR_BYTES: usize;
    /// A part of this instruction set whose vectors are no longer than the side of a square.
    type Narrow: Isa;
    type F32: Vector<f32> + Arithmetic + Shuffle + Widening;
    type F64: Vector<f64> + Arithmetic + Shuffle;
    type U32: Vector<u32> + Words;
    type U64: Vector<u64>;
    /// Needs `Level::pairs_floats` as well.
    type FloatPairs: Vector<FloatPair>;
    type IntegerPairs: Vector<IntegerPair>;

    /// Transposes the square that the first elements of some lines make. The stride counts elements.
    ///
    /// # Safety
    /// The processor has this instruction set, and both squares are valid and apart.
    #[inline(always)]
    unsafe fn transpose_square<T: Copy>(from: Lines<T>, to: *mut T, to_stride: isize) {
        // SAFETY: passed on from the caller.
        unsafe { transpose_by_element(from, to, to_stride) }
    }

    /// The columns of the square that starts at element `at` of each line.
    ///
    /// # Safety
    /// The processor has this instruction set, and the square is valid.
    #[inline(always)]
    unsafe fn columns<T: Pod>(lines: Lines<T>, at: usize) -> [[T; SQUARE]; SQUARE] {
        let mut columns = [[T::zeroed(); SQUARE]; SQUARE];
        let from = lines.map(|line| line.wrapping_add(at));
        // SAFETY: passed on from the caller.
        unsafe { Self::transpose_square(from, columns.as_mut_ptr().cast(), SQUARE as isize) };
        columns
    }
}

/// # Safety
/// Both squares are valid and apart.
#[inline(always)]
pub(super) unsafe fn transpose_by_element<T: Copy>(from: Lines<T>, to: *mut T, to_stride: isize) {
    for row in 0..SQUARE {
        for (column, line) in from.iter().enumerate() {
            // SAFETY: both elements are inside their squares.
            unsafe { *to.offset(row as isize * to_stride).add(column) = *line.add(row) };
        }
    }
}

/// A type in which products are summed.
pub(crate) trait Accumulator: Pod + Send + Sync {
    type Vector<I: Isa>: Vector<Self>;
    /// Whether the order of the terms matters.
    const ROUNDS: bool = true;

    /// `self + a * b`: rounded once for a float, wrapping for an integer.
    fn add_product(self, a: Self, b: Self) -> Self;

    /// The same value, or the canonical NaN in place of any NaN.
    fn canonical(self) -> Self;
}

macro_rules! accumulators {
    ($($float:ty => $floats:ident, $nan:literal;)* | $($integer:ty => $integers:ident;)*) => {
        $(impl Accumulator for $float {
            type Vector<I: Isa> = I::$floats;

            #[inline(always)]
            fn add_product(self, a: Self, b: Self) -> Self {
                a.mul_add(b, self)
            }

            #[inline(always)]
            fn canonical(self) -> Self {
                // Chosen between integers, since the optimiser may treat all NaNs as alike.
                Self::from_bits(if self.abs().to_bits() > Self::INFINITY.to_bits() { $nan } else { self.to_bits() })
            }
        })*
        $(impl Accumulator for $integer {
            type Vector<I: Isa> = I::$integers;
            const ROUNDS: bool = false;

            #[inline(always)]
            fn add_product(self, a: Self, b: Self) -> Self {
                self.wrapping_add(a.wrapping_mul(b))
            }

            #[inline(always)]
            fn canonical(self) -> Self {
                self
            }
        })*
    };
}

accumulators! {
    f32 => F32, 0x7FC0_0000;
    f64 => F64, 0x7FF8_0000_0000_0000;
    |
    u32 => U32;
    u64 => U64;
}

/// One register of accumulators. Every method needs the instruction set of its type, and valid pointers.
pub(crate) trait Vector<T>: Copy {
    const LANES: usize;
    unsafe fn splat(value: T) -> Self;
    unsafe fn load(from: *const T) -> Self;
    /// Reads only the first `count` lanes; the others are zero.
    unsafe fn load_first(from: *const T, count: usize) -> Self;
    unsafe fn store(self, to: *mut T);
    /// Writes only the first `count` lanes.
    unsafe fn store_first(self, to: *mut T, count: usize);
    unsafe fn add_product(self, a: Self, b: Self) -> Self;
    unsafe fn canonical(self) -> Self;
}

impl<T: Accumulator, const N: usize> Vector<T> for [T; N] {
    const LANES: usize = N;

    #[inline(always)]
    unsafe fn splat(value: T) -> Self {
        [value; N]
    }

    #[inline(always)]
    unsafe fn load(from: *const T) -> Self {
        // SAFETY: the caller vouches for N elements.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn load_first(from: *const T, count: usize) -> Self {
        // SAFETY: the caller vouches for `count` elements.
        let lanes = unsafe { std::slice::from_raw_parts(from, count) };
        std::array::from_fn(|lane| lanes.get(lane).copied().unwrap_or(T::zeroed()))
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut T) {
        // SAFETY: the caller vouches for N elements.
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }

    #[inline(always)]
    unsafe fn store_first(self, to: *mut T, count: usize) {
        // SAFETY: the caller vouches for `count` elements.
        unsafe { to.copy_from_nonoverlapping(self.as_ptr(), count.min(N)) }
    }

    #[inline(always)]
    unsafe fn add_product(mut self, a: Self, b: Self) -> Self {
        for lane in 0..N {
            self[lane] = self[lane].add_product(a[lane], b[lane]);
        }
        self
    }

    #[inline(always)]
    unsafe fn canonical(mut self) -> Self {
        for lane in &mut self {
            *lane = lane.canonical();
        }
        self
    }
}

/// Vectors as plain arrays, of `WORDS` 32-bit or `PAIRS` 64-bit lanes.
pub(crate) struct Arrays<const WORDS: usize, const PAIRS: usize>;

pub(crate) type Portable = Arrays<4, 2>;
#[cfg(test)]
pub(crate) type PortableWide = Arrays<16, 8>;

impl<const WORDS: usize, const PAIRS: usize> Isa for Arrays<WORDS, PAIRS> {
    const VECTOR_BYTES: usize = 4 * WORDS;
    type Narrow = Portable;
    type F32 = [f32; WORDS];
    type F64 = [f64; PAIRS];
    type U32 = [u32; WORDS];
    type U64 = [u64; PAIRS];
    type FloatPairs = [FloatPair; WORDS];
    type IntegerPairs = [IntegerPair; WORDS];
}

/// Hints that the cache line at `address` is needed soon. Any address will do.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
