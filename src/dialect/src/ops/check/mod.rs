//! The check ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum CheckOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
