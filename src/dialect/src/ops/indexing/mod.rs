//! The indexing ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum IndexingOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
