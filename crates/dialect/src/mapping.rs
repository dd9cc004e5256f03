//! The bytes of a file: mapped when it is large, so that weights and constants are never copied on their way in.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read};
use std::ops::{Deref, Range};
use std::path::Path;

use memmap2::Mmap;

/// Reading a smaller file is quicker than mapping it.
const LEAST_MAPPED: u64 = 16 << 10;

pub enum Mapping {
    Read(Vec<u8>),
    Mapped(Mmap),
}

impl Mapping {
    pub fn open(path: &Path) -> io::Result<Mapping> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_file() && metadata.len() >= LEAST_MAPPED {
            // SAFETY: the mapping is read-only. As for any tool that maps its input, a file must not be changed in
            // place while it is in use; our own output replaces files by rename, which leaves a mapping intact.
            if let Ok(map) = unsafe { Mmap::map(&file) } {
                return Ok(Mapping::Mapped(map));
            }
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Mapping::Read(bytes))
    }

    /// Lets the system take back the memory behind `range`, so that streaming a long file takes little.
    pub fn release(&self, range: Range<usize>) {
        #[cfg(unix)]
        if let Mapping::Mapped(map) = self {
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

impl Deref for Mapping {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Mapping::Read(bytes) => bytes,
            Mapping::Mapped(map) => map,
        }
    }
}

impl AsRef<[u8]> for Mapping {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

/// A mapping that has been found to be UTF-8.
pub struct MappedText(Mapping);

impl MappedText {
    pub fn new(mapping: Mapping) -> Result<MappedText, Mapping> {
        // The full check first asks the processor for its features, which is slow in a virtual machine.
        if mapping.is_ascii() || encoding_rs::Encoding::utf8_valid_up_to(&mapping) == mapping.len()
        {
            Ok(MappedText(mapping))
        } else {
            Err(mapping)
        }
    }
}

impl From<String> for MappedText {
    fn from(text: String) -> MappedText {
        MappedText(Mapping::Read(text.into_bytes()))
    }
}

impl Deref for MappedText {
    type Target = str;

    fn deref(&self) -> &str {
        // SAFETY: both constructors establish that the bytes are UTF-8, and nothing changes them.
        unsafe { std::str::from_utf8_unchecked(&self.0) }
    }
}
