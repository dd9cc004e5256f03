use dialect::ops::check::CheckOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &CheckOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
