//! The processor's floating-point mode: how it rounds, and whether it flushes subnormals.
//!
//! The mode belongs to a thread, a new thread inherits it, and libraries such as XLA change it. All our arithmetic,
//! conversions and comparisons need the standard one.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::hint::black_box;

/// The word of the control register of the floating-point and vector units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatMode(u64);

thread_local! {
    /// What the outermost `with_standard_mode` found.
    static CALLERS: Cell<Option<FloatMode>> = const { Cell::new(None) };
}

/// Runs `body` rounding to nearest, with subnormals and without traps, and then restores the thread's mode.
pub fn with_standard_mode<T>(body: impl FnOnce() -> T) -> T {
    switched(FloatMode(register::STANDARD), Some(FloatMode::callers()), body)
}

impl FloatMode {
    /// The mode of many numerical libraries, in which subnormal operands and results are zero.
    pub const FLUSHING: FloatMode = FloatMode(register::STANDARD | register::FLUSH);

    /// The mode that this thread had before any `with_standard_mode` that it is in.
    pub fn callers() -> FloatMode {
        CALLERS.get().unwrap_or_else(|| FloatMode(register::read()))
    }

    /// Runs `body`, such as a user's callback, in this mode.
    pub fn during<T>(self, body: impl FnOnce() -> T) -> T {
        switched(self, None, body)
    }
}

fn switched<T>(mode: FloatMode, callers: Option<FloatMode>, body: impl FnOnce() -> T) -> T {
    struct Restore(u64, Option<FloatMode>);
    impl Drop for Restore {
        fn drop(&mut self) {
            register::write(self.0);
            CALLERS.set(self.1);
        }
    }
    let _restore = Restore(register::read(), CALLERS.replace(callers));
    register::write(mode.0);
    // The compiler takes arithmetic to be free of any mode, and could otherwise move it across the switches.
    black_box(black_box(body)())
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    /// MXCSR with every exception masked.
    pub(super) const STANDARD: u64 = 0x1F80;
    pub(super) const FLUSH: u64 = 0x8040;

    pub(super) fn read() -> u64 {
        let mut word = 0_u32;
        // SAFETY: it writes the four bytes of `word`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut word, options(nostack, preserves_flags)) };
        word.into()
    }

    pub(super) fn write(word: u64) {
        // SAFETY: the word is one of the constants or was read from the register, so it sets no reserved bit.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &(word as u32), options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    /// FPCR with no bit set.
    pub(super) const STANDARD: u64 = 0;
    pub(super) const FLUSH: u64 = 1 << 24;

    pub(super) fn read() -> u64 {
        let word;
        // SAFETY: any program may read this register.
        unsafe { asm!("mrs {}, fpcr", out(reg) word, options(nostack, preserves_flags)) };
        word
    }

    pub(super) fn write(word: u64) {
        // SAFETY: the word is one of the constants or was read from the register, so it sets no reserved bit.
        unsafe { asm!("msr fpcr, {}", in(reg) word, options(nostack)) };
    }
}

/// Other processors keep the mode that they have.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub(super) const STANDARD: u64 = 0;
    pub(super) const FLUSH: u64 = 0;

    pub(super) fn read() -> u64 {
        STANDARD
    }

    pub(super) fn write(_: u64) {}
}

#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests {
    use super::*;

    fn flushes() -> bool {
        (black_box(f32::from_bits(1)) * black_box(2.0)).to_bits() == 0
    }

    #[test]
    fn the_callers_mode_returns_in_a_callback_afterwards_and_after_a_panic() {
        FloatMode::FLUSHING.during(|| {
            assert!(flushes());
            with_standard_mode(|| {
                assert!(with_standard_mode(|| FloatMode::callers().during(flushes)));
                assert!(!flushes());
            });
            assert!(flushes());
            let panic = || with_standard_mode(|| std::panic::resume_unwind(Box::new(())));
            assert!(std::panic::catch_unwind(panic).is_err() && flushes());
        });
        assert!(!flushes());
    }
}
