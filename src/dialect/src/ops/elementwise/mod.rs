//! The elementwise ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum ElementwiseOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
