//! The one way that kernels use more than one thread.
//!
//! A caller says how long the work would take on one thread. Short work stays on the calling thread, and no thread
//! is started until a program has done enough to pay for it. The caller always takes part, and helpers spin for a
//! moment between jobs, so work of some tens of microseconds already gains. A call from inside a task runs in line.
#![allow(unsafe_code)]

mod fork;
mod pool;

use std::cell::Cell;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::time::Duration;

pub use fork::{PerProcess, generation};
use once_cell::race::OnceNonZeroUsize;
use smallvec::SmallVec;

use crate::budget::spend;

/// Memory that is kept for reuse is freed when it has not been used for this long.
pub const IDLE_TIME: Duration = Duration::from_millis(200);
/// The budget is checked between tasks, so longer work is cut up even for one thread. In nanoseconds.
const LONGEST_TASK: usize = 4_000_000;
/// Work that takes fewer nanoseconds than this for each thread is not worth sharing.
const LEAST_SHARE: usize = 6_000;
/// Each thread gets several tasks, so that a late or slow thread holds up little.
const TASKS_PER_THREAD: usize = 8;

#[derive(Clone, Copy)]
struct Policy {
    threads: Option<NonZeroUsize>,
    eager: bool,
}

thread_local! {
    static POLICY: Cell<Policy> = const { Cell::new(Policy { threads: None, eager: false }) };
}

fn with_policy<R>(policy: Policy, body: impl FnOnce() -> R) -> R {
    struct Restore(Policy);
    impl Drop for Restore {
        fn drop(&mut self) {
            POLICY.set(self.0);
        }
    }
    let _restore = Restore(POLICY.replace(policy));
    body()
}

/// Runs `body` with its kernels on at most `threads` threads. Zero means one for each core, as outside this call.
pub fn with_threads<R>(threads: usize, body: impl FnOnce() -> R) -> R {
    with_policy(Policy { threads: NonZeroUsize::new(threads), ..POLICY.get() }, body)
}

/// Like [`with_threads`], but shares even the shortest work, so that small tests reach the threaded paths.
pub fn with_eager_threads<R>(threads: usize, body: impl FnOnce() -> R) -> R {
    with_policy(Policy { threads: NonZeroUsize::new(threads), eager: true }, body)
}

/// How many threads may share work that takes one thread about `nanoseconds`.
#[inline]
pub fn threads_for(nanoseconds: usize) -> usize {
    static CORES: OnceNonZeroUsize = OnceNonZeroUsize::new();
    let policy = POLICY.get();
    let useful = if policy.eager {
        pool::MOST_THREADS
    } else {
        (nanoseconds / LEAST_SHARE).min(pool::MOST_THREADS)
    };
    if useful < 2 {
        return 1;
    }
    let cores =
        || CORES.get_or_init(|| std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN));
    policy.threads.unwrap_or_else(cores).get().min(useful)
}

/// Calls `task` once with each number below `tasks`. All of them together take one thread about `nanoseconds`.
#[inline]
pub fn for_each(tasks: usize, nanoseconds: usize, task: &(dyn Fn(usize) + Sync)) {
    let (threads, each) = (threads_for(nanoseconds).min(tasks), nanoseconds / tasks.max(1));
    let task = |number| {
        spend(each);
        task(number);
    };
    if threads > 1 && (POLICY.get().eager || pool::is_worth_starting(nanoseconds)) {
        pool::run(threads, tasks, &task);
    } else {
        (0..tasks).for_each(task);
    }
}

/// Cuts `0..len` into ranges that start at multiples of `grain`, and calls `task` with each. Short work is one range.
#[inline]
pub fn for_each_range(
    len: usize,
    grain: usize,
    nanoseconds: usize,
    task: &(dyn Fn(Range<usize>) + Sync),
) {
    if len == 0 {
        return;
    }
    let threads = threads_for(nanoseconds);
    if threads == 1 && nanoseconds <= LONGEST_TASK {
        spend(nanoseconds);
        return task(0..len);
    }
    let most = if threads == 1 { 1 } else { TASKS_PER_THREAD };
    let each = (nanoseconds / LEAST_SHARE / threads).clamp(1, most);
    let tasks = each.max(nanoseconds.div_ceil(LONGEST_TASK * threads)) * threads;
    let step = len.div_ceil(tasks).next_multiple_of(grain.max(1));
    for_each(len.div_ceil(step), nanoseconds, &|number| {
        task(number * step..len.min((number + 1) * step))
    });
}

/// Like [`for_each_range`] over a slice: `task` gets the index at which its chunk starts, and the chunk.
#[inline]
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    grain: usize,
    nanoseconds: usize,
    task: &(dyn Fn(usize, &mut [T]) + Sync),
) {
    let len = items.len();
    let shared = SharedSlice::new(items);
    for_each_range(len, grain, nanoseconds, &|range| {
        // SAFETY: the ranges do not overlap, and each is handed out once.
        task(range.start, unsafe { shared.slice(range) });
    });
}

/// Like [`for_each_range`] over slices that each have `rows` rows: `task` gets some rows, and those of each slice.
#[inline]
pub fn for_each_rows(
    slices: &mut [&mut [u8]],
    rows: usize,
    grain: usize,
    nanoseconds: usize,
    task: impl Fn(Range<usize>, &mut [&mut [u8]]) + Sync,
) {
    let shared: SmallVec<[_; 4]> =
        slices.iter_mut().map(|slice| (slice.len() / rows, SharedSlice::new(slice))).collect();
    for_each_range(rows, grain, nanoseconds, &|range| {
        let parts = shared.iter().map(|(row, slice)| {
            // SAFETY: the ranges do not overlap, and each is handed out once.
            unsafe { slice.slice(range.start * row..range.end * row) }
        });
        task(range.clone(), &mut parts.collect::<SmallVec<[_; 4]>>());
    });
}

/// A mutable slice of which several tasks each write their own part.
pub struct SharedSlice<'a, T> {
    start: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: threads only get disjoint parts, which is like sending each a `&mut [T]`.
unsafe impl<T: Send> Sync for SharedSlice<'_, T> {}

impl<'a, T> SharedSlice<'a, T> {
    pub fn new(items: &'a mut [T]) -> Self {
        Self { start: items.as_mut_ptr(), len: items.len(), borrow: PhantomData }
    }

    /// The first element, for tasks whose parts interleave.
    pub fn as_ptr(&self) -> *mut T {
        self.start
    }

    /// # Safety
    /// Nothing else may use these elements while the result lives.
    #[inline]
    pub unsafe fn slice(&self, range: Range<usize>) -> &'a mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is inside the slice, and the caller has it alone.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(range.start), range.len()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_element_is_visited_once() {
        for (threads, len, grain) in [(1, 10, 3), (2, 0, 1), (3, 1000, 7), (5, 3, 1), (4, 129, 64)]
        {
            let mut items = vec![0; len];
            with_eager_threads(threads, || {
                for_each_chunk(&mut items, grain, 0, &|start, chunk| {
                    assert_eq!(start % grain, 0);
                    for_each_chunk(chunk, 1, usize::MAX, &|inner, part| {
                        part.iter_mut()
                            .zip(start + inner..)
                            .for_each(|(item, index)| *item += index);
                    });
                });
            });
            assert!(items.into_iter().eq(0..len));
        }
    }

    #[test]
    fn short_work_stays_on_the_calling_thread() {
        let caller = std::thread::current().id();
        with_threads(8, || {
            for_each(100, 1000, &|_| assert_eq!(std::thread::current().id(), caller))
        });
    }

    /// Each task waits for all others, so this returns only if each has a thread.
    fn meet(barrier: &std::sync::Barrier, task: impl Fn() + Sync) {
        with_eager_threads(2, || {
            for_each(2, 0, &|_| {
                barrier.wait();
                task();
            });
        });
    }

    #[test]
    fn callers_at_the_same_time_all_get_threads() {
        let barrier = std::sync::Barrier::new(6);
        std::thread::scope(|scope| {
            (0..3).for_each(|_| drop(scope.spawn(|| meet(&barrier, || ()))))
        });
    }

    #[test]
    fn helpers_do_not_inherit_the_floating_point_mode() {
        let barrier = std::sync::Barrier::new(2);
        scalar::FloatMode::FLUSHING.during(|| meet(&barrier, || ()));
        meet(&barrier, || assert_eq!((std::hint::black_box(f32::from_bits(1)) * 2.0).to_bits(), 2));
    }

    #[test]
    fn a_panic_reaches_the_caller() {
        let outcome = std::panic::catch_unwind(|| {
            with_eager_threads(3, || for_each(9, 0, &|task| assert!(task < 8)))
        });
        assert!(outcome.is_err());
    }
}
