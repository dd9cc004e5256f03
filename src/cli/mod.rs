//! The commands. Nothing else prints or exits.

#[cfg(feature = "interpreter")]
pub mod conform;
mod console;
mod expectations;
mod explain;
mod format;
mod guard;
#[cfg(feature = "interpreter")]
mod input_files;
#[cfg(feature = "interpreter")]
pub mod interp;
mod mapping;
mod memory;
#[cfg(feature = "interpreter")]
mod profile;
pub mod verify;

use std::ffi::OsString;
use std::io::ErrorKind::BrokenPipe;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use clap::Parser;
use clap_complete::Shell;

use console::Console;
pub use memory::Allocator;

use crate::{Error, ErrorKind, Source};

/// The contract's exit code for a verdict.
fn exit_code(verdict: Option<ErrorKind>) -> u8 {
    match verdict {
        None => 0,
        Some(ErrorKind::Invalid) => 1,
        Some(ErrorKind::BadData) => 2,
        Some(_) => 3,
    }
}

/// Parses the command line and runs `command`, so that whatever happens ends in one of the four exit codes.
fn launch<Options: Parser>(arguments: Vec<OsString>, command: fn(Options) -> u8) -> u8 {
    guard::take_over();
    match Options::try_parse_from(arguments) {
        Ok(options) => {
            let code = command(options);
            guard::wait_if_ending();
            code
        }
        Err(error) => {
            let is_lost = error.print().is_err_and(|error| error.kind() != BrokenPipe);
            if error.use_stderr() || is_lost { 2 } else { 0 }
        }
    }
}

fn print_completions<Options: Parser>(shell: Shell, console: &mut Console) {
    let (mut command, mut script) = (Options::command(), Vec::new());
    let name = command.get_name().to_owned();
    clap_complete::generate(shell, &mut command, name, &mut script);
    console.print(&String::from_utf8_lossy(&script));
}

/// `-` is standard input.
fn read_program(path: &Path) -> Result<Source, Error> {
    if path != Path::new("-") {
        return Source::open(path);
    }
    let (name, mut bytes) = ("<stdin>".to_owned(), Vec::new());
    match std::io::stdin().read_to_end(&mut bytes) {
        Ok(_) => Ok(Source::new(name, bytes)),
        Err(error) => Err(Source::unreadable(name, &error)),
    }
}

/// The file behind a program's name.
#[cfg(feature = "interpreter")]
fn program_path(name: &Path) -> &Path {
    if name == Path::new("-") { Path::new("/dev/stdin") } else { name }
}

fn sections(source: &Source, split: bool) -> Vec<Range<usize>> {
    let splits = split && !source.finding().is_some_and(|finding| finding.kind.is_error());
    if splits {
        dialect::content::sections(source.text())
    } else {
        std::iter::once(0..source.text().len()).collect()
    }
}
