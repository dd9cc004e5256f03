//! The bytes of a file, which anyone may cut or rewrite while we work.
//!
//! A [`Snapshot`] is a copy, so nothing can change it. A [`Mapping`] is one too, unless the process has called
//! [`watch_files`]: only then are large files mapped, so that weights are never copied on their way in.
#![allow(unsafe_code)]

mod snapshot;
mod watch;

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::Path;

use ir::diagnostic::Finding;
use memmap2::Mmap;
use spec::rule;

pub use snapshot::{Snapshot, Text};
pub use watch::{check_mapped_files, check_watched_files, watch_files, while_unchanged};

/// Reading a smaller file is quicker than mapping it.
const LEAST_MAPPED: u64 = 16 << 10;

pub enum Mapping {
    Read(Snapshot),
    Mapped(Mapped),
}

pub struct Mapped(Mmap);

impl Mapping {
    pub fn open(path: &Path) -> io::Result<Mapping> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if watch::is_on() && metadata.is_file() && metadata.len() >= LEAST_MAPPED {
            // SAFETY: the mapping is read-only, and the caller of `watch_files` answers for a change of the file.
            if let Ok(map) = unsafe { Mmap::map(&file) } {
                watch::add_mapped(path, &metadata, file);
                return Ok(Mapping::Mapped(Mapped(map)));
            }
        }
        Snapshot::of_file(path, file, &metadata).map(Mapping::Read)
    }

    /// Lets the system take back the memory behind `range`, so that streaming a long file takes little.
    pub fn release(&self, range: Range<usize>) {
        #[cfg(unix)]
        if let Mapping::Mapped(Mapped(map)) = self {
            // SAFETY: the pages of a read-only file mapping are read again from the file when next touched, so no
            // reference sees a change.
            let _ = unsafe {
                map.unchecked_advise_range(
                    memmap2::UncheckedAdvice::DontNeed,
                    range.start,
                    range.len(),
                )
            };
        }
        #[cfg(not(unix))]
        let _ = range;
    }
}

/// Why the file called `name` could not be opened.
pub fn unreadable(name: &str, error: &io::Error) -> Finding {
    let message = format!("cannot read `{name}`: {error}");
    match error.kind() {
        io::ErrorKind::OutOfMemory => Finding::cannot_judge(rule::limit::memory, message),
        _ => Finding::bad_data(rule::file::unreadable, message),
    }
}

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Mapping::Read(bytes) => bytes,
            Mapping::Mapped(Mapped(map)) => map,
        }
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
