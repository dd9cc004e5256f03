use dialect::ops::layout::LayoutOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &LayoutOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
