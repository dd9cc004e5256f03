//! Run-time choice of an instruction set, and one source compiled for each.
//!
//! A level changes speed and never a result: the same operations run in the same order on each.
#![allow(unsafe_code)]

mod arithmetic;
mod chain;
mod complex;
pub(crate) mod doubles;
mod link;
pub(crate) mod narrow;
mod pairs;
pub(crate) mod shuffle;
mod singles;
pub(crate) mod sums;
mod vector;
mod words;
#[cfg(target_arch = "x86_64")]
mod x86;

use once_cell::race::OnceBox;

pub use chain::Chain;
pub use link::{Lanes, Link};
pub(crate) use pairs::{FloatPair, IntegerPair};
#[cfg(test)]
pub(crate) use vector::PortableWide;
pub(crate) use vector::{Accumulator, Isa, Portable, SQUARE, Vector, lines, prefetch};
#[cfg(target_arch = "x86_64")]
pub(crate) use x86::{Avx2, Avx512};

/// The instruction sets that code is compiled for, slowest first.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstructionSet {
    Portable,
    /// The vector widths of AVX-512 in portable code, so that any machine can test that geometry.
    #[cfg(test)]
    PortableWide,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// An instruction set that this processor has. No other can be made, so using one is safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level(InstructionSet);

impl Level {
    /// The level that every processor has.
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// The fastest level that the processor has and `STABLEHLO_SIMD` allows. It is picked once.
    #[inline]
    pub fn best() -> Self {
        static BEST: OnceBox<Level> = OnceBox::new();
        *BEST
            .get_or_init(|| Box::new(Self::capped(std::env::var("STABLEHLO_SIMD").ok().as_deref())))
    }

    fn capped(cap: Option<&str>) -> Self {
        let levels = Self::supported();
        let named = levels.iter().find(|level| Some(level.name()) == cap);
        named.or(levels.last()).copied().unwrap_or(Self::PORTABLE)
    }

    /// Every level that the processor has, slowest first.
    pub fn supported() -> Vec<Self> {
        let sets = [
            (InstructionSet::Portable, true),
            #[cfg(test)]
            (InstructionSet::PortableWide, true),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx2, has_avx2()),
            #[cfg(target_arch = "x86_64")]
            (InstructionSet::Avx512, has_avx2() && has_avx512()),
        ];
        sets.into_iter().filter_map(|(set, present)| present.then_some(Self(set))).collect()
    }

    /// The name that `STABLEHLO_SIMD` gives this level.
    pub fn name(self) -> &'static str {
        match self.0 {
            InstructionSet::Portable => "scalar",
            #[cfg(test)]
            InstructionSet::PortableWide => "wide",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => "avx512",
        }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn instruction_set(self) -> InstructionSet {
        self.0
    }

    /// Runs `body` compiled for this level. Mark the closure, and all that it calls, `#[inline(always)]`.
    #[inline(always)]
    pub fn vectorize<R>(self, body: impl FnOnce() -> R) -> R {
        #[inline(always)]
        fn enter<R, F: FnOnce() -> R>(level: Level, body: F) -> R {
            multiversion! {
                fn call<R: Sized, F: FnOnce() -> R>(body: F) -> R {
                    body()
                }
            }
            call::<R, F>(level)(body)
        }
        enter(self, body)
    }
}

#[cfg(target_arch = "x86_64")]
fn has_avx2() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx2")
        && has!("fma")
        && has!("f16c")
        && has!("bmi1")
        && has!("bmi2")
        && has!("lzcnt")
        && has!("popcnt")
}

#[cfg(target_arch = "x86_64")]
fn has_avx512() -> bool {
    use std::arch::is_x86_feature_detected as has;
    has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl")
}

/// Compiles a function once for each level, and defines in its place `fn name(Level) -> fn(arguments) -> result`.
///
/// The body sees the type `Target`, an [`Isa`], and the constant `VECTOR_BYTES`, the width of a register. What it
/// calls must be `#[inline(always)]` to be compiled for the level too. A type parameter has exactly one bound.
///
/// A function that trusts a raw pointer is written `unsafe fn`, and is then handed out as one.
macro_rules! multiversion {
    ($(#[$attribute:meta])* $visibility:vis fn $($rest:tt)*) => {
        $crate::simd::multiversion! { @[] $(#[$attribute])* $visibility fn $($rest)* }
    };
    ($(#[$attribute:meta])* $visibility:vis unsafe fn $($rest:tt)*) => {
        $crate::simd::multiversion! { @[unsafe] $(#[$attribute])* $visibility fn $($rest)* }
    };
    (
        @[$($safety:tt)?] $(#[$attribute:meta])*
        $visibility:vis fn $name:ident $(<$($generic:ident: $bound:path),*>)?
            ($($argument:ident: $type:ty),* $(,)?) $(-> $result:ty)? $body:block
    ) => {
        $(#[$attribute])*
        #[allow(unsafe_code, clippy::type_complexity, clippy::useless_transmute)]
        #[inline]
        $visibility fn $name$(<$($generic: $bound),*>)?(level: $crate::simd::Level) -> $($safety)? fn($($type),*) $(-> $result)? {
            $($safety)? fn portable$(<$($generic: $bound),*>)?($($argument: $type),*) $(-> $result)? {
                $crate::simd::with_isa!(Portable, $body)
            }
            #[cfg(test)]
            $($safety)? fn wide$(<$($generic: $bound),*>)?($($argument: $type),*) $(-> $result)? {
                $crate::simd::with_isa!(PortableWide, $body)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt")]
            $($safety)? fn avx2$(<$($generic: $bound),*>)?($($argument: $type),*) $(-> $result)? {
                $crate::simd::with_isa!(Avx2, $body)
            }
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
            $($safety)? fn avx512$(<$($generic: $bound),*>)?($($argument: $type),*) $(-> $result)? {
                $crate::simd::with_isa!(Avx512, $body)
            }
            let chosen: unsafe fn($($type),*) $(-> $result)? = match level.instruction_set() {
                $crate::simd::InstructionSet::Portable => portable$(::<$($generic),*>)?,
                #[cfg(test)]
                $crate::simd::InstructionSet::PortableWide => wide$(::<$($generic),*>)?,
                #[cfg(target_arch = "x86_64")]
                $crate::simd::InstructionSet::Avx2 => avx2$(::<$($generic),*>)?,
                #[cfg(target_arch = "x86_64")]
                $crate::simd::InstructionSet::Avx512 => avx512$(::<$($generic),*>)?,
            };
            // SAFETY: this drops only the need for the features, and a `Level` proves that they are there.
            unsafe {
                std::mem::transmute::<unsafe fn($($type),*) $(-> $result)?, $($safety)? fn($($type),*) $(-> $result)?>(chosen)
            }
        }
    };
}

macro_rules! with_isa {
    ($isa:ident, $body:block) => {{
        #[allow(dead_code)]
        type Target = $crate::simd::$isa;
        #[allow(dead_code)]
        const VECTOR_BYTES: usize = <Target as $crate::simd::Isa>::VECTOR_BYTES;
        $body
    }};
}

pub(crate) use {multiversion, with_isa};

#[cfg(test)]
mod tests {
    use super::*;

    multiversion! {
        fn total<T: Into<f64>>(values: Vec<T>) -> (f64, usize) {
            (values.into_iter().map(Into::into).sum(), VECTOR_BYTES)
        }
    }

    #[test]
    fn every_level_runs_the_same_source() {
        for level in Level::supported() {
            let (sum, bytes) = total::<u8>(level)(vec![1, 2, 3]);
            assert_eq!(sum, 6.0);
            assert_eq!(bytes == 16, level == Level::PORTABLE);
            assert_eq!(level.vectorize(|| 2.0f32.mul_add(3.0, 1.0)), 7.0);
        }
    }

    #[test]
    fn a_cap_never_raises_the_level() {
        let levels = Level::supported();
        assert_eq!(Level::capped(Some("scalar")), Level::PORTABLE);
        assert_eq!(Some(&Level::capped(None)), levels.last());
        assert!(levels.contains(&Level::capped(Some("avx512"))));
        assert_ne!(Level::capped(Some("avx2")).name(), "avx512");
    }
}
