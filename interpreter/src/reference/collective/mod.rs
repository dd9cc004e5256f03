use dialect::ops::collective::CollectiveOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &CollectiveOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
