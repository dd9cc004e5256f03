//! Pools between runs. Fresh pages cost as much as a simple op, so a program that is run over and over gets its
//! last pool back, and a thread frees those that nobody has asked for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use kernels::parallel::{IDLE_TIME, PerProcess};

use super::Pool;

static SHELF: PerProcess<Mutex<Shelf>> = PerProcess::unset();

#[derive(Default)]
struct Shelf {
    /// The oldest first.
    entries: Vec<Entry>,
    is_watched: bool,
}

struct Entry {
    owner: Arc<AtomicBool>,
    pool: Arc<Pool>,
    expires: Instant,
}

fn shelf() -> MutexGuard<'static, Shelf> {
    SHELF.get().lock().unwrap_or_else(PoisonError::into_inner)
}

/// The pools of one program. The flag says whether it has run, and its address tells it from other programs.
#[derive(Default)]
pub(crate) struct Pools(Arc<AtomicBool>);

impl Pools {
    /// A pool that no other run has.
    pub(crate) fn take(&self) -> Arc<Pool> {
        let mut shelf = shelf();
        let own = shelf.entries.iter().rposition(|entry| Arc::ptr_eq(&entry.owner, &self.0));
        own.map_or_else(Arc::default, |index| shelf.entries.remove(index).pool)
    }

    /// Most programs run once, so the first run leaves nothing unless the caller announces another.
    pub(crate) fn put_back(&self, pool: Arc<Pool>, will_repeat: bool) {
        let has_run = self.0.swap(true, Ordering::Relaxed);
        if !(has_run || will_repeat) || pool.peak() == 0 {
            return;
        }
        let mut shelf = shelf();
        shelf.is_watched = shelf.is_watched
            || thread::Builder::new()
                .name("shelf".into())
                .stack_size(128 << 10)
                .spawn(watch)
                .is_ok();
        if shelf.is_watched {
            let expires = Instant::now() + IDLE_TIME;
            shelf.entries.push(Entry { owner: self.0.clone(), pool, expires });
        }
    }
}

impl Drop for Pools {
    fn drop(&mut self) {
        if Arc::strong_count(&self.0) > 1 {
            shelf().entries.retain(|entry| !Arc::ptr_eq(&entry.owner, &self.0));
        }
    }
}

fn watch() {
    let mut wait = Some(IDLE_TIME);
    while let Some(time) = wait {
        thread::sleep(time.max(Duration::from_millis(1)));
        let (mut shelf, now) = (shelf(), Instant::now());
        let expired: Vec<Entry> =
            shelf.entries.extract_if(.., |entry| entry.expires <= now).collect();
        wait = shelf.entries.first().map(|entry| entry.expires - now);
        shelf.is_watched = wait.is_some();
        drop((shelf, expired));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_outlives_only_a_repeated_run_and_not_for_long() {
        let pools = Pools::default();
        let run = || {
            let pool = pools.take();
            drop(pool.take(1 << 20));
            let weak = Arc::downgrade(&pool);
            let held = pool.clone();
            pools.put_back(pool, false);
            (weak, Arc::strong_count(&held) > 1)
        };
        assert!(!run().1);
        let (pool, is_kept) = run();
        assert!(is_kept);
        let is_freed = (0..1000).any(|_| {
            thread::sleep(IDLE_TIME / 10);
            pool.strong_count() == 0
        });
        assert!(is_freed);
    }
}
