//! Which value depends on which, across calls, branches and loops.

use dialect::ops::Op;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::verify::VerifiedModule;
use ir::{EntitySet, OpId, RegionId, SecondaryMap, ValueId};
use smallvec::SmallVec;

/// A directed graph over values.
#[derive(Default)]
pub(super) struct Graph(SecondaryMap<ValueId, SmallVec<[ValueId; 2]>>);

impl Graph {
    pub(super) fn link(&mut self, from: ValueId, to: ValueId) {
        self.0[from].push(to);
    }

    pub(super) fn reach(&self, seeds: impl IntoIterator<Item = ValueId>) -> EntitySet<ValueId> {
        let (mut reached, mut pending) = (EntitySet::new(), Vec::from_iter(seeds));
        while let Some(value) = pending.pop() {
            if reached.insert(value) {
                pending.extend(&self.0[value]);
            }
        }
        reached
    }
}

/// Its operands and results pair up by position, with each other or with those of its regions.
pub(super) fn passes_values_on(module: &VerifiedModule, op: OpId) -> bool {
    module.callee(op).is_some()
        || matches!(
            module.op(op),
            Op::Control(
                ControlOp::While | ControlOp::If | ControlOp::Case | ControlOp::OptimizationBarrier
            )
        )
}

pub(super) fn body_of(module: &VerifiedModule, function: OpId) -> Option<RegionId> {
    module[function].regions.first().copied().filter(|&region| module.entry_block(region).is_some())
}

pub(super) fn arguments(module: &VerifiedModule, region: RegionId) -> &[ValueId] {
    module.entry_block(region).map_or(&[], |block| &block.arguments)
}

/// Names each value that the op lets depend on another.
pub(super) fn for_each_edge(
    module: &VerifiedModule,
    op: OpId,
    edge: &mut dyn FnMut(ValueId, ValueId),
) {
    let (operands, results) =
        (Vec::from_iter(module[op].operand_values()), &module[op].results[..]);
    let (regions, mut steering) = (&module[op].regions, Vec::new());
    let mut pair = |from: &[ValueId], to: &[ValueId]| {
        from.iter().zip(to).for_each(|(&from, &to)| edge(from, to))
    };
    match (module.op(op), module.callee(op).and_then(|callee| body_of(module, callee))) {
        (_, Some(body)) => {
            pair(&operands, arguments(module, body));
            pair(&module.returned_by(body), results);
        }
        (Op::Control(ControlOp::While), _) => {
            for state in [&operands, &module.returned_by(regions[1])] {
                regions.iter().for_each(|&region| pair(state, arguments(module, region)));
                pair(state, results);
            }
            steering = module.returned_by(regions[0]);
        }
        (Op::Control(ControlOp::If | ControlOp::Case), _) => {
            regions.iter().for_each(|&region| pair(&module.returned_by(region), results));
            steering = operands;
        }
        (Op::Control(ControlOp::OptimizationBarrier), _) => pair(&operands, results),
        (Op::Function(_), _) => {}
        _ => {
            let inner = regions.iter().flat_map(|&region| arguments(module, region));
            steering = operands;
            // A scalar body is not followed op by op, so whatever it reads from outside counts as an operand.
            steering
                .extend(module.walk(op).skip(1).flat_map(|inner| module[inner].operand_values()));
            inner.for_each(|&to| steering.iter().for_each(|&from| edge(from, to)));
        }
    }
    steering.iter().for_each(|&from| results.iter().for_each(|&to| edge(from, to)));
}

pub(super) fn link_transfers(module: &VerifiedModule, ops: &[OpId], graph: &mut Graph) {
    let receives =
        ops.iter().filter(|&&op| matches!(module.op(op), Op::Collective(CollectiveOp::Recv(_))));
    let received: Vec<ValueId> =
        receives.flat_map(|&op| module[op].results.iter().copied()).collect();
    for &op in
        ops.iter().filter(|&&op| matches!(module.op(op), Op::Collective(CollectiveOp::Send(_))))
    {
        module[op]
            .operand_values()
            .for_each(|sent| received.iter().for_each(|&to| graph.link(sent, to)));
    }
}
