//! `interpreter.run_parallel`.

use std::collections::VecDeque;

use dialect::ops::check::RunParallel;
use ir::TensorType;
use ir::diagnostic::Finding;
use spec::rule;

use crate::grid::{GridSize, Origin};
use crate::runtime::context::OpContext;
use crate::runtime::launch::Launch;
use crate::runtime::process::Process;
use crate::{Feeds, Infeed, Result, Tensor, Value, Values};

pub(super) fn run(op: &RunParallel, context: &mut OpContext) -> Result<Values> {
    let module = context.module();
    let size = GridSize { replicas: op.programs.len() / op.partitions, partitions: op.partitions };
    let launch = Launch::inside(context.process, size, Origin::RunParallel)?;

    let mut operands = context.take_operands().into_iter();
    let arguments_of = |&program| {
        let ty = dialect::ops::function::function_type(&module[program])
            .expect("a program is a function");
        operands.by_ref().take(ty.inputs.len()).collect()
    };
    let arguments: Vec<Values> = op.programs.iter().map(arguments_of).collect();

    let mut queue = Queue(VecDeque::new());
    for &function in &op.infeed {
        queue.0.extend(context.process.call(function, Values::new())?);
    }
    let Feeds { infeed, outfeed } = &mut context.process.feeds;
    let infeed: &mut dyn Infeed = if op.infeed.is_empty() { *infeed } else { &mut queue };
    let program = |process: &mut Process| {
        let id = process.member.id;
        process.call(op.programs[id], arguments[id].clone())
    };
    Ok(launch
        .run_sharing(Feeds { infeed, outfeed: *outfeed }, &program)?
        .into_iter()
        .flatten()
        .collect())
}

/// The infeed that the program itself fills, so that a fault of it is the program's.
struct Queue(VecDeque<Value>);

impl Infeed for Queue {
    fn take(&mut self, wanted: &[&TensorType]) -> Result<Vec<Tensor>> {
        let entry = |&ty: &&TensorType| {
            let found = match self.0.pop_front() {
                Some(value) if value.conforms_to(&ty.clone().into()) => {
                    return Ok(value.into_tensor());
                }
                Some(value) => format!("`{}`", value.tensor().ty()),
                None => "it empty".to_owned(),
            };
            let message =
                format!("expected a `{ty}` in the infeed of `run_parallel`, found {found}");
            Err(Finding::invalid(rule::interpreter::infeed, message))
        };
        wanted.iter().map(entry).collect()
    }
}
