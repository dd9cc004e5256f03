//! Eight `f64`s with operators, in as many registers as that takes.
//!
//! The number of lanes is the same on every level, so even a sum across lanes has the same bits on each.

use std::ops::{Add, Div, Mul, Neg, Sub};

use super::arithmetic::Arithmetic;
use super::shuffle::Shuffle;
use super::singles::Singles;
use super::vector::{Arrays, Vector};

pub(crate) const LANES: usize = 8;

/// A vector in memory.
pub(crate) type Lanes = [f64; LANES];

/// One `f64`, or several side by side. Any NaN may come in place of another.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn splat(value: f64) -> Self;
    /// `self * factor + addend`, rounded once.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
}

impl Real for f64 {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        f64::mul_add(self, factor, addend)
    }
}

pub(crate) trait Doubles: Real {
    fn new(lanes: Lanes) -> Self;
    fn lanes(self) -> Lanes;
    fn widened(singles: &[f32; LANES]) -> Self;
    /// Any NaN becomes the canonical one.
    fn round_into(self, singles: &mut [f32; LANES]);
    fn canonical(self) -> Self;
    /// The first eight values, or all of fewer and then zeros.
    fn load_first(from: &[f64]) -> Self;
    /// Writes as many lanes as there is room for.
    fn store_first(self, to: &mut [f64]);
    fn sqrt(self) -> Self;
    /// The lanes of both vectors by turns.
    fn zip(self, other: Self) -> (Self, Self);
    /// Exchanges each lane at an even place with the next.
    fn swap_pairs(self) -> Self;

    /// The inverse of `zip`.
    #[inline(always)]
    fn unzip(self, other: Self) -> (Self, Self) {
        let ([a, b, c, d, e, f, g, h], [i, j, k, l, m, n, o, p]) = (self.lanes(), other.lanes());
        (Self::new([a, c, e, g, i, k, m, o]), Self::new([b, d, f, h, j, l, n, p]))
    }

    #[inline(always)]
    fn transposed(mut rows: [Self; LANES]) -> [Self; LANES] {
        for _ in 0..LANES.ilog2() {
            let [a, b, c, d, e, f, g, h] = rows;
            let (ae, bf, cg, dh) = (a.zip(e), b.zip(f), c.zip(g), d.zip(h));
            rows = [ae.0, ae.1, bf.0, bf.1, cg.0, cg.1, dh.0, dh.1];
        }
        rows
    }

    /// The sums of the lanes at even and at odd places.
    #[inline(always)]
    fn pair_sum(self) -> [f64; 2] {
        let [a, b, c, d, e, f, g, h] = self.lanes();
        [(a + e) + (c + g), (b + f) + (d + h)]
    }
}

/// Gives an instruction set its type. Only a body of `multiversion!` may name it, as `DoublesOf<Target>`: that is what
/// makes its methods safe.
pub(crate) trait HasDoubles {
    type Doubles: Doubles;
}

pub(crate) type DoublesOf<I> = <I as HasDoubles>::Doubles;

impl<const WORDS: usize, const PAIRS: usize> HasDoubles for Arrays<WORDS, PAIRS> {
    type Doubles = Registers<Lanes, 1>;
}

#[cfg(target_arch = "x86_64")]
impl HasDoubles for super::Avx2 {
    type Doubles = Registers<std::arch::x86_64::__m256d, 2>;
}

#[cfg(target_arch = "x86_64")]
impl HasDoubles for super::Avx512 {
    type Doubles = Registers<std::arch::x86_64::__m512d, 1>;
}

#[derive(Clone, Copy)]
pub(crate) struct Registers<V, const N: usize>([V; N]);

/// Sets each register of `$vector` to `$value`, in which `$at` is its number.
macro_rules! by_register {
    ($vector:expr, |$at:ident| $value:expr) => {{
        let mut result = $vector;
        let mut $at = 0;
        while $at < N {
            // SAFETY: this type is named only where its instruction set is present, and no access leaves its slice.
            result.0[$at] = unsafe { $value };
            $at += 1;
        }
        result
    }};
}

macro_rules! operators {
    ($($trait:ident $method:ident $arithmetic:ident;)*) => {$(
        impl<V: Arithmetic, const N: usize> $trait for Registers<V, N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                by_register!(self, |at| self.0[at].$arithmetic(other.0[at]))
            }
        }
    )*};
}

operators! {
    Add add add;
    Sub sub subtract;
    Mul mul multiply;
    Div div divide;
}

impl<V: Vector<f64> + Arithmetic, const N: usize> Neg for Registers<V, N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::splat(-0.0) - self
    }
}

impl<V: Vector<f64> + Arithmetic, const N: usize> Real for Registers<V, N> {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        // SAFETY: this type is named only where its instruction set is present.
        Self([unsafe { V::splat(value) }; N])
    }

    #[inline(always)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        by_register!(self, |at| addend.0[at].add_product(self.0[at], factor.0[at]))
    }
}

impl<V: Vector<f64> + Arithmetic + Shuffle + Singles, const N: usize> Doubles for Registers<V, N> {
    #[inline(always)]
    fn new(lanes: Lanes) -> Self {
        by_register!(Self::splat(0.0), |at| V::load(lanes.as_ptr().add(at * V::LANES)))
    }

    #[inline(always)]
    fn lanes(self) -> Lanes {
        let mut lanes = [0.0; LANES];
        for at in 0..N {
            // SAFETY: the instruction set is present, and the registers fill the lanes exactly.
            unsafe { self.0[at].store(lanes.as_mut_ptr().add(at * V::LANES)) };
        }
        lanes
    }

    #[inline(always)]
    fn widened(singles: &[f32; LANES]) -> Self {
        by_register!(Self::splat(0.0), |at| V::load_singles(singles.as_ptr().add(at * V::LANES)))
    }

    #[inline(always)]
    fn round_into(self, singles: &mut [f32; LANES]) {
        for at in 0..N {
            // SAFETY: the instruction set is present, and the registers fill the lanes exactly.
            unsafe { self.0[at].store_singles(singles.as_mut_ptr().add(at * V::LANES)) };
        }
    }

    #[inline(always)]
    fn canonical(self) -> Self {
        by_register!(self, |at| self.0[at].canonical())
    }

    #[inline(always)]
    fn load_first(from: &[f64]) -> Self {
        by_register!(Self::splat(0.0), |at| {
            let rest = &from[from.len().min(at * V::LANES)..];
            V::load_first(rest.as_ptr(), rest.len().min(V::LANES))
        })
    }

    #[inline(always)]
    fn store_first(self, to: &mut [f64]) {
        for at in 0..N {
            let start = to.len().min(at * V::LANES);
            let rest = &mut to[start..];
            // SAFETY: the instruction set is present, and no more is written than the slice holds.
            unsafe { self.0[at].store_first(rest.as_mut_ptr(), rest.len().min(V::LANES)) };
        }
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        by_register!(self, |at| self.0[at].sqrt())
    }

    #[inline(always)]
    fn zip(self, other: Self) -> (Self, Self) {
        (
            by_register!(self, |at| self.0[at / 2].interleave(other.0[at / 2])[at % 2]),
            by_register!(self, |at| self.0[(N + at) / 2].interleave(other.0[(N + at) / 2])
                [(N + at) % 2]),
        )
    }

    #[inline(always)]
    fn swap_pairs(self) -> Self {
        by_register!(self, |at| self.0[at].pairs()[2])
    }
}
