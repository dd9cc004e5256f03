use dialect::ops::linalg::LinalgOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &LinalgOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
