//! Moves between the lanes of vectors.

/// The most lanes of any vector of floats.
pub(crate) const MOST_LANES: usize = 16;

/// Every method needs the instruction set of its type.
pub(crate) trait Shuffle: Copy {
    /// The lanes of both vectors by turns.
    unsafe fn interleave(self, other: Self) -> [Self; 2];
    /// Three vectors that have, in each pair of lanes: its first twice, its second twice, and both swapped.
    unsafe fn pairs(self) -> [Self; 3];
}

/// Transposes the square that the first `lanes` vectors make.
///
/// # Safety
/// The processor has the instruction set.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant indices keep the square in registers")]
pub(crate) unsafe fn transpose<V: Shuffle>(square: &mut [V; MOST_LANES], lanes: usize) {
    // Each round rotates the bits of an element's number by one. They are written out, so that all are unrolled.
    macro_rules! rounds {
        ($($least_lanes:literal)*) => {$(
            if lanes >= $least_lanes {
                let before = *square;
                for row in 0..lanes / 2 {
                    // SAFETY: passed on from the caller.
                    [square[2 * row], square[2 * row + 1]] = unsafe { before[row].interleave(before[row + lanes / 2]) };
                }
            }
        )*};
    }
    rounds!(2 4 8 16);
}

impl<T: Copy, const N: usize> Shuffle for [T; N] {
    #[inline(always)]
    unsafe fn interleave(self, other: Self) -> [Self; 2] {
        let half =
            |first: usize| std::array::from_fn(|lane| [self, other][lane % 2][first + lane / 2]);
        [half(0), half(N / 2)]
    }

    #[inline(always)]
    unsafe fn pairs(self) -> [Self; 3] {
        use std::array::from_fn;
        [
            from_fn(|lane| self[lane & !1]),
            from_fn(|lane| self[lane | 1]),
            from_fn(|lane| self[lane ^ 1]),
        ]
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Shuffle;

    macro_rules! shuffle {
        ($vector:ty, |$a:ident, $b:ident| $interleave:expr, $pairs:expr) => {
            impl Shuffle for $vector {
                #[inline(always)]
                unsafe fn interleave(self, $b: Self) -> [Self; 2] {
                    let $a = self;
                    // SAFETY: the caller vouches for the instruction set.
                    unsafe { $interleave }
                }

                #[inline(always)]
                unsafe fn pairs(self) -> [Self; 3] {
                    let $a = self;
                    // SAFETY: the caller vouches for the instruction set.
                    unsafe { $pairs }
                }
            }
        };
    }

    shuffle!(
        __m256,
        |a, b| {
            let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            [_mm256_permute2f128_ps::<0x20>(low, high), _mm256_permute2f128_ps::<0x31>(low, high)]
        },
        [_mm256_moveldup_ps(a), _mm256_movehdup_ps(a), _mm256_permute_ps::<0xB1>(a)]
    );

    shuffle!(
        __m256d,
        |a, b| {
            let (low, high) = (_mm256_unpacklo_pd(a, b), _mm256_unpackhi_pd(a, b));
            [_mm256_permute2f128_pd::<0x20>(low, high), _mm256_permute2f128_pd::<0x31>(low, high)]
        },
        [_mm256_movedup_pd(a), _mm256_permute_pd::<0xF>(a), _mm256_permute_pd::<0x5>(a)]
    );

    shuffle!(
        __m512,
        |a, b| {
            let low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
            [_mm512_permutex2var_ps(a, low, b), _mm512_permutex2var_ps(a, high, b)]
        },
        [_mm512_moveldup_ps(a), _mm512_movehdup_ps(a), _mm512_permute_ps::<0xB1>(a)]
    );

    shuffle!(
        __m512d,
        |a, b| {
            let low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
            let high = _mm512_add_epi64(low, _mm512_set1_epi64(4));
            [_mm512_permutex2var_pd(a, low, b), _mm512_permutex2var_pd(a, high, b)]
        },
        [_mm512_movedup_pd(a), _mm512_permute_pd::<0xFF>(a), _mm512_permute_pd::<0x55>(a)]
    );
}
