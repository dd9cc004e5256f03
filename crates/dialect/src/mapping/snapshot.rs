//! A copy of a file's bytes, as they were at one moment.

use std::borrow::Cow;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::ops::Deref;
use std::path::Path;
use std::sync::Mutex;
use std::{iter, thread};

use memmap2::MmapMut;

use super::watch::{self, Stamp};

/// Filling ordinary pages takes longer in faults than in copying.
const HUGE_PAGE: usize = 2 << 20;
const BYTES_PER_THREAD: usize = 8 << 20;

pub struct Snapshot(Bytes);

enum Bytes {
    Heap(Vec<u8>),
    /// Anonymous memory, with no file behind it.
    Pages {
        pages: MmapMut,
        length: usize,
        is_ascii: bool,
    },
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
    // Only a whole number of huge pages is aligned to them.
    let mut pages = MmapMut::map_anon(length.next_multiple_of(HUGE_PAGE))?;
    #[cfg(target_os = "linux")]
    let _ = pages.advise(memmap2::Advice::HugePage);
    let is_ascii = fill(file, &mut pages[..length])?;
    Ok(Bytes::Pages { pages, length, is_ascii })
}

/// Reads on several threads. Returns whether all is ASCII, which costs little while each page is still in the cache.
fn fill(file: &File, bytes: &mut [u8]) -> io::Result<bool> {
    let threads = match bytes.len() / BYTES_PER_THREAD {
        0 | 1 => 1,
        wanted => thread::available_parallelism().map_or(1, usize::from).min(wanted),
    };
    let pages = Mutex::new(bytes.chunks_mut(HUGE_PAGE).zip((0..).step_by(HUGE_PAGE)));
    let work = || {
        iter::from_fn(|| pages.lock().ok()?.next()).try_fold(true, |is_ascii, (page, offset)| {
            read_exact_at(file, page, offset).map(|()| is_ascii && page.is_ascii())
        })
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads).map_while(start).collect();
        let joined = helpers.into_iter().map(|helper| helper.join().expect("reading cannot panic"));
        iter::once(work()).chain(joined).try_fold(true, |all, share| Ok(all & share?))
    })
}

#[cfg(unix)]
fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn read_exact_at(mut file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    static POSITION: Mutex<()> = Mutex::new(());
    let _turn = POSITION.lock();
    io::Seek::seek(&mut file, io::SeekFrom::Start(offset))?;
    file.read_exact(bytes)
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
            Bytes::Pages { pages, length, .. } => &pages[..*length],
        }
    }
}

/// A snapshot that has been found to be UTF-8.
pub struct Text(Snapshot);

impl Text {
    /// UTF-8, or what a byte-order mark says. Also returns whether some bytes had to be replaced.
    pub fn decode(bytes: Snapshot) -> (Text, bool) {
        // The decoder first asks the processor for its features, which is slow in a virtual machine.
        let is_ascii = match &bytes.0 {
            Bytes::Heap(bytes) => bytes.is_ascii(),
            Bytes::Pages { is_ascii, .. } => *is_ascii,
        };
        if is_ascii {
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
    fn a_stray_byte_is_found_in_any_page_of_a_large_file() {
        let (file, length) = (tempfile::NamedTempFile::new().unwrap(), 2 * BYTES_PER_THREAD + 5);
        for place in [0, 3 * HUGE_PAGE - 1, length - 1] {
            let mut bytes = vec![b'a'; length];
            bytes[place] = 0xE9;
            std::fs::write(&file, bytes).unwrap();
            let (text, is_malformed) = Text::decode(Snapshot::open(file.path()).unwrap());
            assert!(
                is_malformed && text[place..].starts_with('\u{fffd}') && text.len() == length + 2
            );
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
