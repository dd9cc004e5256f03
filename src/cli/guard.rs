//! Ends the process cleanly from any thread: on a panic, a timeout, Ctrl-C or lack of memory.

use std::fmt;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(feature = "interpreter")]
const UNWRITABLE: i32 = 2;
const CANNOT_JUDGE: i32 = 3;

static ENDING: AtomicBool = AtomicBool::new(false);
static IS_A_COMMAND: AtomicBool = AtomicBool::new(false);

/// False in a process that only hosts the library, such as Python's, and is not ours to end.
pub(super) fn is_a_command() -> bool {
    IS_A_COMMAND.load(Ordering::Relaxed)
}

pub(super) fn is_ending() -> bool {
    ENDING.load(Ordering::Relaxed)
}

pub(super) fn cannot_judge(message: fmt::Arguments) -> ! {
    end(CANNOT_JUDGE, format_args!("{message}\n"))
}

/// For a run whose output nobody can receive any more. It has no verdict, so it must not pass for a success.
#[cfg(feature = "interpreter")]
pub(super) fn end_unheard() -> ! {
    end(UNWRITABLE, format_args!(""))
}

fn end(code: i32, message: fmt::Arguments) -> ! {
    if !ENDING.swap(true, Ordering::Relaxed) {
        #[cfg(feature = "interpreter")]
        {
            conform::leftovers::remove_all();
            arrays::discard_unfinished_files();
        }
        let _ = std::io::stderr().write_fmt(message);
    } else {
        // Another thread is cleaning up, unless this one failed while doing so.
        std::thread::sleep(std::time::Duration::from_secs(2));
    }
    std::process::exit(code)
}

/// A write past `ulimit -f` then fails as on a full disk, where the signal would kill us and leave the file.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGXFSZ).thread_block();
}

/// From here on a panic or a failed allocation ends the process with "cannot judge".
pub(super) fn take_over() {
    IS_A_COMMAND.store(true, Ordering::Relaxed);
    std::panic::set_hook(Box::new(|panic| {
        let trace = std::backtrace::Backtrace::capture();
        let trace = if trace.status() == std::backtrace::BacktraceStatus::Captured {
            format!("\n{trace}")
        } else {
            String::new()
        };
        cannot_judge(format_args!(
            "internal error: {}{trace}\nThis is a bug in stablehlo-oracle {}, and no verdict on your program.\nPlease report it \
             in the project's issue tracker, with the command, its input files and this message.",
            program::printable(&panic.to_string()),
            env!("CARGO_PKG_VERSION"),
        ))
    }));
}

/// Engines look at the clock between ops. This ends a single op that takes too long.
#[cfg(feature = "interpreter")]
pub(super) fn end_after(timeout: std::time::Duration) {
    const GRACE: std::time::Duration = std::time::Duration::from_millis(200);
    let watchdog = move || {
        std::thread::sleep(timeout.saturating_add(GRACE));
        cannot_judge(format_args!(
            "error[{}]: the run went past its timeout of {timeout:?}",
            spec::rule::limit::timeout
        ))
    };
    if let Err(error) = std::thread::Builder::new().stack_size(128 << 10).spawn(watchdog) {
        cannot_judge(format_args!(
            "error[{}]: cannot keep the timeout: {error}",
            spec::rule::limit::timeout
        ));
    }
}

/// For a command that writes files.
#[cfg(feature = "interpreter")]
pub(super) fn clean_up_on_interrupt() {
    // Without a handler the files are still never half written; only a temporary one could stay.
    let _ = ctrlc::set_handler(|| {
        cannot_judge(format_args!("error[{}]: interrupted", spec::rule::run::interrupted))
    });
}
