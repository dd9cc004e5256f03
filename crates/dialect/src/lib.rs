//! StableHLO's readers, printer and verifier, and the way to build and rewrite programs.

pub mod build;
pub mod bytecode;
pub mod content;
pub mod definition;
mod exported;
pub mod file_kind;
pub mod mapping;
pub mod ops;
pub mod print;
pub mod rewrite;
pub mod suggest;
pub mod text;
pub mod verify;
