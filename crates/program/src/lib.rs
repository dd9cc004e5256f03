//! A program with the sources that it was read from, and diagnostics that show them.
//!
//! The library re-exports most of these types. Their hidden methods are for the project's own crates.

mod diagnostic;
mod entry;
mod error;
mod program;
mod source;
mod sources;

#[cfg(feature = "render")]
pub use diagnostic::render;
pub use diagnostic::{Diagnostic, Label, Mismatch, Position, Severity, is_unprintable, printable};
pub use error::{Error, ErrorKind};
pub use program::{Program, VerifyOptions};
pub use source::Source;
