//! Bytes that pass from one side to the other, whose receiver frees them.
#![allow(unsafe_code)]

use std::sync::Arc;

use super::{Handle, List};

#[repr(C)]
pub(crate) struct Chunk {
    bytes: List<u8>,
    /// It takes the start of the bytes, and `owner`.
    release: Option<unsafe extern "C" fn(*const u8, Handle)>,
    owner: Handle,
}

impl Chunk {
    pub(crate) fn owning<T: Send + Sync>(owner: T, bytes: fn(&mut T) -> &mut [u8]) -> Chunk {
        unsafe extern "C" fn release<T: Send + Sync>(_: *const u8, owner: Handle) {
            // SAFETY: it is the owner that the chunk was made with.
            unsafe { owner.release::<T>() }
        }
        let mut owner = Arc::new(owner);
        let bytes = bytes(Arc::get_mut(&mut owner).expect("it is new"));
        let bytes = List::new(bytes.as_mut_ptr(), bytes.len());
        Chunk { bytes, release: Some(release::<T>), owner: Handle::owning(owner) }
    }

    /// Reads the bytes, and frees them.
    ///
    /// # Safety
    /// The chunk has been given to us, and is not used again.
    pub(crate) unsafe fn consume<T>(&self, read: impl FnOnce(&[u8]) -> T) -> T {
        // SAFETY: the bytes live until they are released, which happens once.
        unsafe {
            let outcome = read(self.bytes.get());
            self.release.inspect(|release| release(self.bytes.start(), self.owner));
            outcome
        }
    }
}
