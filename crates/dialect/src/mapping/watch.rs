//! Notices that a file was changed in place after we opened it.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use ir::diagnostic::Finding;
use spec::rule;

/// Well under the least usual limit on open files, which is 256. Further files are watched by their names.
const MAX_KEPT_OPEN: usize = 128;

static IS_ON: AtomicBool = AtomicBool::new(false);
static READ: Mutex<Vec<Watched>> = Mutex::new(Vec::new());
static MAPPED: Mutex<Vec<Watched>> = Mutex::new(Vec::new());

/// From here on every file that is opened is watched, and large data files are mapped.
///
/// # Safety
/// Mapped bytes change with their file. The caller must own the process, end it on `SIGBUS`, and let nothing that was
/// computed count until [`check_mapped_files`] has passed.
pub unsafe fn watch_files() {
    IS_ON.store(true, Relaxed);
}

pub(super) fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

/// Passes if no value that was read so far can have come from a changed file.
pub fn check_mapped_files() -> Result<(), Finding> {
    check(&MAPPED)
}

/// Passes if no file that was opened so far has changed.
pub fn check_watched_files() -> Result<(), Finding> {
    check(&MAPPED).and_then(|()| check(&READ))
}

fn check(files: &Mutex<Vec<Watched>>) -> Result<(), Finding> {
    check_each(&files.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Runs `work`, which may have another process read `paths`. Fails if one of them has changed in the meantime.
pub fn while_unchanged<T>(
    paths: impl IntoIterator<Item = PathBuf>,
    work: impl FnOnce() -> Result<T, Finding>,
) -> Result<T, Finding> {
    let watch = |path: PathBuf| {
        Some(Watched { stamp: Stamp::of(&path.metadata().ok()?), path, file: None })
    };
    let files: Vec<Watched> = paths.into_iter().filter_map(watch).collect();
    let outcome = work();
    check_each(&files).and(outcome)
}

fn check_each(files: &[Watched]) -> Result<(), Finding> {
    let Some(changed) = files.iter().find(|file| file.has_changed()) else { return Ok(()) };
    let message = format!("`{}` changed during the run", changed.path.display());
    Err(Finding::bad_data(rule::file::changed, message)
        .help("run again when it is written, or write a new file and rename it"))
}

pub(super) fn add_read(path: &Path, metadata: &Metadata) {
    if is_on() {
        let watched = Watched { path: path.to_owned(), stamp: Stamp::of(metadata), file: None };
        READ.lock().unwrap_or_else(PoisonError::into_inner).push(watched);
    }
}

pub(super) fn add_mapped(path: &Path, metadata: &Metadata, file: File) {
    let mut files = MAPPED.lock().unwrap_or_else(PoisonError::into_inner);
    let file = (files.len() < MAX_KEPT_OPEN).then_some(file);
    files.push(Watched { path: path.to_owned(), stamp: Stamp::of(metadata), file });
}

struct Watched {
    path: PathBuf,
    stamp: Stamp,
    file: Option<File>,
}

impl Watched {
    fn has_changed(&self) -> bool {
        let now = self.file.as_ref().map_or_else(|| self.path.metadata(), File::metadata);
        now.is_ok_and(|now| self.stamp.is_outdated_by(&now))
    }
}

/// What the file system says of a file's content.
pub(super) struct Stamp {
    /// A file that takes this one's name leaves its content as it was.
    identity: (u64, Option<SystemTime>),
    content: (u64, Option<SystemTime>),
    /// The time of the last change of any kind, which a writer cannot set back.
    changed: (i64, i64),
    /// A new link or mode moves that time too.
    status: (u64, u32),
}

impl Stamp {
    pub(super) fn of(metadata: &Metadata) -> Stamp {
        #[cfg(unix)]
        let (inode, changed, status) = {
            use std::os::unix::fs::MetadataExt;
            let changed = (metadata.ctime(), metadata.ctime_nsec());
            (metadata.ino(), changed, (metadata.nlink(), metadata.mode()))
        };
        #[cfg(not(unix))]
        let (inode, changed, status) = Default::default();
        Stamp {
            identity: (inode, metadata.created().ok()),
            content: (metadata.len(), metadata.modified().ok()),
            changed,
            status,
        }
    }

    pub(super) fn is_outdated_by(&self, now: &Metadata) -> bool {
        let now = Stamp::of(now);
        let was_written = self.changed != now.changed && self.status == now.status;
        self.identity == now.identity && (self.content != now.content || was_written)
    }
}
