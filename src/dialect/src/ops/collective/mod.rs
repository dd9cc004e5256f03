//! The collective ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum CollectiveOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
