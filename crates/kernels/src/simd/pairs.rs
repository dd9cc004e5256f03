//! Accumulators whose factors hold two 16-bit terms each, for the instructions that take both at once.
//!
//! The earlier term is in the high half. A sum has the bits of an `f32` or a `u32`.

use bytemuck::{Pod, Zeroable};

use super::{Accumulator, Isa, Level};

/// The instruction flushes subnormals, so it equals `add_product` only where no factor and no sum is one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct FloatPair(pub u32);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct IntegerPair(pub u32);

// SAFETY: each of the two types is a `u32` and nothing else.
unsafe impl Zeroable for FloatPair {}
// SAFETY: as above.
unsafe impl Pod for FloatPair {}
// SAFETY: as above.
unsafe impl Zeroable for IntegerPair {}
// SAFETY: as above.
unsafe impl Pod for IntegerPair {}

impl Accumulator for FloatPair {
    type Vector<I: Isa> = I::FloatPairs;

    #[inline(always)]
    fn add_product(self, a: Self, b: Self) -> Self {
        let [a, b] = [a.0, b.0].map(|pair| [pair & 0xFFFF_0000, pair << 16].map(f32::from_bits));
        Self(f32::from_bits(self.0).add_product(a[0], b[0]).add_product(a[1], b[1]).to_bits())
    }

    #[inline(always)]
    fn canonical(self) -> Self {
        Self(f32::from_bits(self.0).canonical().to_bits())
    }
}

impl Accumulator for IntegerPair {
    type Vector<I: Isa> = I::IntegerPairs;
    const ROUNDS: bool = false;

    #[inline(always)]
    fn add_product(self, a: Self, b: Self) -> Self {
        let [a, b] = [a.0, b.0].map(|pair| [pair >> 16, pair].map(|half| half as i16 as u32));
        Self(self.0.add_product(a[0], b[0]).add_product(a[1], b[1]))
    }

    #[inline(always)]
    fn canonical(self) -> Self {
        self
    }
}

impl Level {
    /// Whether [`FloatPair`] may be used on this level, and gains time.
    pub(crate) fn pairs_floats(self) -> bool {
        match self.instruction_set() {
            #[cfg(test)]
            super::InstructionSet::PortableWide => true,
            #[cfg(target_arch = "x86_64")]
            super::InstructionSet::Avx512 => x86::pairs_floats(),
            _ => false,
        }
    }

    /// Whether [`IntegerPair`] gains time on this level.
    pub(crate) fn pairs_integers(self) -> bool {
        self != Self::PORTABLE
    }
}

#[cfg(target_arch = "x86_64")]
pub(super) mod x86 {
    use once_cell::race::OnceBool;
    use std::arch::x86_64::{__cpuid, __m512};
    use std::arch::{asm, is_x86_feature_detected};

    use crate::simd::{Accumulator, FloatPair, Vector};

    /// Spelt in assembly, since the level is not compiled for an extension that only some of its processors have.
    ///
    /// # Safety
    /// The processor has AVX512-BF16.
    #[inline]
    #[target_feature(enable = "avx512f")]
    pub(in crate::simd) unsafe fn add_float_pairs(mut sum: __m512, a: __m512, b: __m512) -> __m512 {
        // SAFETY: the caller vouches for the instruction, which touches only these registers.
        unsafe {
            asm!(
                "vdpbf16ps {}, {}, {}",
                inout(zmm_reg) sum, in(zmm_reg) a, in(zmm_reg) b,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        sum
    }

    /// Only AMD's processors are known to run the instruction as fast as one fused multiply-add.
    pub(super) fn pairs_floats() -> bool {
        static PAIRS: OnceBool = OnceBool::new();
        PAIRS.get_or_init(|| {
            is_x86_feature_detected!("avx512bf16")
                && __cpuid(0).ebx.to_le_bytes() == *b"Auth"
                // SAFETY: the extension has just been detected.
                && unsafe { rounds_after_each_term() }
        })
    }

    /// The manuals promise this order. An emulator that took another would change results.
    ///
    /// # Safety
    /// The processor has AVX512-BF16.
    #[target_feature(enable = "avx512f")]
    unsafe fn rounds_after_each_term() -> bool {
        let lanes = |seed: u32| -> [FloatPair; 16] {
            let mixed = |lane: usize| (seed + lane as u32).wrapping_mul(0x9E37_79B9).rotate_left(9);
            std::array::from_fn(|lane| FloatPair(mixed(lane) & 0x87FF_87FF | 0x3800_3800))
        };
        (0..8).all(|round| {
            let [sum, a, b] = [0, 16, 32].map(|part| lanes(48 * round + part));
            let mut found = sum;
            // SAFETY: the caller vouches for the instruction, and each array is one vector.
            unsafe {
                let [sum, a, b] = [sum, a, b].map(|lanes| __m512::load(lanes.as_ptr()));
                Vector::<FloatPair>::add_product(sum, a, b).store(found.as_mut_ptr());
            }
            (0..16).all(|lane| found[lane].0 == sum[lane].add_product(a[lane], b[lane]).0)
        })
    }
}
