use dialect::ops::indexing::IndexingOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &IndexingOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
