//! Shares work among several workers of one back end.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{Backend, Worker};
use crate::Result;

impl Backend {
    /// What `work` gives for each item, in their order. The first error ends all work.
    pub fn in_parallel<T: Sync, U: Send>(
        &self,
        jobs: usize,
        items: &[T],
        work: impl Fn(&T, &mut Worker) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        let next = AtomicUsize::new(0);
        let job = || {
            let mut worker = Worker::new(self);
            let claimed = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let claimed = claimed.take_while(|&position| position < items.len());
            let done = claimed.map(|at| Ok((at, work(&items[at], &mut worker)?)));
            done.collect::<Result<Vec<_>>>().inspect_err(|_| next.store(items.len(), Relaxed))
        };
        let shares: Result<Vec<_>> = std::thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, job).ok();
            let helpers: Vec<_> = (1..jobs.min(items.len())).map_while(start).collect();
            let joined = helpers.into_iter().map(|helper| helper.join().expect("a panic ends us"));
            std::iter::once(job()).chain(joined).collect()
        });
        let mut done = Vec::from_iter(shares?.into_iter().flatten());
        done.sort_by_key(|&(position, _)| position);
        Ok(done.into_iter().map(|(_, outcome)| outcome).collect())
    }
}
