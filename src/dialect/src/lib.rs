//! StableHLO's IR, readers, printer and verifier.

pub mod bytecode;
pub mod content;
pub mod diagnostic;
pub mod ir;
pub mod limits;
pub mod mapping;
pub mod ops;
pub mod print;
pub mod suggest;
pub mod text;
pub mod verify;
