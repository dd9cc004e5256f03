//! A verifier, interpreter and conformance oracle for StableHLO.

#[cfg(feature = "commands")]
#[doc(hidden)]
pub mod cli;
#[cfg(all(feature = "commands", feature = "interpreter"))]
mod conform;
mod diagnostic;
#[cfg(feature = "interpreter")]
mod entry;
mod error;
mod module;
mod source;

pub use diagnostic::{Diagnostic, Label, Position, Severity};
pub use error::{Error, ErrorKind};
pub use module::{Module, VerifyOptions};
pub use source::Source;
