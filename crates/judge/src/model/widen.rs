//! Which values a variant holds in a wider type. Only computed values are among them, so no weight is copied.

use dialect::ops::Op;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::elementwise::{Binary, ElementwiseOp};
use dialect::ops::linalg::LinalgOp;
use dialect::verify::VerifiedModule;
use ir::{EntitySet, OpId, ValueId};
use scalar::Scalar;

use super::Model;
use super::graph::{Graph, for_each_edge, passes_values_on};
use super::role::{Role, elementwise, is_quantized};

pub(super) struct Widening {
    /// Floats with fewer bits become this type.
    target: Option<Scalar>,
    wide: EntitySet<ValueId>,
}

impl Widening {
    pub(super) fn none() -> Widening {
        Widening { target: None, wide: EntitySet::new() }
    }

    pub(super) fn to(target: Scalar, model: &Model) -> Widening {
        let (module, mut widening) =
            (model.module, Widening { target: Some(target), wide: EntitySet::new() });
        let can_widen = |value: ValueId| {
            stored(module, value).is_some_and(|scalar| widening.widened(scalar) != scalar)
        };
        let (mut graph, mut seeds) = (Graph::default(), Vec::new());
        for &op in model.flow.ops.iter().filter(|&&op| !keeps_its_types(model, op)) {
            for_each_edge(module, op, &mut |from, to| {
                if can_widen(to)
                    && stored(module, from).is_some_and(|scalar| scalar.part().is_float())
                {
                    graph.link(from, to);
                }
            });
            if model.flow.noisy.contains(op) {
                seeds
                    .extend(module[op].results.iter().copied().filter(|&result| can_widen(result)));
            }
        }
        widening.wide = graph.reach(seeds);
        widening
    }

    pub(super) fn widened(&self, scalar: Scalar) -> Scalar {
        match self
            .target
            .filter(|target| scalar.part().is_float() && scalar.part().bits() < target.bits())
        {
            Some(target) if scalar.is_complex() => target.complex().unwrap_or(scalar),
            Some(target) => target,
            None => scalar,
        }
    }

    /// The type in which a value crosses into or out of a region or a function.
    pub(super) fn at_boundary(&self, module: &VerifiedModule, value: ValueId) -> Option<Scalar> {
        stored(module, value)
            .map(|scalar| if self.wide.contains(value) { self.widened(scalar) } else { scalar })
    }
}

pub(super) fn stored(module: &VerifiedModule, value: ValueId) -> Option<Scalar> {
    module.type_of(value).as_tensor()?.element.as_scalar()
}

/// The op depends on the bits of a format, or has a partner or a type that would not follow a change.
pub(super) fn keeps_its_types(model: &Model, op: OpId) -> bool {
    let module = model.module;
    let mut values = module[op].operand_values().chain(module[op].results.iter().copied());
    if passes_values_on(module, op) {
        return false;
    }
    if values.any(|value| is_quantized(module, value) || !module.type_of(value).is_tensor()) {
        return true;
    }
    match (module.op(op), elementwise(module.op(op))) {
        (_, Some(ElementwiseOp::Convert)) => model.flow.roles[op] == Some(Role::Decision),
        (_, Some(op)) => {
            matches!(op, ElementwiseOp::BitcastConvert | ElementwiseOp::Binary(Binary::NextAfter))
        }
        (Op::Linalg(LinalgOp::DotGeneral(_)), _) => {
            module[op].operands.len() > 2 || module[op].attribute("algorithm").is_some()
        }
        (Op::Layout(_) | Op::Indexing(_) | Op::Linalg(_) | Op::Reduction(_), _) => false,
        (Op::Collective(op), _) => matches!(op, CollectiveOp::Send(_) | CollectiveOp::Recv(_)),
        _ => true,
    }
}
