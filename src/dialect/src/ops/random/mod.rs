//! The random ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum RandomOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
