//! The one registry of what must not outlive a command: its child processes and its temporary files.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// In the order of cleaning up: a process could otherwise write into a folder that is being removed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Resource {
    Process,
    Files,
}

type Key = (Resource, u64);

struct Registry {
    actions: BTreeMap<Key, Box<dyn FnOnce() + Send>>,
    count: u64,
}

static REGISTRY: Mutex<Registry> = Mutex::new(Registry { actions: BTreeMap::new(), count: 0 });

fn registry() -> MutexGuard<'static, Registry> {
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An action that runs once: when this is dropped, or in [`clean_up_all`].
pub struct Cleanup(Key);

impl Cleanup {
    /// `create` returns a resource and the action that disposes of it. The command cannot end between the two.
    pub fn register<T, Action: FnOnce() + Send + 'static>(
        resource: Resource,
        create: impl FnOnce() -> io::Result<(T, Action)>,
    ) -> io::Result<(T, Cleanup)> {
        let mut registry = registry();
        let (created, action) = create()?;
        registry.count += 1;
        let key = (resource, registry.count);
        registry.actions.insert(key, Box::new(action));
        Ok((created, Cleanup(key)))
    }

    pub(crate) fn cancel(self) {
        registry().actions.remove(&self.0);
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        // Under the lock, so that the command cannot end with the action half done.
        let mut registry = registry();
        if let Some(action) = registry.actions.remove(&self.0) {
            action();
        }
    }
}

/// For a process about to end without unwinding. From here on, whoever uses a [`Cleanup`] waits for that end.
pub fn clean_up_all() {
    // The thread that holds the lock may be the one that failed.
    for _ in 0..2000 {
        if let Ok(mut registry) = REGISTRY.try_lock() {
            std::mem::take(&mut registry.actions).into_values().for_each(|action| action());
            return std::mem::forget(registry);
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}
