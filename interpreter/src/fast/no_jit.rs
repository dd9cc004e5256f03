//! Stands in for `jit` where that feature is off: nothing has a translation.

use dialect::verify::VerifiedModule;
use ir::OpId;

use crate::runtime::process::Process;
use crate::{Result, Values};

pub(super) enum Translation {}
pub(super) enum Program {}

impl Translation {
    pub(super) fn of(_: &VerifiedModule, _: OpId) -> Option<Translation> {
        None
    }

    pub(super) fn compiling_time(&self) -> usize {
        match *self {}
    }

    pub(super) fn compile(self) -> Option<Program> {
        match self {}
    }
}

impl Program {
    pub(super) fn call_depth(&self) -> usize {
        match *self {}
    }

    pub(super) fn run(&self, _: &mut Process, _: Values) -> Result<Values> {
        match *self {}
    }
}
