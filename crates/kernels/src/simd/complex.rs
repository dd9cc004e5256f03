//! Complex numbers as accumulators. Each product is rounded before it is added, as in XLA.

use num_complex::Complex;

use super::arithmetic::Arithmetic;
use super::shuffle::Shuffle;
use super::{Accumulator, Isa, Vector};

/// A vector of floats, with the parts of each number in a pair of lanes.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Complexes<V>(V);

macro_rules! complex {
    ($($part:ty => $parts:ident),*) => {$(
        impl Accumulator for Complex<$part> {
            type Vector<I: Isa> = Complexes<I::$parts>;

            #[inline(always)]
            fn add_product(self, a: Self, b: Self) -> Self {
                self + a * b
            }

            #[inline(always)]
            fn canonical(self) -> Self {
                Self::new(self.re.canonical(), self.im.canonical())
            }
        }

        impl<V: Vector<$part> + Arithmetic + Shuffle> Vector<Complex<$part>> for Complexes<V> {
            const LANES: usize = V::LANES / 2;

            #[inline(always)]
            unsafe fn splat(value: Complex<$part>) -> Self {
                // SAFETY: passed on from the caller.
                Self(unsafe { V::splat(value.re).interleave(V::splat(value.im))[0] })
            }

            #[inline(always)]
            unsafe fn load(from: *const Complex<$part>) -> Self {
                // SAFETY: passed on from the caller.
                Self(unsafe { V::load(from.cast()) })
            }

            #[inline(always)]
            unsafe fn load_first(from: *const Complex<$part>, count: usize) -> Self {
                // SAFETY: passed on from the caller.
                Self(unsafe { V::load_first(from.cast(), 2 * count) })
            }

            #[inline(always)]
            unsafe fn store(self, to: *mut Complex<$part>) {
                // SAFETY: passed on from the caller.
                unsafe { self.0.store(to.cast()) }
            }

            #[inline(always)]
            unsafe fn store_first(self, to: *mut Complex<$part>, count: usize) {
                // SAFETY: passed on from the caller.
                unsafe { self.0.store_first(to.cast(), 2 * count) }
            }

            #[inline(always)]
            unsafe fn add_product(self, a: Self, b: Self) -> Self {
                // SAFETY: passed on from the caller.
                unsafe {
                    let ([real, imaginary, _], [_, _, swapped]) = (a.0.pairs(), b.0.pairs());
                    let signed = imaginary.multiply(Self::splat(Complex::new(-1.0, 1.0)).0);
                    Self(self.0.add(real.multiply(b.0).add(signed.multiply(swapped))))
                }
            }

            #[inline(always)]
            unsafe fn canonical(self) -> Self {
                // SAFETY: passed on from the caller.
                Self(unsafe { self.0.canonical() })
            }
        }
    )*};
}

complex!(f32 => F32, f64 => F64);
