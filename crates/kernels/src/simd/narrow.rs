//! Vectors of `f32` that are read from narrower elements, or written as such.

use std::marker::PhantomData;

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use super::{Accumulator, Isa, Vector, multiversion};
use crate::math::encoding::{decode_f16, encode_f16};

/// Every method needs the instruction set of its type, and as many valid elements as there are lanes.
/// A NaN may become any other NaN, except that the canonical one stays so.
pub(crate) trait Widening: Vector<f32> {
    unsafe fn load_f16(from: *const u16) -> Self;
    unsafe fn load_bf16(from: *const u16) -> Self;
    unsafe fn load_i8(from: *const i8) -> Self;
    unsafe fn store_f16(self, to: *mut u16);
}

macro_rules! narrow {
    ([$($generics:tt)*] $vector:ty, $lanes:expr, $f16:expr, $bf16:expr, $i8:expr, $to_f16:expr) => {
        impl<$($generics)*> Widening for $vector {
            narrow!(@load load_f16, u16, $lanes, $f16);
            narrow!(@load load_bf16, u16, $lanes, $bf16);
            narrow!(@load load_i8, i8, $lanes, $i8);

            #[inline(always)]
            unsafe fn store_f16(self, to: *mut u16) {
                // SAFETY: the caller vouches for the instruction set and for the elements.
                unsafe { *to.cast::<[u16; $lanes]>() = $to_f16(self) }
            }
        }
    };
    (@load $name:ident, $code:ty, $lanes:expr, $widen:expr) => {
        #[inline(always)]
        unsafe fn $name(from: *const $code) -> Self {
            // SAFETY: the caller vouches for the instruction set and for the elements.
            unsafe { $widen(*from.cast::<[$code; $lanes]>()) }
        }
    };
}

narrow!(
    [const N: usize] [f32; N], N,
    |codes: [u16; N]| codes.map(decode_f16),
    |codes: [u16; N]| codes.map(|code| f32::from_bits(u32::from(code) << 16)),
    |codes: [i8; N]| codes.map(f32::from),
    |lanes: Self| lanes.map(encode_f16)
);

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::Widening;

    /// Inlined for certain, and so compiled for the caller's level, which a closure might not be.
    macro_rules! functions {
        ($($name:ident($argument:ident: $from:ty) -> $to:ty $body:block)*) => {$(
            #[inline(always)]
            unsafe fn $name($argument: $from) -> $to {
                // SAFETY: the caller vouches for the instruction set.
                unsafe { $body }
            }
        )*};
    }

    functions! {
        eight_f16(codes: [u16; 8]) -> __m256 { _mm256_cvtph_ps(cast(codes)) }
        eight_bf16(codes: [u16; 8]) -> __m256 {
            _mm256_castsi256_ps(_mm256_slli_epi32::<16>(_mm256_cvtepu16_epi32(cast(codes))))
        }
        eight_i8(codes: [i8; 8]) -> __m256 {
            _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(_mm_cvtsi64_si128(cast(codes))))
        }
        eight_to_f16(lanes: __m256) -> [u16; 8] { cast(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(lanes)) }
        sixteen_f16(codes: [u16; 16]) -> __m512 { _mm512_cvtph_ps(cast(codes)) }
        sixteen_bf16(codes: [u16; 16]) -> __m512 {
            _mm512_castsi512_ps(_mm512_slli_epi32::<16>(_mm512_cvtepu16_epi32(cast(codes))))
        }
        sixteen_i8(codes: [i8; 16]) -> __m512 { _mm512_cvtepi32_ps(_mm512_cvtepi8_epi32(cast(codes))) }
        sixteen_to_f16(lanes: __m512) -> [u16; 16] { cast(_mm512_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(lanes)) }
    }

    narrow!([] __m256, 8, eight_f16, eight_bf16, eight_i8, eight_to_f16);
    narrow!([] __m512, 16, sixteen_f16, sixteen_bf16, sixteen_i8, sixteen_to_f16);
}

/// A way in which the factors of a sum are stored.
pub(crate) trait Stored {
    type Code: Pod;
    type Sum: Accumulator;

    /// # Safety
    /// The processor has the instruction set, and as many elements are valid as there are lanes.
    unsafe fn load<I: Isa>(from: *const Self::Code) -> Sums<Self, I>;
}

pub(crate) type Sums<S, I> = <<S as Stored>::Sum as Accumulator>::Vector<I>;

/// As accumulators.
pub(crate) struct Plain<T>(PhantomData<T>);
pub(crate) struct F16;
pub(crate) struct BF16;
pub(crate) struct I8;

macro_rules! stored {
    ($([$($generics:tt)*] $type:ty: $code:ty => $sum:ty, $load:path;)*) => {$(
        impl<$($generics)*> Stored for $type {
            type Code = $code;
            type Sum = $sum;

            #[inline(always)]
            unsafe fn load<I: Isa>(from: *const $code) -> Sums<Self, I> {
                // SAFETY: passed on from the caller.
                unsafe { $load(from) }
            }
        }
    )*};
}

stored! {
    [T: Accumulator] Plain<T>: T => T, Vector::load;
    [] F16: u16 => f32, Widening::load_f16;
    [] BF16: u16 => f32, Widening::load_bf16;
    [] I8: i8 => f32, Widening::load_i8;
}

type Singles<I> = <I as Isa>::F32;

multiversion! {
    /// An elementwise loop, which has no use for its setting.
    pub(crate) fn from_f16<S: Sized>(_setting: &S, operands: [&[u8]; 1], out: &mut [u8]) {
        const LANES: usize = VECTOR_BYTES / size_of::<f32>();
        let out: &mut [f32] = cast_slice_mut(out);
        let (codes, last_codes) = cast_slice::<u8, u16>(operands[0])[..out.len()].as_chunks::<LANES>();
        let (out, last) = out.as_chunks_mut::<LANES>();
        for (out, codes) in out.iter_mut().zip(codes) {
            // SAFETY: each chunk is one vector, and this code is compiled for `Target`.
            unsafe { Vector::<f32>::canonical(Singles::<Target>::load_f16(codes.as_ptr())).store(out.as_mut_ptr()) };
        }
        last.iter_mut().zip(last_codes).for_each(|(out, &code)| *out = decode_f16(code));
    }
}

multiversion! {
    /// An elementwise loop, which has no use for its setting.
    pub(crate) fn to_f16<S: Sized>(_setting: &S, operands: [&[u8]; 1], out: &mut [u8]) {
        const LANES: usize = VECTOR_BYTES / size_of::<f32>();
        let out: &mut [u16] = cast_slice_mut(out);
        let (values, last_values) = cast_slice::<u8, f32>(operands[0])[..out.len()].as_chunks::<LANES>();
        let (out, last) = out.as_chunks_mut::<LANES>();
        for (out, values) in out.iter_mut().zip(values) {
            // SAFETY: each chunk is one vector, and this code is compiled for `Target`.
            unsafe { Vector::<f32>::canonical(Singles::<Target>::load(values.as_ptr())).store_f16(out.as_mut_ptr()) };
        }
        last.iter_mut().zip(last_values).for_each(|(out, &value)| *out = encode_f16(value));
    }
}
