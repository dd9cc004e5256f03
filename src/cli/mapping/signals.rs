//! Signal handlers. They only hand the signal to a thread, where anything may be done about it.

use std::ffi::c_int;
use std::io::{Cursor, Write};
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use nix::libc;
use nix::sys::signal::{self, SaFlags, SigAction, SigHandler, SigSet, Signal};

use crate::cli::guard::{CANNOT_JUDGE, TIME_TO_CLEAN_UP};
use crate::cli::memory;

/// The pipe to the thread of [`forward`], or -1.
static PIPE: AtomicI32 = AtomicI32::new(-1);

/// Rust aborts when an allocation fails whose caller cannot handle that.
pub(in crate::cli) fn catch_aborts() {
    set_handler(signal::SIGABRT, SigHandler::Handler(handle));
    // A write past `ulimit -f` then fails as on a full disk, where the signal would kill us and leave the file.
    let _ = SigSet::from(signal::SIGXFSZ).thread_block();
}

/// Has a thread call `end` on an abort, on a fault in a mapped file, or when we are asked to stop.
#[cfg(feature = "interpreter")]
pub(in crate::cli) fn forward(end: fn(Signal) -> !) -> std::io::Result<()> {
    use std::io::Read;
    use std::os::fd::IntoRawFd;

    let (mut reader, writer) = std::io::pipe()?;
    std::thread::Builder::new().stack_size(256 << 10).spawn(move || {
        let mut number = [0];
        if reader.read_exact(&mut number).is_ok()
            && let Ok(signal) = Signal::try_from(c_int::from(number[0]))
        {
            end(signal);
        }
    })?;
    PIPE.store(writer.into_raw_fd(), Relaxed);
    for signal in [signal::SIGBUS, signal::SIGINT, signal::SIGTERM] {
        set_handler(signal, SigHandler::Handler(handle));
    }
    // `nohup` has us ignore a hang-up, and our children inherit that.
    if !matches!(set_handler(signal::SIGHUP, SigHandler::SigIgn), Some(SigHandler::SigIgn)) {
        set_handler(signal::SIGHUP, SigHandler::Handler(handle));
    }
    Ok(())
}

/// Returns the handler that it replaces.
fn set_handler(signal: Signal, handler: SigHandler) -> Option<SigHandler> {
    let action = SigAction::new(handler, SaFlags::SA_RESTART, SigSet::empty());
    // SAFETY: `handle` calls only what is safe in a signal handler, and the old handler is never called.
    unsafe { signal::sigaction(signal, &action) }.ok().map(|old| old.handler())
}

extern "C" fn handle(signal: c_int) {
    let pipe = PIPE.load(Relaxed);
    if pipe < 0 {
        // There is nothing to clean up.
        let mut message = Cursor::new([0; 200]);
        let _ = match memory::refusal() {
            Some(refusal) => writeln!(message, "{refusal}"),
            None => writeln!(message, "internal error: aborted"),
        };
        write(libc::STDERR_FILENO, &message.get_ref()[..message.position() as usize]);
    } else {
        write(pipe, &[signal as u8]);
        if !matches!(signal, libc::SIGABRT | libc::SIGBUS) {
            return;
        }
        // This thread cannot go on, so it waits for the other to end the process.
        std::thread::sleep(TIME_TO_CLEAN_UP);
    }
    // SAFETY: `_exit` runs no code of the process.
    unsafe { libc::_exit(CANNOT_JUDGE) }
}

fn write(descriptor: c_int, bytes: &[u8]) {
    // SAFETY: the pointer and the length are those of a slice, and neither descriptor is ever closed.
    unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) };
}
