use dialect::ops::reduction::ReductionOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &ReductionOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
