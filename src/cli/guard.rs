//! Ends the process cleanly from any thread: on a panic, a timeout, a signal or lack of memory.

use std::fmt::Display;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use program::printable;

use super::memory;

#[cfg(feature = "interpreter")]
const BAD_DATA: i32 = 2;
pub(super) const CANNOT_JUDGE: i32 = 3;
/// How long other threads wait for the one that cleans up, which may itself have failed.
pub(super) const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(5);

static ENDING: AtomicBool = AtomicBool::new(false);
#[cfg(not(unix))]
static IS_A_COMMAND: AtomicBool = AtomicBool::new(false);

/// From here on a panic or a failed allocation ends the process with "cannot judge".
pub(super) fn take_over() {
    #[cfg(unix)]
    super::mapping::signals::catch_aborts();
    #[cfg(not(unix))]
    IS_A_COMMAND.store(true, Relaxed);
    std::panic::set_hook(Box::new(|panic| {
        memory::lift_limit();
        let trace = std::backtrace::Backtrace::capture();
        let is_captured = trace.status() == std::backtrace::BacktraceStatus::Captured;
        let trace = if is_captured { format!("\n{trace}") } else { String::new() };
        fail(&(printable(&panic.to_string()) + &trace))
    }));
}

/// Without signals, the abort that follows a failed allocation cannot be caught. A process that only hosts the
/// library, such as Python's, is not ours to end.
#[cfg(not(unix))]
pub(super) fn exit_unless_hosted() {
    if let Some(refusal) = memory::refusal().filter(|_| IS_A_COMMAND.load(Relaxed)) {
        let _ = writeln!(std::io::stderr(), "{refusal}");
        std::process::exit(CANNOT_JUDGE);
    }
}

/// For a command that has its verdict. It must not exit while another thread is cleaning up.
pub(super) fn wait_if_ending() {
    if ENDING.load(Relaxed) {
        end(CANNOT_JUDGE, &"");
    }
}

/// A failure that is no verdict: for lack of memory, from a file that changed under us, or else by a bug.
fn fail(cause: &str) -> ! {
    if let Some(refusal) = memory::refusal() {
        end(CANNOT_JUDGE, &format_args!("{refusal}\n"));
    }
    #[cfg(feature = "interpreter")]
    end_if_a_file_changed();
    let message = format_args!(
        "internal error: {cause}\nThis is a bug in stablehlo-oracle {}, and no verdict on your program.\nPlease report it \
         in the project's issue tracker, with the command, its input files and this message.\n",
        env!("CARGO_PKG_VERSION"),
    );
    end(CANNOT_JUDGE, &message)
}

fn end(code: i32, message: &dyn Display) -> ! {
    memory::lift_limit();
    if ENDING.swap(true, Relaxed) {
        std::thread::sleep(TIME_TO_CLEAN_UP);
    } else {
        #[cfg(feature = "interpreter")]
        arrays::clean_up_all();
        let _ = write!(std::io::stderr(), "{message}");
    }
    std::process::exit(code)
}

#[cfg(feature = "interpreter")]
fn end_with(code: i32, rule: &spec::Rule, message: &dyn Display) -> ! {
    end(code, &format_args!("error[{rule}]: {message}\n"))
}

#[cfg(feature = "interpreter")]
fn end_if_a_file_changed() {
    memory::lift_limit();
    if let Err(change) = dialect::mapping::check_watched_files() {
        end_with(BAD_DATA, change.rule, &printable(&change.message));
    }
}

/// For a run whose output nobody can receive any more. It has no verdict, so it must not pass for a success.
#[cfg(feature = "interpreter")]
pub(super) fn end_unheard() -> ! {
    end(BAD_DATA, &"")
}

/// Ends whatever is still going on shortly after the timeout, such as reading a pipe.
#[cfg(feature = "interpreter")]
pub(super) fn end_after(timeout: Duration) {
    const GRACE: Duration = Duration::from_millis(200);
    let rule = spec::rule::limit::timeout;
    let watchdog = move || {
        std::thread::sleep(timeout.saturating_add(GRACE));
        end_if_a_file_changed();
        end_with(CANNOT_JUDGE, rule, &format_args!("the run went past its timeout of {timeout:?}"))
    };
    if let Err(error) = std::thread::Builder::new().stack_size(128 << 10).spawn(watchdog) {
        end_with(CANNOT_JUDGE, rule, &format_args!("cannot keep the timeout: {error}"));
    }
}

#[cfg(feature = "interpreter")]
fn end_interrupted() -> ! {
    end_with(CANNOT_JUDGE, spec::rule::run::interrupted, &"interrupted")
}

/// For a command that writes files or starts processes. False if the system has no thread to spare for it; files are
/// then still never half written, but a temporary one could stay.
#[cfg(feature = "interpreter")]
pub(super) fn clean_up_on_signals() -> bool {
    #[cfg(not(unix))]
    return ctrlc::set_handler(|| end_interrupted()).is_ok();
    #[cfg(unix)]
    super::mapping::signals::forward(|signal| match signal {
        nix::sys::signal::SIGABRT => fail("aborted"),
        nix::sys::signal::SIGBUS => {
            end_if_a_file_changed();
            end_with(BAD_DATA, spec::rule::file::unreadable, &"a data file can no longer be read")
        }
        _ => end_interrupted(),
    })
    .is_ok()
}
