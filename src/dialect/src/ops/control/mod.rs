//! The control ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum ControlOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
