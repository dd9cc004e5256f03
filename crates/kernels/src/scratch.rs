//! Working memory that a thread keeps from one kernel to the next, since fresh pages cost more than filling them.

use std::cell::RefCell;

use bytemuck::Pod;

use crate::budget::{Block, Charge};

pub(crate) const CACHE_LINE: usize = 64;
/// The most bytes that a thread keeps.
const MOST_KEPT: usize = 24 << 20;
/// Counting would slow a kernel that needs less.
const LEAST_COUNTED: usize = 64 << 10;

thread_local! {
    static SPARE: RefCell<Vec<Block>> = const { RefCell::new(Vec::new()) };
}

/// Frees what this thread keeps.
pub(crate) fn release() {
    SPARE.take();
}

/// Bytes of arbitrary value that start on a cache line.
#[derive(Default)]
pub(crate) struct Scratch {
    buffer: Block,
    start: usize,
    len: usize,
    _charge: Charge,
}

impl Scratch {
    /// Room for `count` elements of type `T`.
    pub(crate) fn new<T>(count: usize) -> Self {
        let len = count.saturating_mul(size_of::<T>());
        if len == 0 {
            return Self::default();
        }
        let needed = len.saturating_add(CACHE_LINE);
        let _charge = Charge::for_held(if len < LEAST_COUNTED { 0 } else { len });
        let spare = SPARE.with_borrow_mut(|spare| {
            let fitting = (0..spare.len()).filter(|&index| spare[index].len() >= needed);
            fitting.min_by_key(|&index| spare[index].len()).map(|index| spare.remove(index))
        });
        let buffer = spare.unwrap_or_else(|| Block::uncounted(needed));
        Self { start: buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE, buffer, len, _charge }
    }

    #[inline]
    pub(crate) fn get<T: Pod>(&self) -> &[T] {
        if self.len == 0 {
            &[]
        } else {
            bytemuck::cast_slice(&self.buffer[self.start..][..self.len])
        }
    }

    #[inline]
    pub(crate) fn get_mut<T: Pod>(&mut self) -> &mut [T] {
        if self.len == 0 {
            &mut []
        } else {
            bytemuck::cast_slice_mut(&mut self.buffer[self.start..][..self.len])
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if (1..=MOST_KEPT).contains(&self.buffer.len()) {
            SPARE.with_borrow_mut(|spare| {
                spare.push(std::mem::take(&mut self.buffer));
                while spare.iter().map(|block| block.len()).sum::<usize>() > MOST_KEPT {
                    spare.remove(0);
                }
            });
        }
    }
}
