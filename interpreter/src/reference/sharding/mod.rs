use dialect::ops::sharding::ShardingOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &ShardingOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
