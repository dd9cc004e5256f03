//! State that a forked child must not inherit: it has none of its parent's threads, and their locks stay locked.

use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

static FORKS: AtomicUsize = AtomicUsize::new(0);

/// A number that differs between a process and its children, once any `PerProcess` has been used.
#[inline]
pub fn generation() -> usize {
    FORKS.load(Relaxed)
}

/// Counting twice does no harm, and a `Once` could itself be caught half done by a fork.
fn count_forks() {
    #[cfg(unix)]
    {
        extern "C" fn count() {
            FORKS.fetch_add(1, Relaxed);
        }
        // SAFETY: the handler only adds to an atomic, which is safe in a child of a threaded process.
        unsafe { libc::pthread_atfork(None, None, Some(count)) };
    }
}

/// A static that starts from its default in each process. The parent's value is never touched again, nor dropped.
pub struct PerProcess<T>(AtomicPtr<(usize, T)>, PhantomData<T>);

impl<T: Default + Sync> PerProcess<T> {
    pub const fn unset() -> Self {
        PerProcess(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    pub fn get(&'static self) -> &'static T {
        loop {
            let known = self.0.load(Acquire);
            // SAFETY: the pointer is null or comes from a box that is never freed.
            match unsafe { known.as_ref() } {
                Some((made_in, value)) if *made_in == generation() => return value,
                Some(_) => {}
                None => count_forks(),
            }
            let fresh = Box::into_raw(Box::new((generation(), T::default())));
            let _ = self.0.compare_exchange(known, fresh, AcqRel, Acquire);
        }
    }
}
