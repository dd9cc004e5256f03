//! Lets a command map its data files. That is sound only once the signal of a file that is cut ends the process.
#![allow(unsafe_code)]

#[cfg(unix)]
pub(super) mod signals;

/// As [`super::guard::clean_up_on_signals`]. Also maps large data files, and notices if any file changes after it was
/// opened.
#[cfg(feature = "interpreter")]
pub(super) fn clean_up_on_signals_and_watch_files() {
    if super::guard::clean_up_on_signals() {
        // SAFETY: `SIGBUS` now ends the process. The files are checked before an output is committed, before values
        // are printed, and before the command exits.
        unsafe { dialect::mapping::watch_files() };
    }
}
