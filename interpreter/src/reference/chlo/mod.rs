use dialect::ops::chlo::ChloOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &ChloOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
