use dialect::ops::interop::InteropOp;

use super::Step;
use crate::{Result, Values};

pub(super) fn evaluate(_: &InteropOp, step: &mut Step) -> Result<Values> {
    Err(step.unsupported())
}
