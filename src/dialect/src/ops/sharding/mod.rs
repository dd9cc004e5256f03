//! The sharding ops.

use crate::verify::Definition;

#[derive(Clone, Debug)]
pub enum ShardingOp {}

pub(crate) static DEFINITIONS: &[Definition] = &[];
