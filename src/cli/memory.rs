//! The commands' buffer allocator: it holds `--max-memory` inside any op, and turns a failed allocation into exit 3.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use spec::rule;

use super::guard;

/// Zero while nothing is counted.
static LIMIT: AtomicIsize = AtomicIsize::new(0);
static IN_USE: AtomicIsize = AtomicIsize::new(0);

/// The system's allocator. Once a command has started it has a budget, and ends the process when memory runs out.
pub struct Allocator;

fn charge(bytes: isize) {
    let limit = LIMIT.load(Relaxed);
    if limit != 0
        && IN_USE.fetch_add(bytes, Relaxed).saturating_add(bytes) > limit
        && bytes > 0
        && !guard::is_ending()
    {
        guard::cannot_judge(format_args!(
            "error[{}]: out of memory: {bytes} more bytes would go past the limit of {limit} (see --max-memory)",
            rule::limit::memory
        ));
    }
}

fn checked(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() && guard::is_a_command() {
        guard::cannot_judge(format_args!(
            "error[{}]: out of memory: the system refused {bytes} bytes",
            rule::limit::memory
        ));
    }
    block
}

// SAFETY: every method hands its arguments to the system's allocator unchanged, and none unwinds.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        charge(layout.size() as isize);
        // SAFETY: the caller keeps `alloc`'s contract.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        charge(layout.size() as isize);
        // SAFETY: the caller keeps `alloc_zeroed`'s contract.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        charge(-(layout.size() as isize));
        // SAFETY: the caller keeps `dealloc`'s contract, and the block came from `System`.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        charge(size as isize - layout.size() as isize);
        // SAFETY: the caller keeps `realloc`'s contract, and the block came from `System`.
        checked(unsafe { System.realloc(block, layout, size) }, size)
    }
}

/// From here on the process may allocate this much.
#[cfg(feature = "interpreter")]
pub(super) fn limit_to(bytes: usize) {
    LIMIT.store(isize::try_from(bytes.max(1)).unwrap_or(isize::MAX), Relaxed);
}
