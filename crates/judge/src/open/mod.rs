//! Which elements of a run's outputs depend on behaviour that the spec leaves open.
//!
//! The interpreter's sanitizer says where such elements arise. `tracer` follows them through the run as masks, with
//! the `rules` of each op, and `bases` settles what depends on the choice of eigenvectors.

mod bases;
mod linalg;
mod mask;
mod rules;
mod shards;
#[cfg(test)]
mod tests;
mod tracer;
mod windows;

use std::collections::BTreeSet;
use std::sync::Arc;

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use interpreter::sanitizer::guarded;
use interpreter::{Executable, Result, Settings};
use ir::diagnostic::Finding;

use crate::Run;
use mask::{Kind, Mark};
use tracer::Tracer;

/// What the spec says of one element of an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Openness {
    /// Every back end must give it, up to rounding.
    Determined,
    /// Any value is right.
    Free,
    /// Other values than ours may be right, but not every one.
    Dependent,
}

#[derive(Default)]
pub struct Trace {
    /// For each output, its elements in row-major order; `None` if all are determined.
    pub outputs: Vec<Option<Vec<Openness>>>,
    /// The ops whose open behaviour reached an output.
    pub notices: Vec<Finding>,
}

/// A program with loops is traced far more slowly than it runs. If this copy of it runs to its end, nothing is open.
pub(crate) fn guarded_loops(executable: &Executable) -> Option<Executable> {
    let module = executable.module();
    module
        .walk(module.root())
        .find(|&id| matches!(module.op(id), Op::Control(ControlOp::While)))?;
    Some(Executable::new(Arc::new(guarded(module)?)))
}

/// `run` runs `executable` again, on the same inputs and infeed and with the given settings.
pub fn trace(
    run: &dyn Fn(&Settings) -> Result<Run>,
    executable: &Executable,
    settings: &Settings,
) -> Result<Trace> {
    let quiet = Settings { sanitize: false, ..settings.unobserved() };
    let tracer = Arc::new(Tracer::new(executable, &quiet));
    let traced = Settings { sanitize: true, op_observer: Some(tracer.clone()), ..quiet.clone() };
    let outputs = run(&traced)?.outputs;
    let (mut marks, sources) = tracer.finish(&outputs);
    bases::settle(run, &quiet, &outputs, &mut marks)?;

    let mut reached = BTreeSet::new();
    let mut openness = |mark: Mark| match mark.kind() {
        Kind::Determined => Openness::Determined,
        kind => {
            reached.insert(mark.source());
            if kind == Kind::Free { Openness::Free } else { Openness::Dependent }
        }
    };
    let output = |marks: Vec<Mark>| {
        let elements: Vec<Openness> = marks.into_iter().map(&mut openness).collect();
        elements.iter().any(|&element| element != Openness::Determined).then_some(elements)
    };
    let outputs = marks.into_iter().map(output).collect();
    let help = "the spec leaves this open, so a back end may rightly differ from here on";
    let notice = |source: usize| sources[source].clone().help(help);
    Ok(Trace { outputs, notices: reached.into_iter().map(notice).collect() })
}
