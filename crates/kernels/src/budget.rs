//! The time and memory that a run may use, held to inside every op.
//!
//! Kernels and tensors return no errors. They count their work with [`spend`] and their memory with a [`Charge`],
//! and when the budget is gone the stack unwinds to [`within`], which returns the reason. No panic hook sees that.
//! Where panics abort, the work goes on to the next call of [`Budget::check`] instead.

use std::cell::{Cell, RefCell};
use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// Nanoseconds of estimated work between two looks at the clock.
const WORK_BETWEEN_CHECKS: usize = 200_000;
/// Smaller allocations are not counted: a run holds only as many as its program has values.
pub const LEAST_COUNTED: usize = 4096;
/// If the system has less than this left, no message could be made either.
const LEAST_TRIED: usize = 1 << 20;

/// Why a run cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Interrupted,
    Timeout,
    /// The run would hold this many bytes.
    PastLimit(usize),
    /// The system did not give this many bytes.
    Refused(usize),
}

/// The bytes of some charges, which may outlive the run that made them.
#[derive(Clone, Debug, Default)]
pub struct Account(Arc<AtomicUsize>);

impl Account {
    pub fn held(&self) -> usize {
        self.0.load(Relaxed)
    }
}

#[derive(Default)]
pub struct Budget {
    pub deadline: Option<Instant>,
    pub interrupt: Arc<AtomicBool>,
    pub max_memory: Option<usize>,
    pub account: Account,
    /// What the account holds for earlier runs.
    pub held_before: usize,
    /// Frees the memory that is only kept for reuse.
    pub reclaim: Option<Box<dyn Fn() + Send + Sync>>,
}

impl Budget {
    pub fn check(&self) -> Result<(), Stop> {
        if self.interrupt.load(Relaxed) {
            return Err(Stop::Interrupted);
        }
        if self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return Err(Stop::Timeout);
        }
        if cfg!(panic = "unwind") { Ok(()) } else { self.check_room(0) }
    }

    fn check_room(&self, bytes: usize) -> Result<(), Stop> {
        let total = self.account.held().saturating_sub(self.held_before).saturating_add(bytes);
        let is_past = self.max_memory.is_some_and(|most| total > most);
        if is_past { Err(Stop::PastLimit(total)) } else { Ok(()) }
    }

    fn reclaim(&self) {
        self.reclaim.iter().for_each(|reclaim| reclaim());
    }
}

thread_local! {
    static CURRENT: RefCell<Option<Arc<Budget>>> = const { RefCell::new(None) };
    static WORK_LEFT: Cell<usize> = const { Cell::new(0) };
}

/// Runs `body` on a budget.
pub fn within<T>(budget: &Arc<Budget>, body: impl FnOnce() -> T) -> Result<T, Stop> {
    catch_unwind(AssertUnwindSafe(|| under(Some(budget.clone()), body)))
        .map_err(|payload| *payload.downcast().unwrap_or_else(|panic| resume_unwind(panic)))
}

/// Runs a user's callback, which no stop may unwind.
pub fn suspended<T>(body: impl FnOnce() -> T) -> T {
    under(None, body)
}

pub(crate) fn current() -> Option<Arc<Budget>> {
    CURRENT.with_borrow(Clone::clone)
}

pub(crate) fn under<T>(budget: Option<Arc<Budget>>, body: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<Budget>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0.take());
        }
    }
    let _restore = Restore(CURRENT.replace(budget));
    body()
}

fn stop(reason: Stop) {
    if cfg!(panic = "unwind") && !std::thread::panicking() {
        resume_unwind(Box::new(reason));
    }
}

/// Counts work of about this length, and stops the run if it is out of time or has been interrupted.
#[inline]
pub fn spend(nanoseconds: usize) {
    match WORK_LEFT.get().checked_sub(nanoseconds) {
        Some(left) => WORK_LEFT.set(left),
        None => check(),
    }
}

#[cold]
fn check() {
    WORK_LEFT.set(WORK_BETWEEN_CHECKS);
    CURRENT.with_borrow(|budget| budget.as_ref()?.check().err()).into_iter().for_each(stop);
}

/// Bytes that count against the memory of a run until this is dropped.
#[derive(Debug, Default)]
pub struct Charge {
    account: Option<Account>,
    bytes: usize,
}

impl Charge {
    /// For memory that is there already.
    #[inline]
    pub fn for_held(bytes: usize) -> Charge {
        if bytes < LEAST_COUNTED { Charge::default() } else { Charge::counted(bytes) }
    }

    fn counted(bytes: usize) -> Charge {
        let Some(budget) = current() else { return Charge::default() };
        // Whoever asks for memory is about to fill it.
        spend(bytes / 4);
        let room = budget.check_room(bytes).or_else(|_| {
            budget.reclaim();
            budget.check_room(bytes)
        });
        room.unwrap_or_else(stop);
        budget.account.0.fetch_add(bytes, Relaxed);
        Charge { account: Some(budget.account.clone()), bytes }
    }

    /// For vectors that are about to be made, which would end the process if the system refused them.
    #[inline]
    pub fn for_vectors(bytes: usize) -> Charge {
        let charge = Charge::for_held(bytes);
        if bytes >= LEAST_TRIED {
            allocated(bytes, || {
                let mut trial = Vec::<u8>::new();
                trial.try_reserve_exact(bytes).ok().map(|()| std::hint::black_box(trial))
            });
        }
        charge
    }
}

impl Clone for Charge {
    fn clone(&self) -> Charge {
        Charge::for_vectors(self.bytes)
    }
}

/// A charge is no part of the value that holds it.
impl PartialEq for Charge {
    fn eq(&self, _: &Charge) -> bool {
        true
    }
}

impl Drop for Charge {
    #[inline]
    fn drop(&mut self) {
        if let Some(account) = &self.account {
            account.0.fetch_sub(self.bytes, Relaxed);
        }
    }
}

fn allocated(bytes: usize, allocate: impl Fn() -> Option<Vec<u8>>) -> Vec<u8> {
    allocate().unwrap_or_else(|| {
        let budget = current();
        budget.iter().for_each(|budget| budget.reclaim());
        allocate().unwrap_or_else(|| {
            budget.inspect(|_| stop(Stop::Refused(bytes)));
            // Outside a run the process ends, as it does for any vector.
            vec![0; bytes]
        })
    })
}

/// Bytes that count against the run that made them.
#[derive(Default)]
pub struct Block {
    bytes: Vec<u8>,
    _charge: Charge,
}

impl Block {
    pub fn zeroed(length: usize) -> Block {
        let _charge = Charge::for_held(length);
        Block { bytes: allocated(length, || bytemuck::try_zeroed_vec(length).ok()), _charge }
    }

    /// For a block that a thread keeps from run to run.
    pub fn uncounted(length: usize) -> Block {
        let bytes = allocated(length, || bytemuck::try_zeroed_vec(length).ok());
        Block { bytes, _charge: Charge::default() }
    }
}

impl Deref for Block {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl DerefMut for Block {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel::{for_each, with_eager_threads};

    #[test]
    fn the_limit_bounds_the_sum_of_what_is_alive() {
        let budget = Arc::new(Budget { max_memory: Some(25_000), ..Budget::default() });
        let block = || Block::zeroed(10_000);
        assert_eq!(within(&budget, || (0..9).map(|_| block().len()).sum()), Ok(90_000));
        let three = within(&budget, || [block(), block(), block()].len());
        assert_eq!((three, budget.account.held()), (Err(Stop::PastLimit(30_000)), 0));
        assert!(within(&budget, || suspended(|| [block(), block(), block()])).is_ok());
    }

    #[test]
    fn memory_that_the_system_refuses_stops_the_run() {
        let (budget, huge) = (Arc::default(), isize::MAX as usize / 2);
        assert_eq!(within(&budget, || Block::zeroed(huge).len()), Err(Stop::Refused(huge)));
        assert_eq!(within(&budget, || drop(Charge::for_vectors(huge))), Err(Stop::Refused(huge)));
    }

    #[test]
    fn an_interrupt_ends_the_tasks_of_every_thread() {
        let budget = Arc::new(Budget::default());
        let endless = |_| loop {
            budget.interrupt.store(true, Relaxed);
            spend(1000);
        };
        let outcome = within(&budget, || with_eager_threads(3, || for_each(3, 0, &endless)));
        assert_eq!(outcome, Err(Stop::Interrupted));
    }
}
