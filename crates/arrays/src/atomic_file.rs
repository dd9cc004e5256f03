//! Output that appears whole, by rename, or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ir::diagnostic::Diagnostic;
use spec::rule;
use tempfile::TempPath;

use interpreter::Result;

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// For a process about to end without unwinding. From here on, whoever starts a file waits for that end.
pub fn discard_unfinished_files() {
    // The thread that holds the lock may be this one, if an allocation failed under it.
    for _ in 0..1000 {
        if let Ok(paths) = UNFINISHED.try_lock() {
            paths.iter().for_each(|path| drop(fs::remove_file(path)));
            return std::mem::forget(paths);
        }
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
}

/// Dropped without `commit`, it leaves nothing behind.
pub struct AtomicFile {
    writer: BufWriter<File>,
    temporary: Temporary,
    destination: PathBuf,
}

struct Temporary(Option<TempPath>, PathBuf);

impl Drop for Temporary {
    fn drop(&mut self) {
        drop(self.0.take());
        UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner).retain(|path| *path != self.1);
    }
}

impl AtomicFile {
    pub fn create(destination: &Path) -> Result<AtomicFile> {
        // A rename would replace the device or pipe itself.
        if destination.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(AtomicFile::failure(
                destination,
                &io::Error::other("it exists, and is not a regular file"),
            ));
        }
        let folder = destination
            .parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        let mut unfinished = UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner);
        // Opened by hand, since `tempfile` would make the result readable by its owner alone.
        let open = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let made = tempfile::Builder::new().prefix(".partial-").make_in(folder, open);
        let (file, path) =
            made.map_err(|error| AtomicFile::failure(destination, &error))?.into_parts();
        let name = path.to_path_buf();
        unfinished.push(name.clone());
        Ok(AtomicFile {
            writer: BufWriter::new(file),
            temporary: Temporary(Some(path), name),
            destination: destination.to_owned(),
        })
    }

    /// Writes a whole file in one go.
    pub fn write(
        destination: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let mut file = AtomicFile::create(destination)?;
        fill(&mut file).map_err(|error| AtomicFile::failure(destination, &error))?;
        file.commit()
    }

    pub fn commit(mut self) -> Result<()> {
        let temporary = &mut self.temporary.0;
        let rename = |()| {
            temporary.take().map_or(Ok(()), |path| {
                path.persist(&self.destination).map_err(|failed| failed.error)
            })
        };
        self.writer
            .flush()
            .and_then(rename)
            .map_err(|error| AtomicFile::failure(&self.destination, &error))
    }

    pub fn failure(destination: &Path, error: &dyn std::fmt::Display) -> Diagnostic {
        Diagnostic::bad_data(
            rule::file::unwritable,
            format!("cannot write `{}`: {error}", destination.display()),
        )
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.writer.seek(position)
    }
}

impl Read for AtomicFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.writer.flush()?;
        self.writer.get_mut().read(buffer)
    }
}
