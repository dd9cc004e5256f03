//! Helper threads that join the caller in one job at a time.
//!
//! A general work-stealing pool puts the caller to sleep and wakes workers for each job, which costs as much as a
//! small kernel. Here the caller works too, and never waits for a helper that has not begun.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

pub(super) const MOST_THREADS: usize = 256;
/// Nanoseconds of work that could have been shared, before the first helper starts.
const WORK_BEFORE_START: usize = 400_000;
/// How long a helper looks for the next job before it sleeps.
const PATIENCE: Duration = Duration::from_micros(300);
const SPINS_PER_YIELD: usize = 200;

/// The lock is held for the length of a job.
static HELPERS: Mutex<Vec<Thread>> = Mutex::new(Vec::new());
static JOB: AtomicPtr<Job<'static>> = AtomicPtr::new(ptr::null_mut());
static JOBS_POSTED: AtomicUsize = AtomicUsize::new(0);
/// Helpers that may hold a reference to the job.
static VISITORS: AtomicUsize = AtomicUsize::new(0);

/// The tasks that one thread takes first, so that like jobs find their data in the same core's cache.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

struct Job<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    shares: Vec<Share>,
    panic: Mutex<Option<Box<dyn Any + Send>>>,
}

impl Job<'_> {
    /// Does the tasks of one share, then what is left of the others.
    fn work(&self, seat: usize) {
        let drain = || {
            for share in self.shares[seat..].iter().chain(&self.shares[..seat]) {
                std::iter::repeat_with(|| share.next.fetch_add(1, Relaxed))
                    .take_while(|&number| number < share.end)
                    .for_each(self.task);
            }
        };
        if let Err(payload) = catch_unwind(AssertUnwindSafe(|| super::with_threads(1, drain))) {
            *self.panic.lock().unwrap_or_else(PoisonError::into_inner) = Some(payload);
        }
    }
}

pub(super) fn is_worth_starting(nanoseconds: usize) -> bool {
    static SEEN: AtomicUsize = AtomicUsize::new(0);
    let work = nanoseconds.min(WORK_BEFORE_START);
    SEEN.load(Relaxed) >= WORK_BEFORE_START
        || SEEN.fetch_add(work, Relaxed) + work >= WORK_BEFORE_START
}

pub(super) fn run(threads: usize, tasks: usize, task: &(dyn Fn(usize) + Sync)) {
    let Ok(mut helpers) = HELPERS.try_lock() else {
        return (0..tasks).for_each(task);
    };
    while helpers.len() + 1 < threads {
        let seat = helpers.len() + 1;
        // Where no thread can be started, those that exist do its share.
        let Ok(helper) =
            thread::Builder::new().name(format!("kernel-{seat}")).spawn(move || help(seat))
        else {
            break;
        };
        helpers.push(helper.thread().clone());
    }
    let bound = |seat: usize| tasks / threads * seat + seat.min(tasks % threads);
    let shares = (0..threads)
        .map(|seat| Share { next: AtomicUsize::new(bound(seat)), end: bound(seat + 1) })
        .collect();
    let job = Job { task, shares, panic: Mutex::new(None) };

    JOB.store(ptr::from_ref(&job).cast_mut().cast(), SeqCst);
    JOBS_POSTED.fetch_add(1, Release);
    helpers.iter().take(threads - 1).for_each(Thread::unpark);
    job.work(0);
    JOB.store(ptr::null_mut(), SeqCst);
    while !spin_until(|| VISITORS.load(SeqCst) == 0) {}
    drop(helpers);

    if let Some(payload) = job.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
        resume_unwind(payload);
    }
}

fn help(seat: usize) {
    let mut seen = 0;
    let mut last_work = Instant::now();
    loop {
        while !spin_until(|| JOBS_POSTED.load(Acquire) != seen) {
            if last_work.elapsed() > PATIENCE {
                thread::park();
                last_work = Instant::now();
            }
        }
        seen = JOBS_POSTED.load(Acquire);
        VISITORS.fetch_add(1, SeqCst);
        // SAFETY: `run` clears the pointer and then waits for all visitors to leave before its job ends.
        let job = unsafe { JOB.load(SeqCst).as_ref() };
        let has_seat =
            job.filter(|job| seat < job.shares.len()).map(|job| job.work(seat)).is_some();
        VISITORS.fetch_sub(1, SeqCst);
        if has_seat {
            last_work = Instant::now();
        } else if last_work.elapsed() > PATIENCE {
            thread::park();
            last_work = Instant::now();
        }
    }
}

/// Spins briefly. If the condition is still false, offers the core to other threads and returns false.
fn spin_until(condition: impl Fn() -> bool) -> bool {
    for _ in 0..SPINS_PER_YIELD {
        if condition() {
            return true;
        }
        std::hint::spin_loop();
    }
    thread::yield_now();
    false
}
