use dialect::ops::elementwise::ElementwiseOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &ElementwiseOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
