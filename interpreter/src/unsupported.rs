//! Finds, before a run, everything that it could reach and we could not run.

use dialect::ops::Op;
use dialect::ops::check::CheckOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::{Attribute, OpId, Operation, Payload, ValueId};
use rustc_hash::FxHashSet;
use spec::rule;

use crate::CustomCalls;
use crate::custom_call::unknown_target;
use crate::reference::sharding;

/// In the order of the source.
pub(crate) fn find(module: &VerifiedModule, entry: OpId, targets: &CustomCalls) -> Vec<Finding> {
    let switches = platform_switches(module);
    let mut reached = vec![false; module.op_count()];
    let (mut pending, mut found) = (vec![entry], Vec::new());
    // A platform's branch calls that platform's libraries, which stand in the way only of a run that takes it.
    let mut platform_branches = Vec::new();
    for is_for_one_platform in [false, true] {
        while let Some(id) = pending.pop() {
            if std::mem::replace(&mut reached[id.index()], true) {
                continue;
            }
            if !(is_for_one_platform
                && matches!(module.op(id), Op::Control(ControlOp::CustomCall(_))))
            {
                found.extend(
                    reason(module, id, targets).map(|reason| (id, reason.in_op(module, id))),
                );
            }
            let is_put_off = !is_for_one_platform && switches.contains(&id);
            add_successors(
                module,
                id,
                if is_put_off { &mut platform_branches } else { &mut pending },
            );
        }
        pending.append(&mut platform_branches);
    }
    found.sort_by_key(|&(id, _)| (module[id].span, id));
    found.into_iter().map(|(_, reason)| reason).collect()
}

/// Each `case` that chooses by the argument with which JAX tells an export for several platforms where it runs.
fn platform_switches(module: &VerifiedModule) -> FxHashSet<OpId> {
    let (mut indices, mut switches) = (FxHashSet::<ValueId>::default(), FxHashSet::default());
    for id in module.walk(module.root()) {
        let op = &module[id];
        let takes_index = || op.operand_values().any(|value| indices.contains(&value));
        match module.op(id) {
            Op::Function(FunctionOp::Function) => indices.extend(platform_index(module, op)),
            Op::Elementwise(ElementwiseOp::Convert) if takes_index() => indices.extend(&op.results),
            // One `case` turns the platform's number into that of a branch of the next.
            Op::Control(ControlOp::Case) if takes_index() => {
                switches.insert(id);
                indices.extend(&op.results);
            }
            _ => {}
        }
    }
    switches
}

fn platform_index(module: &VerifiedModule, function: &Operation) -> Option<ValueId> {
    let position = function.attribute("arg_attrs")?.as_array()?.iter().position(|attributes| {
        attributes.field("jax.global_constant").and_then(Attribute::as_str)
            == Some("_platform_index")
    })?;
    module.entry_block(function.regions[0])?.arguments.get(position).copied()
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

fn reason(module: &VerifiedModule, id: OpId, targets: &CustomCalls) -> Option<Finding> {
    let op = &module[id];
    let message = match module.op(id) {
        Op::Control(ControlOp::CustomCall(call)) => {
            let results = op.results.iter().map(|&result| module.type_of(result));
            return (!targets.knows(&call.target, results)).then(|| unknown_target(&call.target));
        }
        Op::Unverified => format!("cannot run `{}`", op.name),
        Op::Function(FunctionOp::Function) if module.entry_block(op.regions[0]).is_none() => {
            format!("cannot run `@{}`, which has no body", op.symbol_name()?)
        }
        Op::Sharding(op) => format!("cannot run {}", sharding::obstacle(module, id, op)?),
        Op::Elementwise(ElementwiseOp::Constant(_)) | Op::Check(_) | Op::Interop(_) => {
            return missing_data(op);
        }
        _ => return None,
    };
    Some(Finding::cannot_judge(rule::run::unsupported, message))
}

fn missing_data(op: &Operation) -> Option<Finding> {
    let elements =
        op.attribute("value")?.as_elements().filter(|elements| elements.bytes().is_none())?;
    let unsupported = |message| Finding::cannot_judge(rule::run::unsupported, message);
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
