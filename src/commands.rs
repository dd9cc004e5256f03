//! The three commands, for a program that ships them in a binary or a package of its own.
//!
//! Each takes a whole command line, with the program's name first, and returns the exit code. A command owns its
//! process: it prints, handles signals and panics, and may exit without returning. Call one, once, and then exit.
//!
//! ```no_run
//! use stablehlo_oracle::commands;
//!
//! #[global_allocator]
//! static ALLOCATOR: commands::Allocator = commands::Allocator;
//!
//! fn main() -> std::process::ExitCode {
//!     commands::verify(std::env::args_os().collect()).into()
//! }
//! ```

use std::ffi::OsString;

use crate::cli;
pub use crate::cli::Allocator;

/// `stablehlo-verify`
pub fn verify(arguments: Vec<OsString>) -> u8 {
    cli::verify::main(arguments)
}

/// `stablehlo-interp`. `--max-memory` counts the whole process only under [`Allocator`].
#[cfg(feature = "interpreter")]
pub fn interp(arguments: Vec<OsString>) -> u8 {
    cli::interp::main(arguments)
}

/// `stablehlo-conform`
#[cfg(feature = "interpreter")]
pub fn conform(arguments: Vec<OsString>) -> u8 {
    cli::conform::main(arguments)
}
