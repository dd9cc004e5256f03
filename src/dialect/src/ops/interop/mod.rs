//! The interop ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum InteropOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
