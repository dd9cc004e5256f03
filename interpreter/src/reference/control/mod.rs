use dialect::ops::control::ControlOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &ControlOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
