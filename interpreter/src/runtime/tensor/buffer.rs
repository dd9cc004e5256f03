//! Memory for tensors, and the read-write pool that hands it from a dead value to the next.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A vector load never straddles two cache lines.
const ALIGNMENT: usize = 64;
/// Smaller tensors are not worth the pool's lock and its search.
const LEAST_POOLED: usize = 4096;
/// Those from this size on share one size of block, of which each thread keeps a few for the next trip of a loop.
const LEAST_SPARE: usize = 512;
const SPARE_BLOCK: usize = LEAST_POOLED + ALIGNMENT;
const MOST_SPARES: usize = 16;

thread_local! {
    static SPARES: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Buffer {
    /// Zeroed bytes come from the system untouched, which an aligned allocation would forgo.
    block: Vec<u8>,
    start: usize,
    length: usize,
    home: Option<Arc<Pool>>,
}

fn new_block(length: usize) -> Vec<u8> {
    let block = vec![0; length];
    #[cfg(target_os = "linux")]
    prefer_huge_pages(&block);
    block
}

/// A large tensor then takes far fewer page faults to fill, and far fewer address translations to read.
#[cfg(target_os = "linux")]
fn prefer_huge_pages(block: &[u8]) {
    const HUGE_PAGE: usize = 2 << 20;
    let skipped = block.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
    let length = block.len().saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if length > 0 {
        // SAFETY: the pages lie inside the block, and this advice changes none of their contents.
        unsafe {
            libc::madvise(block[skipped..].as_ptr().cast_mut().cast(), length, libc::MADV_HUGEPAGE)
        };
    }
}

impl Buffer {
    pub(super) fn zeroed(length: usize) -> Buffer {
        Buffer::in_block(new_block(length + ALIGNMENT), length, None)
    }

    fn in_block(block: Vec<u8>, length: usize, home: Option<Arc<Pool>>) -> Buffer {
        Buffer { start: block.as_ptr().addr().wrapping_neg() % ALIGNMENT, block, length, home }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.block[self.start..self.start + self.length]
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.block[self.start..self.start + self.length]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        if let Some(pool) = &self.home {
            let (mut state, size) = (pool.state(), self.block.len());
            state.live -= size;
            state.idle += size;
            state.blocks.entry(size).or_default().push(std::mem::take(&mut self.block));
        } else if self.block.len() == SPARE_BLOCK {
            // A thread that is ending has no spares any more, and just frees the block.
            let _ = SPARES.try_with(|spares| {
                let mut spares = spares.borrow_mut();
                if spares.len() < MOST_SPARES {
                    spares.push(std::mem::take(&mut self.block));
                }
            });
        }
    }
}

#[derive(Default)]
pub(crate) struct Pool(Mutex<State>);

#[derive(Default)]
struct State {
    /// Idle blocks by size. The last one of a size was freed last, and may still be in the cache.
    blocks: BTreeMap<usize, Vec<Vec<u8>>>,
    idle: usize,
    live: usize,
    most_live: usize,
    most_held: usize,
}

impl Pool {
    pub(super) fn take(self: &Arc<Pool>, length: usize) -> Buffer {
        if length < LEAST_SPARE {
            return Buffer::zeroed(length);
        }
        if length < LEAST_POOLED {
            let block = SPARES.with_borrow_mut(Vec::pop).unwrap_or_else(|| new_block(SPARE_BLOCK));
            return Buffer::in_block(block, length, None);
        }
        let (mut state, needed) = (self.state(), length + ALIGNMENT);
        let fitting =
            state.blocks.range(needed..needed.saturating_mul(4)).next().map(|(&size, _)| size);
        let block = fitting.and_then(|size| state.remove(size)).unwrap_or_else(|| {
            // Idle blocks that fit nothing must not pile up, as they would when sizes grow from trip to trip.
            let allowed = state.most_live.max(state.live + needed) / 4 * 5 + (8 << 20);
            while let Some(&size) =
                state.blocks.keys().next().filter(|_| state.live + state.idle + needed > allowed)
            {
                state.remove(size);
            }
            new_block(needed)
        });
        state.live += block.len();
        state.most_live = state.most_live.max(state.live);
        state.most_held = state.most_held.max(state.live + state.idle);
        Buffer::in_block(block, length, Some(Arc::clone(self)))
    }

    /// The most bytes that the pool has held at once.
    pub(crate) fn peak(&self) -> usize {
        self.state().most_held
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn remove(&mut self, size: usize) -> Option<Vec<u8>> {
        let blocks = self.blocks.get_mut(&size)?;
        let block = blocks.pop()?;
        if blocks.is_empty() {
            self.blocks.remove(&size);
        }
        self.idle -= size;
        Some(block)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_buffer_is_reused_and_a_live_one_is_not() {
        let pool = Arc::new(Pool::default());
        let first = pool.take(10_000);
        let (address, second) = (first.as_ptr(), pool.take(10_000));
        assert_ne!(second.as_ptr(), address);
        drop(first);
        assert_eq!(pool.take(9_000).as_ptr(), address);
        assert_eq!(address.addr() % ALIGNMENT, 0);
    }

    #[test]
    fn growing_sizes_do_not_pile_up() {
        let pool = Arc::new(Pool::default());
        (1..200).for_each(|megabytes| drop(pool.take(megabytes << 20)));
        assert!(pool.peak() < 300 << 20);
    }
}
