//! The reader of MLIR bytecode, and so of portable artifacts. It yields the IR of the program's text.
//!
//! `container` splits the file into tables. `decoder` turns their entries into attributes and types, with one
//! module for each dialect's encoding. `ops` reads the ops, and `upgrade` turns those of VHLO into StableHLO. `write`
//! goes the other way.

mod builtin;
mod container;
mod cursor;
mod decoder;
mod fault;
mod ops;
mod properties;
mod records;
mod sdy;
mod upgrade;
mod vhlo;
mod write;

#[cfg(test)]
mod tests;

use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_SOURCE_BYTES};
use ir::{Module, OpId};

pub use write::write;

pub(crate) const MAGIC: &[u8] = b"ML\xEFR";

/// The release of StableHLO that a portable artifact is written for.
pub fn release(file: &[u8]) -> Option<[u64; 3]> {
    container::Container::read(file).ok()?.0.release
}

/// Adds the program in `file` to `module`, and returns its `builtin.module` op. Nothing in it has a span.
///
/// # Errors
/// The file is damaged, too new, past a limit, or uses an encoding that is not known here.
pub fn read(file: &[u8], module: &mut Module) -> Result<OpId, Finding> {
    if file.len() > MAX_SOURCE_BYTES {
        return Err(Limit::SourceSize.diagnostic());
    }
    let (container, ops) = container::Container::read(file)?;
    Ok(ops::read(decoder::Decoder::new(&container, module, file.len()), ops)?)
}
