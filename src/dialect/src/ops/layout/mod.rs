//! Ops that move elements without looking at them.

mod transpose;

pub use transpose::Transpose;

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum LayoutOp {
    Transpose(Transpose),
}

pub(crate) static DEFINITIONS: &[Definition] = &[transpose::DEFINITION];
