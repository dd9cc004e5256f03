//! A copy of a file's bytes, as they were at one moment.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;

use memmap2::MmapMut;

use super::watch::{self, Stamp};

/// Filling ordinary pages takes longer in faults than in copying.
const HUGE_PAGE: usize = 2 << 20;

pub struct Snapshot(Bytes);

enum Bytes {
    Heap(Vec<u8>),
    /// Anonymous memory, with no file behind it.
    Pages(MmapMut),
}

impl Snapshot {
    /// Fails if the file changes while it is read.
    pub fn open(path: &Path) -> io::Result<Snapshot> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        Snapshot::of_file(path, file, &metadata)
    }

    pub(super) fn of_file(path: &Path, mut file: File, before: &Metadata) -> io::Result<Snapshot> {
        let bytes = read(&mut file, before);
        if before.is_file() {
            if Stamp::of(before).is_outdated_by(&file.metadata()?) {
                return Err(io::Error::other("it changed while it was read"));
            }
            watch::add_read(path, before);
        }
        bytes.map(Snapshot)
    }
}

fn read(file: &mut File, metadata: &Metadata) -> io::Result<Bytes> {
    let length = usize::try_from(metadata.len()).map_err(|_| io::ErrorKind::OutOfMemory)?;
    if !metadata.is_file() || length < HUGE_PAGE {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        return Ok(Bytes::Heap(bytes));
    }
    let mut pages = MmapMut::map_anon(length)?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    file.read_exact(&mut pages)?;
    Ok(Bytes::Pages(pages))
}

impl From<Vec<u8>> for Snapshot {
    fn from(bytes: Vec<u8>) -> Snapshot {
        Snapshot(Bytes::Heap(bytes))
    }
}

impl Deref for Snapshot {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.0 {
            Bytes::Heap(bytes) => bytes,
            Bytes::Pages(pages) => pages,
        }
    }
}

/// A snapshot that has been found to be UTF-8.
pub struct Text(Snapshot);

impl Text {
    /// UTF-8, or what a byte-order mark says. Also returns whether some bytes had to be replaced.
    pub fn decode(bytes: Snapshot) -> (Text, bool) {
        // The decoder first asks the processor for its features, which is slow in a virtual machine.
        if bytes.is_ascii() {
            return (Text(bytes), false);
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (Cow::Borrowed(text), ..) if text.len() == bytes.len() => (Text(bytes), false),
            (text, _, is_malformed) => (Text(text.into_owned().into_bytes().into()), is_malformed),
        }
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: `decode` establishes that the bytes are UTF-8, and a snapshot never changes.
        unsafe { std::str::from_utf8_unchecked(&self.0) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mapping::Mapping;

    #[test]
    fn a_library_keeps_the_bytes_of_a_file_that_is_cut_later() {
        for length in [100, 100 << 10, HUGE_PAGE + 1] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, vec![7; length]).unwrap();
            let bytes = Mapping::open(file.path()).unwrap();
            std::fs::write(&file, [1]).unwrap();
            assert!(bytes[..] == vec![7; length]);
        }
    }

    #[test]
    fn a_file_that_changes_while_it_is_read_is_refused() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let before = file.as_file().metadata().unwrap();
        std::fs::write(&file, "more").unwrap();
        let error = Snapshot::of_file(file.path(), file.reopen().unwrap(), &before).err().unwrap();
        assert!(error.to_string().contains("changed"));
    }
}
