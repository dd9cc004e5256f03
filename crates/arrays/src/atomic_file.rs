//! Output that appears whole, or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use dialect::mapping::check_mapped_files;
use interpreter::Result;
use ir::diagnostic::Finding;
use spec::rule;

use crate::cleanup::{Cleanup, Resource};
use crate::location::{is_stream, names_descriptor, own_stream, resolve};

/// Dropped without `commit`, it leaves nothing behind.
pub struct AtomicFile {
    writer: BufWriter<File>,
    /// As the user spelt it.
    destination: PathBuf,
    delivery: Delivery,
}

enum Delivery {
    /// `target` is the destination with its links followed.
    Rename { temporary: PathBuf, target: PathBuf, removal: Cleanup },
    /// A rename would replace the device or pipe itself, so it gets a copy of a file without a name.
    Copy,
}

impl AtomicFile {
    pub fn create(destination: &Path) -> Result<AtomicFile> {
        let started = if is_stream(destination) || names_descriptor(destination) {
            tempfile::tempfile().map(|file| (file, Delivery::Copy))
        } else {
            start_beside(destination)
        };
        let (file, delivery) = started.map_err(|error| AtomicFile::failure(destination, &error))?;
        Ok(AtomicFile { writer: BufWriter::new(file), destination: destination.into(), delivery })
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

    pub fn commit(self) -> Result<()> {
        let AtomicFile { writer, destination, delivery } = self;
        let file = writer.into_inner().map_err(io::IntoInnerError::into_error);
        check_mapped_files()?;
        let delivered = file.and_then(|file| match delivery {
            Delivery::Rename { temporary, target, removal } => {
                fs::rename(temporary, target).map(|()| removal.cancel())
            }
            Delivery::Copy => copy_to_stream(file, &destination),
        });
        delivered.map_err(|error| AtomicFile::failure(&destination, &error))
    }

    pub fn failure(destination: &Path, error: &dyn std::fmt::Display) -> Finding {
        Finding::bad_data(
            rule::file::unwritable,
            format!("cannot write `{}`: {error}", destination.display()),
        )
    }
}

fn start_beside(destination: &Path) -> io::Result<(File, Delivery)> {
    let old = match destination.metadata() {
        Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Ok(old) => Some(old),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = if destination.is_symlink() { resolve(destination) } else { destination.into() };
    let folder = target.parent().filter(|parent| !parent.as_os_str().is_empty());
    let ((file, temporary), removal) = Cleanup::register(Resource::Files, || {
        // Opened by hand, since `tempfile` would make the result readable by its owner alone.
        let open = |path: &Path| File::options().read(true).write(true).create_new(true).open(path);
        let mut builder = tempfile::Builder::new();
        builder.prefix(".partial-").disable_cleanup(true);
        let (file, path) = builder.make_in(folder.unwrap_or(Path::new(".")), open)?.into_parts();
        Ok(((file, path.to_path_buf()), move || drop(fs::remove_file(&path))))
    })?;
    if let Some(old) = old {
        keep_access(&file, &old)?;
    }
    Ok((file, Delivery::Rename { temporary, target, removal }))
}

fn keep_access(file: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only the superuser may give a file away, and only a member may give it to a group.
        let _ = fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(file, None, Some(old.gid())));
    }
    // Some file systems have one mode for all files, and refuse to set even that.
    match file.metadata()?.permissions() == old.permissions() {
        true => Ok(()),
        false => file.set_permissions(old.permissions()),
    }
}

fn copy_to_stream(mut file: File, destination: &Path) -> io::Result<()> {
    // Opened anew, our own stream would have a second position, and the two would write over each other.
    let open = || File::options().append(true).open(destination);
    let mut stream = own_stream(destination).map_or_else(open, Ok)?;
    file.rewind()?;
    match io::copy(&mut file, &mut stream) {
        // A reader that has seen enough changes no verdict.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(()),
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
