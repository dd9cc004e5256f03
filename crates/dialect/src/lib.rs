//! StableHLO's readers, printer and verifier.

pub mod bytecode;
pub mod content;
mod exported;
pub mod file_kind;
pub mod mapping;
pub mod ops;
pub mod print;
pub mod suggest;
pub mod text;
pub mod verify;
