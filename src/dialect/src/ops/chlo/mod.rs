//! The chlo ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum ChloOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
