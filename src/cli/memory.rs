//! The commands' buffer allocator. It holds the whole process to `--max-memory`, by refusing what would go past it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::fmt::{self, Display};
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};

use spec::rule;

/// Zero while nothing is counted.
static LIMIT: AtomicIsize = AtomicIsize::new(0);
static IN_USE: AtomicIsize = AtomicIsize::new(0);
/// The size of the last request that failed, and the limit that it met. That is zero if the system refused.
static REFUSED: [AtomicUsize; 2] = [AtomicUsize::new(0), AtomicUsize::new(0)];

/// The system's allocator, with a budget once a command has set one.
pub struct Allocator;

/// `allocate` makes a block of `size` bytes, which adds `growth` to what is in use.
#[inline(always)]
fn within_limit(size: usize, growth: isize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let limit = LIMIT.load(Relaxed);
    if limit != 0 && IN_USE.fetch_add(growth, Relaxed).saturating_add(growth) > limit && growth > 0
    {
        return refuse(size, growth, limit);
    }
    let block = allocate();
    if block.is_null() { refuse(size, growth, 0) } else { block }
}

fn release(bytes: isize) {
    if LIMIT.load(Relaxed) != 0 {
        IN_USE.fetch_sub(bytes, Relaxed);
    }
}

#[cold]
fn refuse(size: usize, growth: isize, limit: isize) -> *mut u8 {
    release(growth);
    REFUSED[1].store(limit.cast_unsigned(), Relaxed);
    REFUSED[0].store(size, Relaxed);
    #[cfg(not(unix))]
    super::guard::exit_unless_hosted();
    std::ptr::null_mut()
}

// SAFETY: every method hands its arguments to the system's allocator unchanged or returns null, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps `alloc`'s contract.
        within_limit(layout.size(), layout.size() as isize, || unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps `alloc_zeroed`'s contract.
        let allocate = || unsafe { System.alloc_zeroed(layout) };
        within_limit(layout.size(), layout.size() as isize, allocate)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        release(layout.size() as isize);
        // SAFETY: the caller keeps `dealloc`'s contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller keeps `realloc`'s contract, and the block came from `System`.
        let allocate = || unsafe { System.realloc(block, layout, size) };
        within_limit(size, size as isize - layout.size() as isize, allocate)
    }
}

/// From here on the process may allocate this much.
#[cfg(feature = "interpreter")]
pub(super) fn limit_to(bytes: usize) {
    LIMIT.store(isize::try_from(bytes.max(1)).unwrap_or(isize::MAX), Relaxed);
}

pub(super) fn lift_limit() {
    LIMIT.store(0, Relaxed);
}

/// The error for the last request that failed, if one has. Showing it allocates nothing.
pub(super) fn refusal() -> Option<impl Display> {
    let [bytes, limit] = REFUSED.each_ref().map(|number| number.load(Relaxed));
    (bytes != 0).then_some(fmt::from_fn(move |f| {
        write!(f, "error[{}]: out of memory: ", rule::limit::memory)?;
        match limit {
            0 => write!(f, "the system refused {bytes} bytes"),
            _ => write!(
                f,
                "{bytes} more bytes would go past the limit of {limit} (see --max-memory)"
            ),
        }
    }))
}
