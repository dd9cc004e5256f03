//! Attributes and literals as MLIR spells them.

mod attribute;
mod literal;

pub use attribute::{CONV_LETTERS, Quoted, bare, list, location_alias, word};
pub use literal::{Literal, write_element};
