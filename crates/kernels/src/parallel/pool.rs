//! Helper threads that join the caller in a job. Callers at the same time each get a crew of them.
//!
//! A general work-stealing pool puts the caller to sleep and wakes workers for each job, which costs as much as a
//! small kernel. Here the caller works too, and never waits for a helper that has not begun.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use scalar::with_standard_mode;

use super::{IDLE_TIME, PerProcess};
use crate::budget::{self, Budget};

pub(super) const MOST_THREADS: usize = 256;
/// Of all crews together. Callers that need more have filled every core long before.
const MOST_HELPERS: usize = 2 * MOST_THREADS;
/// Nanoseconds of work that could have been shared, before the first helper starts.
const WORK_BEFORE_START: usize = 400_000;
/// How long a helper looks for the next job before it sleeps.
const PATIENCE: Duration = Duration::from_micros(300);
const SPINS_PER_YIELD: usize = 200;

static CREWS: PerProcess<Crews> = PerProcess::unset();

#[derive(Default)]
struct Crews {
    idle: Mutex<Vec<Crew>>,
    helpers: AtomicUsize,
}

#[derive(Default)]
struct Crew {
    board: Arc<Board>,
    helpers: Vec<Thread>,
}

/// Where the helpers of one crew find their job.
#[derive(Default)]
#[repr(align(128))]
struct Board {
    job: AtomicPtr<Job<'static>>,
    jobs_posted: AtomicUsize,
    /// Helpers that may hold a reference to the job.
    visitors: AtomicUsize,
}

/// The tasks that one thread takes first, so that like jobs find their data in the same core's cache.
#[repr(align(128))]
struct Share {
    next: AtomicUsize,
    end: usize,
}

struct Job<'a> {
    task: &'a (dyn Fn(usize) + Sync),
    shares: Vec<Share>,
    budget: Option<Arc<Budget>>,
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
            self.shares.iter().for_each(|share| share.next.store(share.end, Relaxed));
            *lock(&self.panic) = Some(payload);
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
    let crews = CREWS.get();
    let mut crew = lock(&crews.idle).pop().unwrap_or_default();
    // Where no thread can be started, those that exist do its share.
    while crew.helpers.len() + 1 < threads && crews.helpers.load(Relaxed) < MOST_HELPERS {
        let (seat, board) = (crew.helpers.len() + 1, crew.board.clone());
        let builder = thread::Builder::new().name(format!("kernel-{seat}"));
        let Ok(helper) = builder.spawn(move || with_standard_mode(|| help(&board, seat))) else {
            break;
        };
        crews.helpers.fetch_add(1, Relaxed);
        crew.helpers.push(helper.thread().clone());
    }
    let bound = |seat: usize| tasks / threads * seat + seat.min(tasks % threads);
    let shares = (0..threads)
        .map(|seat| Share { next: AtomicUsize::new(bound(seat)), end: bound(seat + 1) })
        .collect();
    let job = Job { task, shares, budget: budget::current(), panic: Mutex::new(None) };

    let board = &crew.board;
    board.job.store(ptr::from_ref(&job).cast_mut().cast(), SeqCst);
    board.jobs_posted.fetch_add(1, Release);
    crew.helpers.iter().take(threads - 1).for_each(Thread::unpark);
    job.work(0);
    board.job.store(ptr::null_mut(), SeqCst);
    while !spin_until(|| board.visitors.load(SeqCst) == 0) {}
    lock(&crews.idle).push(crew);

    if let Some(payload) = job.panic.into_inner().unwrap_or_else(PoisonError::into_inner) {
        resume_unwind(payload);
    }
}

fn help(board: &Board, seat: usize) {
    let mut seen = 0;
    let mut last_work = Instant::now();
    loop {
        while !spin_until(|| board.jobs_posted.load(Acquire) != seen) {
            rest_if_idle(board, &mut last_work);
        }
        seen = board.jobs_posted.load(Acquire);
        board.visitors.fetch_add(1, SeqCst);
        // SAFETY: `run` clears the pointer and then waits for all visitors to leave before its job ends.
        let job = unsafe { board.job.load(SeqCst).as_ref() };
        let work = |job: &Job| budget::under(job.budget.clone(), || job.work(seat));
        let has_seat = job.filter(|job| seat < job.shares.len()).map(work).is_some();
        board.visitors.fetch_sub(1, SeqCst);
        if has_seat {
            last_work = Instant::now();
        } else {
            rest_if_idle(board, &mut last_work);
        }
    }
}

fn rest_if_idle(board: &Board, last_work: &mut Instant) {
    if last_work.elapsed() > PATIENCE {
        let posted = board.jobs_posted.load(Acquire);
        thread::park_timeout(IDLE_TIME);
        if last_work.elapsed() > IDLE_TIME && board.jobs_posted.load(Acquire) == posted {
            crate::scratch::release();
            thread::park();
        }
        *last_work = Instant::now();
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
