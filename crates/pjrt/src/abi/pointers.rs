//! The two kinds of pointer in the C API: to an opaque object, and to an array.
#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::Arc;

use crate::{Result, Status};

/// A pointer whose target only its maker knows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub(crate) struct Handle(pub(crate) *mut c_void);

// SAFETY: it is only an address. Each way to reach its target is unsafe, and asks for a `Sync` target.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    pub(crate) const NULL: Handle = Handle(std::ptr::null_mut());

    pub(crate) const fn to<T: ?Sized>(target: &T) -> Handle {
        Handle(std::ptr::from_ref(target).cast_mut().cast())
    }

    /// Keeps `target` alive until [`Handle::release`].
    pub(crate) fn owning<T>(target: Arc<T>) -> Handle {
        Handle(Arc::into_raw(target).cast_mut().cast())
    }

    pub(crate) fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// # Safety
    /// It is null, or points to a `T` that outlives `'a`.
    pub(crate) unsafe fn get<'a, T: Sync>(self) -> Result<&'a T> {
        // SAFETY: the caller's promise.
        unsafe { self.0.cast::<T>().as_ref() }
            .ok_or_else(|| Status::invalid("a pointer that is needed is null"))
    }

    /// # Safety
    /// It is null, or came from [`Handle::owning`] for a `T` and has not been released.
    pub(crate) unsafe fn share<T: Send + Sync>(self) -> Result<Arc<T>> {
        // SAFETY: the handle holds one count of an `Arc<T>`, and the new `Arc` gets another.
        unsafe {
            self.get::<T>()?;
            Arc::increment_strong_count(self.0.cast::<T>());
            Ok(Arc::from_raw(self.0.cast()))
        }
    }

    /// # Safety
    /// As for [`Handle::share`], and it is not used again.
    pub(crate) unsafe extern "C" fn release<T: Send + Sync>(self) {
        if !self.is_null() {
            // SAFETY: the handle gives up the count that it holds.
            drop(unsafe { Arc::from_raw(self.0.cast::<T>()) });
        }
    }
}

/// A pointer followed by a length. Strings are lists of bytes.
#[repr(C)]
pub(crate) struct List<T> {
    start: *const T,
    pub(crate) length: usize,
}

// SAFETY: it is only an address and a length, through which elements are shared.
unsafe impl<T: Sync> Send for List<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for List<T> {}

impl<T> List<T> {
    pub(crate) const fn new(start: *const T, length: usize) -> List<T> {
        List { start, length }
    }

    pub(crate) const fn of(elements: &[T]) -> List<T> {
        List::new(elements.as_ptr(), elements.len())
    }

    pub(crate) fn start(self) -> *const T {
        self.start
    }

    /// # Safety
    /// It is null or empty, or its elements outlive `'a` and do not change.
    pub(crate) unsafe fn get<'a>(self) -> &'a [T] {
        if self.start.is_null() || self.length == 0 {
            return &[];
        }
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }
}

impl List<u8> {
    pub(crate) const fn text(text: &str) -> List<u8> {
        List::of(text.as_bytes())
    }

    /// # Safety
    /// As for [`List::get`].
    pub(crate) unsafe fn to_text(self) -> String {
        // SAFETY: the caller's promise.
        String::from_utf8_lossy(unsafe { self.get() }).into_owned()
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> List<T> {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> List<T> {
        List::new(std::ptr::null(), 0)
    }
}
