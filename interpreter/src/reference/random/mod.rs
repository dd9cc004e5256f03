use dialect::ops::random::RandomOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &RandomOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
