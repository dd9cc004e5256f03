//! The vectors of AVX2 and AVX-512.

use std::arch::x86_64::*;

use super::pairs::x86::add_float_pairs;
use super::vector::{Accumulator, Isa, Lines, Vector, transpose_by_element};
use super::{FloatPair, IntegerPair};

pub(crate) struct Avx2;
pub(crate) struct Avx512;

impl Isa for Avx2 {
    const VECTOR_BYTES: usize = 32;
    type Narrow = Avx2;
    type F32 = __m256;
    type F64 = __m256d;
    type U32 = __m256i;
    type U64 = [u64; 4];
    type FloatPairs = [FloatPair; 8];
    type IntegerPairs = __m256i;

    #[inline(always)]
    unsafe fn transpose_square<T: Copy>(from: Lines<T>, to: *mut T, to_stride: isize) {
        // SAFETY: passed on from the caller; the shuffles move bits unchanged, whatever the type.
        unsafe {
            match size_of::<T>() {
                4 => transpose_words(from.map(|line| line.cast()), to.cast(), to_stride),
                8 => transpose_pairs(from.map(|line| line.cast()), to.cast(), to_stride),
                _ => transpose_by_element(from, to, to_stride),
            }
        }
    }
}

impl Isa for Avx512 {
    const VECTOR_BYTES: usize = 64;
    type Narrow = Avx2;
    type F32 = __m512;
    type F64 = __m512d;
    type U32 = __m512i;
    type U64 = [u64; 8];
    type FloatPairs = __m512;
    type IntegerPairs = __m512i;

    #[inline(always)]
    unsafe fn transpose_square<T: Copy>(from: Lines<T>, to: *mut T, to_stride: isize) {
        // SAFETY: passed on from the caller; this level includes AVX2.
        unsafe { Avx2::transpose_square(from, to, to_stride) }
    }
}

#[inline(always)]
unsafe fn transpose_words(from: Lines<f32>, to: *mut f32, to_stride: isize) {
    for column in [0, 4] {
        // SAFETY: the caller vouches for AVX2 and for both squares.
        unsafe {
            let mut rows = [_mm256_setzero_ps(); 4];
            for (row, halves) in rows.iter_mut().enumerate() {
                *halves =
                    _mm256_loadu2_m128(from[row + 4].offset(column), from[row].offset(column));
            }
            let [a, b, c, d] = rows;
            let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            let to = to.offset(column * to_stride);
            _mm256_storeu_ps(to, _mm256_shuffle_ps::<0x44>(ab_low, cd_low));
            _mm256_storeu_ps(to.offset(to_stride), _mm256_shuffle_ps::<0xEE>(ab_low, cd_low));
            _mm256_storeu_ps(to.offset(2 * to_stride), _mm256_shuffle_ps::<0x44>(ab_high, cd_high));
            _mm256_storeu_ps(to.offset(3 * to_stride), _mm256_shuffle_ps::<0xEE>(ab_high, cd_high));
        }
    }
}

#[inline(always)]
unsafe fn transpose_pairs(from: Lines<f64>, to: *mut f64, to_stride: isize) {
    for column in [0, 2, 4, 6] {
        for row in [0, 4] {
            // SAFETY: the caller vouches for AVX2 and for both squares.
            unsafe {
                let [a, b, c, d] = [0, 1, 2, 3].map(|line| from[row + line].offset(column));
                let (even, odd) = (_mm256_loadu2_m128d(c, a), _mm256_loadu2_m128d(d, b));
                let to = to.offset(column * to_stride).add(row);
                _mm256_storeu_pd(to, _mm256_unpacklo_pd(even, odd));
                _mm256_storeu_pd(to.offset(to_stride), _mm256_unpackhi_pd(even, odd));
            }
        }
    }
}

/// An AVX2 mask of the first `count` 32-bit lanes.
#[inline(always)]
unsafe fn first_words(count: usize) -> __m256i {
    // SAFETY: the caller vouches for AVX2.
    unsafe {
        _mm256_cmpgt_epi32(
            _mm256_set1_epi32(count as i32),
            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7),
        )
    }
}

/// An AVX-512 mask of the first `count` lanes.
#[inline(always)]
fn first_bits(count: usize) -> u16 {
    ((1_u32 << count) - 1) as u16
}

macro_rules! vector {
    (
        $vector:ty, $element:ty,
        splat($value:ident) $splat:expr,
        load_first($from:ident, $count:ident) $load_first:expr,
        store_first($stored:ident, $to:ident) $store_first:expr,
        add_product($sum:ident, $a:ident, $b:ident) $add_product:expr,
        canonical($any:ident, $nan:ident) $canonical:expr
    ) => {
        impl Vector<$element> for $vector {
            const LANES: usize = size_of::<$vector>() / size_of::<$element>();

            #[inline(always)]
            unsafe fn splat($value: $element) -> Self {
                // SAFETY: the caller vouches for the instruction set.
                unsafe { $splat }
            }

            #[inline(always)]
            unsafe fn load(from: *const $element) -> Self {
                // SAFETY: the caller vouches for a whole vector.
                unsafe { from.cast::<Self>().read_unaligned() }
            }

            #[inline(always)]
            unsafe fn load_first($from: *const $element, $count: usize) -> Self {
                // SAFETY: lanes outside the mask are not read.
                unsafe { $load_first }
            }

            #[inline(always)]
            unsafe fn store(self, to: *mut $element) {
                // SAFETY: the caller vouches for a whole vector.
                unsafe { to.cast::<Self>().write_unaligned(self) }
            }

            #[inline(always)]
            unsafe fn store_first(self, $to: *mut $element, $count: usize) {
                let $stored = self;
                // SAFETY: lanes outside the mask are not written.
                unsafe { $store_first }
            }

            #[inline(always)]
            unsafe fn add_product(self, $a: Self, $b: Self) -> Self {
                let $sum = self;
                // SAFETY: the caller vouches for the instruction set.
                unsafe { $add_product }
            }

            #[inline(always)]
            unsafe fn canonical(self) -> Self {
                let all_ones: $element = bytemuck::cast([u8::MAX; size_of::<$element>()]);
                // SAFETY: the caller vouches for the instruction set.
                unsafe {
                    let ($any, $nan) = (self, Self::splat(Accumulator::canonical(all_ones)));
                    $canonical
                }
            }
        }
    };
}

vector! {
    __m256, f32,
    splat(value) _mm256_set1_ps(value),
    load_first(from, count) _mm256_maskload_ps(from, first_words(count)),
    store_first(x, to) _mm256_maskstore_ps(to, first_words(count), x),
    add_product(sum, a, b) _mm256_fmadd_ps(a, b, sum),
    canonical(x, nan) _mm256_blendv_ps(x, nan, _mm256_cmp_ps::<_CMP_UNORD_Q>(x, x))
}

vector! {
    __m256d, f64,
    splat(value) _mm256_set1_pd(value),
    load_first(from, count) _mm256_maskload_pd(from, first_words(2 * count)),
    store_first(x, to) _mm256_maskstore_pd(to, first_words(2 * count), x),
    add_product(sum, a, b) _mm256_fmadd_pd(a, b, sum),
    canonical(x, nan) _mm256_blendv_pd(x, nan, _mm256_cmp_pd::<_CMP_UNORD_Q>(x, x))
}

vector! {
    __m256i, u32,
    splat(value) _mm256_set1_epi32(value as i32),
    load_first(from, count) _mm256_maskload_epi32(from.cast(), first_words(count)),
    store_first(x, to) _mm256_maskstore_epi32(to.cast(), first_words(count), x),
    add_product(sum, a, b) _mm256_add_epi32(sum, _mm256_mullo_epi32(a, b)),
    canonical(x, _nan) x
}

vector! {
    __m512, f32,
    splat(value) _mm512_set1_ps(value),
    load_first(from, count) _mm512_maskz_loadu_ps(first_bits(count), from),
    store_first(x, to) _mm512_mask_storeu_ps(to, first_bits(count), x),
    add_product(sum, a, b) _mm512_fmadd_ps(a, b, sum),
    canonical(x, nan) _mm512_mask_mov_ps(x, _mm512_cmp_ps_mask::<_CMP_UNORD_Q>(x, x), nan)
}

vector! {
    __m512d, f64,
    splat(value) _mm512_set1_pd(value),
    load_first(from, count) _mm512_maskz_loadu_pd(first_bits(count) as u8, from),
    store_first(x, to) _mm512_mask_storeu_pd(to, first_bits(count) as u8, x),
    add_product(sum, a, b) _mm512_fmadd_pd(a, b, sum),
    canonical(x, nan) _mm512_mask_mov_pd(x, _mm512_cmp_pd_mask::<_CMP_UNORD_Q>(x, x), nan)
}

vector! {
    __m512i, u32,
    splat(value) _mm512_set1_epi32(value as i32),
    load_first(from, count) _mm512_maskz_loadu_epi32(first_bits(count), from.cast()),
    store_first(x, to) _mm512_mask_storeu_epi32(to.cast(), first_bits(count), x),
    add_product(sum, a, b) _mm512_add_epi32(sum, _mm512_mullo_epi32(a, b)),
    canonical(x, _nan) x
}

vector! {
    __m256i, IntegerPair,
    splat(value) _mm256_set1_epi32(value.0 as i32),
    load_first(from, count) _mm256_maskload_epi32(from.cast(), first_words(count)),
    store_first(x, to) _mm256_maskstore_epi32(to.cast(), first_words(count), x),
    add_product(sum, a, b) _mm256_add_epi32(sum, _mm256_madd_epi16(a, b)),
    canonical(x, _nan) x
}

vector! {
    __m512i, IntegerPair,
    splat(value) _mm512_set1_epi32(value.0 as i32),
    load_first(from, count) _mm512_maskz_loadu_epi32(first_bits(count), from.cast()),
    store_first(x, to) _mm512_mask_storeu_epi32(to.cast(), first_bits(count), x),
    add_product(sum, a, b) _mm512_add_epi32(sum, _mm512_madd_epi16(a, b)),
    canonical(x, _nan) x
}

vector! {
    __m512, FloatPair,
    splat(value) _mm512_set1_ps(f32::from_bits(value.0)),
    load_first(from, count) _mm512_maskz_loadu_ps(first_bits(count), from.cast()),
    store_first(x, to) _mm512_mask_storeu_ps(to.cast(), first_bits(count), x),
    add_product(sum, a, b) add_float_pairs(sum, a, b),
    canonical(x, _nan) Vector::<f32>::canonical(x)
}
