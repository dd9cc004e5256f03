//! Processes and scratch folders, which go when they are dropped or when the command ends early.

use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::sleep;
use std::time::Duration;
use std::{fs, io};

use arrays::AtomicFile;
use tempfile::TempDir;

use super::Result;

struct Live {
    groups: Vec<u32>,
    folders: Vec<PathBuf>,
}

static LIVE: Mutex<Live> = Mutex::new(Live { groups: Vec::new(), folders: Vec::new() });

fn live() -> MutexGuard<'static, Live> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process about to end without unwinding. From here on, whoever starts or ends a back end waits for that end.
pub fn remove_all() {
    // The thread that holds the lock may be this one, if an allocation failed under it.
    let attempt = |_| LIVE.try_lock().inspect_err(|_| sleep(Duration::from_millis(1))).ok();
    if let Some(live) = (0..1000).find_map(attempt) {
        live.groups.iter().copied().for_each(kill_group);
        live.folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
        std::mem::forget(live);
    }
}

/// A process and all that it starts.
pub(super) struct Group(u32);

impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<(Child, Group)> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut live = live();
        let child = command.spawn()?;
        let id = child.id();
        live.groups.push(id);
        Ok((child, Group(id)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        kill_group(self.0);
        live().groups.retain(|&id| id != self.0);
    }
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use nix::sys::signal::{Signal, killpg};
    // It fails only if the whole group has ended already.
    let _ = killpg(nix::unistd::Pid::from_raw(id.cast_signed()), Signal::SIGKILL);
}

/// Without process groups, only the back end's own process is ended, by its owner.
#[cfg(not(unix))]
fn kill_group(_: u32) {}

pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Result<Scratch> {
        let mut live = live();
        let folder = TempDir::with_prefix("stablehlo-conform-")
            .map_err(|error| AtomicFile::failure(&std::env::temp_dir(), &error))?;
        live.folders.push(folder.path().to_owned());
        Ok(Scratch(folder))
    }

    pub(super) fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        live().folders.retain(|folder| folder != self.0.path());
    }
}
