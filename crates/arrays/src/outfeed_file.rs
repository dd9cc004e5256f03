//! A whole outfeed streamed into one file, in a form that the infeed reads.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ir::TensorType;
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use super::{AtomicFile, npy};
use interpreter::{Layout, Outfeed, Result, Tensor};

/// Entries of one type and shape make a `.npy` stack. Any others, or a name that ends in `.npz`, make an archive.
pub struct OutfeedFile {
    path: PathBuf,
    form: Form,
    count: usize,
}

enum Form {
    Stack(AtomicFile, Option<Layout>),
    Archive(Archive),
}

struct Archive {
    writer: Box<ZipWriter<StreamWriter<Quiet>>>,
    error: Arc<OnceLock<io::Error>>,
}

impl OutfeedFile {
    pub fn create(path: &Path) -> Result<OutfeedFile> {
        let is_archive = path.extension().is_some_and(|extension| extension == "npz");
        let form = if is_archive {
            Form::Archive(Archive::create(path)?)
        } else {
            Form::Stack(AtomicFile::create(path)?, None)
        };
        Ok(OutfeedFile { path: path.to_owned(), form, count: 0 })
    }

    pub fn commit(self) -> Result<()> {
        let failure = |error: io::Error| AtomicFile::failure(&self.path, &error);
        let archive = match self.form {
            Form::Stack(mut file, Some(entry)) => {
                file.rewind()
                    .and_then(|()| file.write_all(&stack_header(&entry, self.count)))
                    .map_err(failure)?;
                return file.commit();
            }
            Form::Stack(_, None) => Archive::create(&self.path)?,
            Form::Archive(archive) => archive,
        };
        let Quiet { file, error } =
            archive.writer.finish().map_err(|error| failure(error.into()))?.into_inner();
        error
            .get()
            .map_or_else(|| file.commit(), |error| Err(AtomicFile::failure(&self.path, error)))
    }

    fn append(&mut self, tensor: &Tensor, layout: Layout) -> io::Result<()> {
        match &mut self.form {
            Form::Stack(file, entry) => {
                if entry.is_none() {
                    file.write_all(&stack_header(entry.insert(layout), 0))?;
                }
                npy::write_elements(tensor, file)
            }
            Form::Archive(archive) => {
                archive.start_member(self.count, &layout)?;
                npy::write_elements(tensor, &mut archive.writer)?;
                archive.error.get().map_or(Ok(()), |error| Err(io::Error::other(error.to_string())))
            }
        }
    }
}

impl Outfeed for OutfeedFile {
    fn send(&mut self, tensor: &Tensor, _: &TensorType) -> Result<()> {
        let layout = Layout::new(tensor.scalar(), tensor.shape())?;
        if let Form::Stack(stack, Some(entry)) = &mut self.form
            && *entry != layout
        {
            let mut archive = Archive::create(&self.path)?;
            unstack(stack, entry, self.count, &mut archive)
                .map_err(|error| AtomicFile::failure(&self.path, &error))?;
            self.form = Form::Archive(archive);
        }
        self.append(tensor, layout).map_err(|error| AtomicFile::failure(&self.path, &error))?;
        self.count += 1;
        Ok(())
    }
}

fn stack_header(entry: &Layout, count: usize) -> Vec<u8> {
    npy::header(entry.scalar, &[&[count], &entry.shape[..]].concat())
}

impl Archive {
    fn create(path: &Path) -> Result<Archive> {
        let error = Arc::default();
        let file = Quiet { file: AtomicFile::create(path)?, error: Arc::clone(&error) };
        Ok(Archive { writer: Box::new(ZipWriter::new_stream(file)), error })
    }

    fn start_member(&mut self, index: usize, entry: &Layout) -> io::Result<()> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::STORE)
            .large_file(entry.byte_count() >= 1 << 31);
        self.writer.start_file(format!("arr_{index}.npy"), options)?;
        self.writer.write_all(&npy::header(entry.scalar, &entry.shape))
    }
}

fn unstack(
    stack: &mut AtomicFile,
    entry: &Layout,
    count: usize,
    archive: &mut Archive,
) -> io::Result<()> {
    stack.seek(SeekFrom::Start(stack_header(entry, 0).len() as u64))?;
    (0..count).try_for_each(|index| {
        archive.start_member(index, entry)?;
        io::copy(&mut Read::take(&mut *stack, entry.byte_count() as u64), &mut archive.writer)
            .map(drop)
    })
}

/// Keeps the first error from the `ZipWriter`, which after a failure prints to stderr when it is dropped.
struct Quiet {
    file: AtomicFile,
    error: Arc<OnceLock<io::Error>>,
}

impl Write for Quiet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.error.get().is_none()
            && let Err(error) = self.file.write_all(bytes)
        {
            self.error.get_or_init(|| error);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
