//! Finds, before a run, everything that it could reach and we could not run.

use dialect::diagnostic::Diagnostic;
use dialect::ir::{OpId, Operation, Payload};
use dialect::ops::Op;
use dialect::ops::check::CheckOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::sharding::ShardingOp;
use dialect::verify::VerifiedModule;
use spec::rule;

use crate::CustomCalls;
use crate::custom_call::unknown_target;

/// In the order of the source.
pub(crate) fn find(module: &VerifiedModule, entry: OpId, targets: &CustomCalls) -> Vec<Diagnostic> {
    let mut reached = vec![false; module.op_count()];
    let (mut pending, mut found) = (vec![entry], Vec::new());
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut reached[id.index()], true) {
            found.extend(
                obstacle(module, id, targets).map(|obstacle| (id, obstacle.in_op(module, id))),
            );
            add_successors(module, id, &mut pending);
        }
    }
    found.sort_by_key(|&(id, _)| (module[id].span, id));
    found.into_iter().map(|(_, obstacle)| obstacle).collect()
}

/// Adds the ops that running `id` may run.
fn add_successors(module: &VerifiedModule, id: OpId, pending: &mut Vec<OpId>) {
    match module.op(id) {
        Op::Function(FunctionOp::Call { callee }) => pending.push(*callee),
        Op::Control(ControlOp::Composite { decomposition }) => pending.push(*decomposition),
        Op::Control(ControlOp::CustomCall(call)) => {
            pending
                .extend(call.called_computations.iter().filter_map(|name| module.symbol(id, name)));
        }
        Op::Check(CheckOp::RunParallel(grid)) => {
            pending.extend(grid.programs.iter().chain(&grid.infeed))
        }
        _ => pending.extend(module.children(id)),
    }
}

fn obstacle(module: &VerifiedModule, id: OpId, targets: &CustomCalls) -> Option<Diagnostic> {
    let op = &module[id];
    let message = match module.op(id) {
        Op::Control(ControlOp::CustomCall(call)) => {
            return (!targets.knows(&call.target)).then(|| unknown_target(&call.target));
        }
        Op::Unverified => format!("cannot run `{}`", op.name),
        Op::Function(FunctionOp::Function) if module.entry_block(op.regions[0]).is_none() => {
            format!("cannot run `@{}`, which has no body", op.symbol_name()?)
        }
        Op::Sharding(ShardingOp::Manual(manual)) if manual.has_unreduced => {
            "cannot run a manual computation with values that are unreduced along a manual axis"
                .to_owned()
        }
        Op::Elementwise(ElementwiseOp::Constant(_)) | Op::Check(_) | Op::Interop(_) => {
            return missing_data(op);
        }
        _ => return None,
    };
    Some(Diagnostic::cannot_judge(rule::run::unsupported, message))
}

fn missing_data(op: &Operation) -> Option<Diagnostic> {
    let elements =
        op.attribute("value")?.as_elements().filter(|elements| elements.bytes().is_none())?;
    let unsupported = |message| Diagnostic::cannot_judge(rule::run::unsupported, message);
    Some(match &elements.payload {
        Payload::Resource(resource) if resource.bytes.get().is_some() => unsupported(format!(
            "the resource `{}` does not hold a `{}`",
            resource.name, elements.ty
        )),
        Payload::Resource(resource) => unsupported(format!(
            "this constant is elided: the program has no data for `{}`",
            resource.name
        ))
        .help("print the program again with its large constants, or pass them as arguments"),
        _ => unsupported("cannot decode this constant".to_owned()),
    })
}
