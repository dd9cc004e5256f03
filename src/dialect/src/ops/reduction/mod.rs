//! The reduction ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum ReductionOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
