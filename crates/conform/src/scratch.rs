//! A temporary folder, which goes when it is dropped or when the command ends early.

use std::path::{Path, PathBuf};

use arrays::{AtomicFile, Cleanup, Resource};
use tempfile::TempDir;

use super::Result;

pub(super) struct Scratch {
    path: PathBuf,
    _removal: Cleanup,
}

impl Scratch {
    pub(super) fn new() -> Result<Scratch> {
        let (path, _removal) = Cleanup::register(Resource::Files, || {
            let folder = TempDir::with_prefix("stablehlo-conform-")?;
            Ok((folder.path().to_owned(), move || drop(folder)))
        })
        .map_err(|error| AtomicFile::failure(&std::env::temp_dir(), &error))?;
        Ok(Scratch { path, _removal })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }
}
