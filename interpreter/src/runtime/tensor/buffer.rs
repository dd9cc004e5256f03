//! Memory for tensors, and the read-write pool that hands it from a dead value to the next.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use kernels::budget::{Account, Block};
use kernels::parallel::generation;

/// A vector load never straddles two cache lines.
const ALIGNMENT: usize = 64;
/// Smaller tensors are not worth the pool's lock and its search.
const LEAST_POOLED: usize = 4096;
/// Those from this size on share one size of block, of which each thread keeps a few for the next trip of a loop.
const LEAST_SPARE: usize = 512;
const SPARE_BLOCK: usize = LEAST_POOLED + ALIGNMENT;
const MOST_SPARES: usize = 16;

thread_local! {
    static SPARES: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Buffer {
    /// Zeroed bytes come from the system untouched, which an aligned allocation would forgo.
    block: Block,
    start: usize,
    length: usize,
    /// Once the pool is gone, the block is simply freed.
    home: Option<Weak<Pool>>,
}

fn new_block(length: usize) -> Block {
    let block = Block::zeroed(length);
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
        Buffer::in_block(new_block(length.saturating_add(ALIGNMENT)), length, None)
    }

    fn in_block(block: Block, length: usize, home: Option<Weak<Pool>>) -> Buffer {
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
        if let Some(home) = &self.home {
            // In a forked child, the lock may belong to a thread that is not there.
            let Some(pool) = home.upgrade().filter(|pool| pool.generation == generation()) else {
                return;
            };
            let (mut state, size) = (pool.state(), self.block.len());
            state.live -= size;
            state.idle += size;
            state.blocks.entry(size).or_default().push(std::mem::take(&mut self.block));
        } else if self.block.len() == SPARE_BLOCK && self.length < LEAST_POOLED {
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

/// One run has it at a time.
pub(crate) struct Pool {
    state: Mutex<State>,
    /// Counts the pool's blocks, idle or live, and all else that its runs allocate.
    pub(crate) account: Account,
    generation: usize,
}

impl Default for Pool {
    fn default() -> Pool {
        Pool { state: Mutex::default(), account: Account::default(), generation: generation() }
    }
}

#[derive(Default)]
struct State {
    /// Idle blocks by size. The last one of a size was freed last, and may still be in the cache.
    blocks: BTreeMap<usize, Vec<Block>>,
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
            let block =
                SPARES.with_borrow_mut(Vec::pop).unwrap_or_else(|| Block::uncounted(SPARE_BLOCK));
            return Buffer::in_block(block, length, None);
        }
        let (mut state, needed) = (self.state(), length + ALIGNMENT);
        let fitting =
            state.blocks.range(needed..needed.saturating_mul(4)).next().map(|(&size, _)| size);
        let block = if let Some(block) = fitting.and_then(|size| state.remove(size)) {
            block
        } else {
            // Idle blocks that fit nothing must not pile up, as they would when sizes grow from trip to trip.
            let allowed = state.most_live.max(state.live + needed) / 4 * 5 + (8 << 20);
            while let Some(&size) =
                state.blocks.keys().next().filter(|_| state.live + state.idle + needed > allowed)
            {
                state.remove(size);
            }
            // Short of memory, the budget comes back for the idle blocks.
            drop(state);
            let block = new_block(needed);
            state = self.state();
            block
        };
        state.live += block.len();
        state.most_live = state.most_live.max(state.live);
        state.most_held = state.most_held.max(state.live + state.idle);
        Buffer::in_block(block, length, Some(Arc::downgrade(self)))
    }

    pub(crate) fn idle_bytes(&self) -> usize {
        self.state().idle
    }

    pub(crate) fn free_idle(&self) {
        let mut state = self.state();
        (state.blocks, state.idle) = (BTreeMap::new(), 0);
    }

    /// The most bytes that the pool has held at once.
    pub(crate) fn peak(&self) -> usize {
        self.state().most_held
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn remove(&mut self, size: usize) -> Option<Block> {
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
