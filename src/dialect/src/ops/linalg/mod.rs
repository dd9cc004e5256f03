//! The linalg ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum LinalgOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
