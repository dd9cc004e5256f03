//! Which values rounding can reach, and by what way. This holds for any inputs, so no run is needed.

use dialect::ops::Op;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::{Binary, ElementwiseOp};
use dialect::ops::interop::InteropOp;
use dialect::ops::layout::LayoutOp;
use dialect::ops::reduction::ReductionOp;
use dialect::verify::VerifiedModule;
use ir::{EntitySet, OpId, SecondaryMap, ValueId};
use scalar::Scalar;

use super::graph::{Graph, arguments, body_of, for_each_edge, link_transfers, passes_values_on};
use super::role::{Role, combines_elements, computed_in, elementwise, is_quantized};
use super::widen::stored;
use crate::Profile;

/// How the elements of an output come about.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Provenance {
    /// Some pass through more than exact ops and one correctly rounded op, so back ends may differ on them.
    pub(crate) is_inexact: bool,
    /// All do.
    pub(crate) is_wholly_inexact: bool,
    /// Some pass through an op that rounds, which may also lose the sign of a zero.
    pub(crate) is_rounded: bool,
    /// Some pass through an op that computes with floats, and so may flush a subnormal.
    pub(crate) is_computed: bool,
    /// Some are quotients, which GPUs and fast math take by a reciprocal.
    pub(crate) is_divided: bool,
    /// Some hang on a decision about inexact values.
    pub(crate) is_decided: bool,
    /// Some hang on an index that was picked by inexact values, so a number between two right ones is not right.
    pub(crate) is_picked: bool,
}

pub(crate) struct Flow {
    pub(super) ops: Vec<OpId>,
    pub(super) roles: SecondaryMap<OpId, Option<Role>>,
    /// The ops whose rounding can show in more than their own result.
    pub(super) noisy: EntitySet<OpId>,
    /// One for each tensor among the entry's results.
    pub(crate) results: Vec<Provenance>,
    pub(crate) outfeed: Provenance,
    /// Rounding can change how often some loop runs.
    pub(crate) has_inexact_loop: bool,
    /// The reductions that pick an index by inexact values, as an argmax does.
    pub(super) picks: Vec<OpId>,
}

impl Flow {
    pub(super) fn of(module: &VerifiedModule, entry: OpId, profile: &Profile) -> Flow {
        let ops: Vec<OpId> =
            module.walk(module.root()).filter(|&op| !is_in_scalar_body(module, op)).collect();
        let mut roles = SecondaryMap::new();
        ops.iter().for_each(|&op| roles[op] = Some(Role::of(module, op, profile)));
        sizing_ops(module, entry, &ops).for_each(|op| roles[op] = Some(Role::Exact));
        let role = |op: OpId| roles[op].unwrap_or(Role::Exact);
        let results_of = |is_seed: &dyn Fn(OpId) -> bool| -> Vec<ValueId> {
            ops.iter()
                .filter(|&&op| is_seed(op))
                .flat_map(|&op| module[op].results.iter().copied())
                .collect()
        };
        let uses = |op: OpId, set: &EntitySet<ValueId>| {
            module[op].operand_values().any(|value| set.contains(value))
        };
        let is_float = |value: ValueId| computed_in(module, value).is_some();
        let is_narrow = |value: ValueId| {
            computed_in(module, value).is_some_and(|scalar| scalar.part().bits() < 32)
        };
        let decides = |op: OpId| {
            let gives_integers = module[op]
                .results
                .iter()
                .any(|&result| !is_float(result) || is_quantized(module, result));
            let reads_floats = module[op].operand_values().any(is_float);
            let selects = matches!(module.op(op), Op::Reduction(ReductionOp::SelectAndScatter(_)));
            role(op) == Role::Decision
                || selects
                || (gives_integers && reads_floats && !passes_values_on(module, op))
        };

        let (mut depends, mut carries, mut carried_from) =
            (Graph::default(), Graph::default(), Graph::default());
        for &op in &ops {
            for_each_edge(module, op, &mut |from, to| {
                depends.link(from, to);
                if role(op) == Role::Exact && is_float(from) && is_float(to) {
                    carries.link(from, to);
                    carried_from.link(to, from);
                }
            });
        }
        link_transfers(module, &ops, &mut depends);

        let rounded = depends.reach(results_of(&|op| role(op).rounds()));
        // A compiler may skip a rounding that the next op would see: by fusing a product with a sum, or by keeping a
        // narrow value in `f32`.
        let sees_unrounded = |op: OpId, value: ValueId| {
            let widens = matches!(module.op(op), Op::Elementwise(ElementwiseOp::Convert));
            role(op).rounds() || (is_narrow(value) && (decides(op) || widens))
        };
        let seen = ops.iter().flat_map(|&op| {
            module[op].operand_values().filter(move |&value| sees_unrounded(op, value))
        });
        let seen_unrounded = carried_from.reach(seen);
        let is_inexact = |op: OpId| {
            (role(op).rounds() && role(op) != Role::RoundedOnce)
                || module[op]
                    .operand_values()
                    .any(|value| rounded.contains(value) && sees_unrounded(op, value))
        };
        let inexact = depends.reach(results_of(&is_inexact));
        let is_noisy = |&&op: &&OpId| {
            role(op).rounds()
                && (is_inexact(op)
                    || module[op].results.iter().any(|&result| seen_unrounded.contains(result)))
        };
        let noisy: EntitySet<OpId> =
            ops.iter().filter(is_noisy).fold(EntitySet::new(), |mut set, &op| {
                set.insert(op);
                set
            });

        let is_unsure = |op: OpId| {
            decides(op)
                && (noisy.contains(op)
                    || uses(op, &inexact)
                    || module[op].results.iter().any(|&result| inexact.contains(result)))
        };
        let decided = depends.reach(results_of(&is_unsure));
        let picks = results_of(&|op| {
            is_unsure(op) && !matches!(module.op(op), Op::Elementwise(_) | Op::Chlo(_))
        });
        let picked = depends.reach(picks.into_iter().filter(|&value| !is_float(value)));
        let computed = depends.reach(results_of(&|op| computes_with_floats(module, op)));
        let divides = |op: OpId| {
            role(op).rounds()
                && matches!(elementwise(module.op(op)), Some(ElementwiseOp::Binary(Binary::Divide)))
        };
        let divided = carries.reach(results_of(&divides));
        let keeps_elements = |op: OpId| matches!(module.op(op), Op::Indexing(_));
        let is_source = |op: OpId| match role(op) {
            Role::Exact => {
                !passes_values_on(module, op) && !module[op].operand_values().any(is_float)
            }
            _ => !is_inexact(op) || !role(op).rounds() || keeps_elements(op),
        };
        let arguments = body_of(module, entry).map_or(&[][..], |body| arguments(module, body));
        let partly_exact =
            carries.reach(results_of(&is_source).into_iter().chain(arguments.iter().copied()));

        let provenance = |values: &[ValueId]| {
            let any = |set: &EntitySet<ValueId>| values.iter().any(|&value| set.contains(value));
            let is_whole = |&value: &ValueId| {
                inexact.contains(value) && is_float(value) && !partly_exact.contains(value)
            };
            Provenance {
                is_inexact: any(&inexact),
                is_wholly_inexact: values.iter().all(is_whole),
                is_rounded: any(&rounded),
                is_computed: any(&computed),
                is_divided: any(&divided),
                is_decided: any(&decided),
                is_picked: any(&picked),
            }
        };
        let mut results = Vec::new();
        for value in body_of(module, entry).into_iter().flat_map(|body| module.returned_by(body)) {
            let tensors = module.type_of(value).leaves().filter(|leaf| leaf.element().is_some());
            results.extend(tensors.map(|_| provenance(&[value])));
        }
        let sends = ops.iter().filter(|&&op| {
            matches!(
                module.op(op),
                Op::Control(ControlOp::Outfeed) | Op::Collective(CollectiveOp::Send(_))
            )
        });
        let sent = sends
            .flat_map(|&op| module[op].operand_values())
            .filter(|&value| !module.type_of(value).is_token());
        let outfeed = provenance(&sent.collect::<Vec<_>>());
        let loops =
            ops.iter().filter(|&&op| matches!(module.op(op), Op::Control(ControlOp::While)));
        let has_inexact_loop = loops
            .flat_map(|&op| module.returned_by(module[op].regions[0]))
            .any(|goes_on| inexact.contains(goes_on));
        let is_pick = |&op: &OpId| match (module.op(op), &module[op].results[..]) {
            (Op::Reduction(ReductionOp::Reduce(reduce)), &[best, index])
                if reduce.dimensions.len() == 1 && is_unsure(op) =>
            {
                stored(module, best).is_some_and(Scalar::is_float)
                    && stored(module, index)
                        .is_some_and(|scalar| scalar.is_integer() && scalar.bits() >= 32)
            }
            _ => false,
        };
        let picks = ops.iter().copied().filter(is_pick).collect();
        Flow { ops, roles, noisy, results, outfeed, has_inexact_loop, picks }
    }
}

/// The ops that work out a shape from constants and sizes. PyTorch does that in floats, and no back end may differ.
fn sizing_ops(module: &VerifiedModule, entry: OpId, ops: &[OpId]) -> impl Iterator<Item = OpId> {
    let (mut depends, mut made_from, mut data, mut sizes) =
        (Graph::default(), Graph::default(), Vec::new(), Vec::new());
    sizes.extend(
        ops.iter()
            .filter(|&&op| module.reads_operand_values(op))
            .flat_map(|&op| module[op].operand_values()),
    );
    sizes.retain(|&value| computed_in(module, value).is_none());
    data.extend(body_of(module, entry).into_iter().flat_map(|body| arguments(module, body)));
    for &op in ops.iter().filter(|_| !sizes.is_empty()) {
        match module.op(op) {
            Op::Layout(LayoutOp::GetDimensionSize { .. })
            | Op::Interop(InteropOp::Dim | InteropOp::ShapeOf) => {}
            Op::Control(ControlOp::Infeed) | Op::Collective(CollectiveOp::Recv(_)) => {
                data.extend(&module[op].results)
            }
            _ => for_each_edge(module, op, &mut |from, to| {
                depends.link(from, to);
                made_from.link(to, from);
            }),
        }
    }
    let data = depends.reach(data);
    let sizing = made_from.reach(sizes.into_iter().filter(|&size| !data.contains(size)));
    ops.iter()
        .copied()
        .filter(move |&op| module[op].results.iter().any(|&result| sizing.contains(result)))
}

pub(super) fn is_in_scalar_body(module: &VerifiedModule, op: OpId) -> bool {
    std::iter::successors(module.parent(op), |&op| module.parent(op))
        .any(|parent| combines_elements(module, parent))
}

pub(super) fn computes_with_floats(module: &VerifiedModule, op: OpId) -> bool {
    let moves = match module.op(op) {
        Op::Elementwise(op) => matches!(op, ElementwiseOp::Select | ElementwiseOp::BitcastConvert),
        Op::Chlo(_) | Op::Linalg(_) | Op::Reduction(_) | Op::Control(ControlOp::CustomCall(_)) => {
            false
        }
        _ => !combines_elements(module, op),
    };
    !moves && module[op].operand_values().any(|value| computed_in(module, value).is_some())
}
