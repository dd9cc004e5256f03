//! The folder for the cases that a command finds.

use std::path::{Path, PathBuf};

use conform::Result;
use conform::suite::create_empty_folder;

/// Finds a wrong path before the work, not after it, and leaves nothing behind.
pub(super) fn check_new_or_empty(folder: &Path) -> Result<()> {
    let is_new = !folder.exists();
    create_empty_folder(folder)?;
    if is_new {
        let _ = std::fs::remove_dir(folder);
    }
    Ok(())
}

/// For `model.mlir` and `located`: `model.located` in the working folder, or `model.located-2` if that is taken.
pub(super) fn unused(source: &Path, suffix: &str) -> PathBuf {
    let stem = source.file_stem().filter(|&stem| stem != "-").unwrap_or("program".as_ref());
    let named = |number: u64| {
        let mut name = stem.to_owned();
        name.push(if number == 1 { format!(".{suffix}") } else { format!(".{suffix}-{number}") });
        PathBuf::from(name)
    };
    (1..).map(named).find(|path| path.symlink_metadata().is_err()).expect("some name is free")
}
