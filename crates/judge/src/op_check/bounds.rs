//! How far each element of an op's results may be from its true value.

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::{Binary, ElementwiseOp};
use dialect::verify::{NumericClass, VerifiedModule};
use interpreter::sanitizer::epsilon;
use interpreter::{Random, Result, TargetClass, Tensor, target_class};
use ir::{Element, OpId};
use scalar::Scalar;

use super::execution::Execution;
use super::numbers::{converted, float_tensor, is_float, largest, mapped, wide};
use super::sums::{self, Sample};
use crate::Profile;
use crate::evidence::{Elements, Precision};
use crate::model::role::{Role, computed_in, elementwise, is_quantized};

/// An error is a sure fault only from so many times the bound of a function or a sum.
pub(super) const MARGIN: f64 = 2.0;
/// The same, where the bound is an estimate.
const ESTIMATE_MARGIN: f64 = 16.0;
/// A function of complex numbers is a formula of several real ones.
const COMPLEX_STEPS: f64 = 4.0;
/// In ULPs of the largest element, for an op of whose method we know nothing.
const UNKNOWN_ULPS: f64 = 64.0;
/// In ULPs of `f32` of a tensor's largest element: how far two computations of one operand may be apart.
pub(super) const RECOMPUTED_ULPS: f64 = 16.0;

/// How far the operands that the back end used may be from those that it showed.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Slack {
    None,
    /// It may have flushed them, or not have rounded them.
    Rounding,
    /// It may have computed them a second time, in another way.
    Wide,
}

pub(super) struct Bound {
    pub(super) truth: Tensor,
    /// For each number; empty if nothing is allowed.
    pub(super) allowed: Vec<f64>,
    /// An error is a sure fault if it is past this many times `allowed`, and past `worst_case` if that is not empty.
    pub(super) margin: f64,
    pub(super) worst_case: Vec<f64>,
    /// For the tests of variance and bias.
    pub(super) samples: Vec<Sample>,
}

impl Bound {
    pub(super) fn new(truth: Tensor, allowed: Vec<f64>, margin: f64) -> Bound {
        Bound { truth, allowed, margin, worst_case: Vec::new(), samples: Vec::new() }
    }

    fn uniform(truth: &Tensor, allowed: f64, margin: f64) -> Bound {
        Bound::new(truth.clone(), vec![allowed; Elements::of(truth).len()], margin)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Method {
    Exact,
    /// Computed in `f64`, and held to so many ULPs of the result or of `least_scale`.
    Elementwise {
        ulps: f64,
        least_scale: f64,
    },
    Sum {
        terms: f64,
    },
    /// Held to what the same op makes of operands that are a little off.
    Conditioned,
    /// A quantized op or a user's custom call, which cannot be evaluated on other operands.
    Opaque,
}

impl Method {
    /// Other ops only pass values on, or compute with no tensors.
    pub(super) fn is_judged(module: &VerifiedModule, op: OpId) -> bool {
        let is_data = |&result: &_| {
            module.type_of(result).as_tensor().is_some_and(|it| it.element != Element::Index)
        };
        module[op].results.iter().all(is_data)
            && match module.op(op) {
                Op::Control(ControlOp::CustomCall(call)) => !matches!(
                    target_class(&call.target),
                    Some(TargetClass::Marker | TargetClass::Check)
                ),
                Op::Elementwise(_)
                | Op::Chlo(_)
                | Op::Layout(_)
                | Op::Indexing(_)
                | Op::Linalg(_)
                | Op::Reduction(_)
                | Op::Random(_) => true,
                _ => false,
            }
    }

    /// The op runs a region whose values no program can return.
    pub(super) fn hides_ops(module: &VerifiedModule, op: OpId) -> bool {
        matches!(module.op(op), Op::Sharding(_) | Op::Control(ControlOp::AsyncStart))
            && !module[op].regions.is_empty()
    }

    pub(super) fn can_evaluate(module: &VerifiedModule, op: OpId) -> bool {
        let is_users = matches!(module.op(op), Op::Control(ControlOp::CustomCall(call))
            if matches!(target_class(&call.target), None | Some(TargetClass::Other)));
        !is_users && !has_quantized(module, op)
    }

    pub(super) fn of(module: &VerifiedModule, op: OpId, profile: &Profile) -> Method {
        use ElementwiseOp::{BitcastConvert, Constant, Iota, ReducePrecision};
        let (role, class) = (Role::of(module, op, profile), module.numeric_class(op));
        let has_floats = module[op].operand_values().any(|value| {
            module.type_of(value).element().and_then(Element::as_scalar).is_some_and(is_float)
        });
        let body_rounds =
            || module.walk(op).skip(1).any(|inner| Role::of(module, inner, profile).rounds());
        match (elementwise(module.op(op)), role) {
            _ if !Method::can_evaluate(module, op) => Method::Opaque,
            (Some(Constant(_) | Iota { .. } | BitcastConvert | ReducePrecision { .. }), _)
            | (Some(ElementwiseOp::Binary(Binary::NextAfter)), _) => Method::Exact,
            (Some(_), Role::Function { ulps, least_scale }) => {
                let name = module[op].name.as_str();
                let scalar = computed_in(module, module[op].results[0]).map(Scalar::part);
                let ulps = match scalar.zip(profile.accuracy(name).is_none().then_some(name)) {
                    Some((scalar, name)) => ulps.max(least_ulps(name, scalar)),
                    None => ulps,
                };
                Method::Elementwise { ulps, least_scale }
            }
            (Some(_), _) if has_floats || role.rounds() => {
                let ulps = if class == NumericClass::RoundedOnce { 0.5 } else { 0.0 };
                Method::Elementwise { ulps, least_scale: 0.0 }
            }
            (_, Role::Sum { terms }) if sums::is_plain(module, op) => Method::Sum { terms },
            _ if role.rounds() || body_rounds() => Method::Conditioned,
            _ => Method::Exact,
        }
    }

    /// One for each result.
    pub(super) fn bounds(
        self,
        it: &Execution,
        profile: &Profile,
        slack: Slack,
    ) -> Result<Vec<Bound>> {
        let is_loose =
            |(operand, &is_loose): (_, &bool)| is_loose && float_tensor(operand).is_some();
        let has_loose = it.operands.iter().zip(&it.is_loose).any(is_loose);
        match self {
            Method::Elementwise { ulps, least_scale } => {
                Ok(vec![of_elementwise(it, ulps, least_scale, slack)?])
            }
            Method::Sum { terms } => Ok(vec![sums::bound(it, terms, profile, slack)?]),
            Method::Exact if slack < Slack::Wide || !has_loose || only_moves(it) => {
                of_exact(it, slack)
            }
            // Nothing says how far these move with their operands.
            _ if slack == Slack::Wide && has_loose => {
                Ok(it.ours.iter().map(|ours| Bound::uniform(ours, f64::INFINITY, 1.0)).collect())
            }
            Method::Conditioned => Ok(of_conditioned(it)),
            _ => Ok(of_opaque(it)),
        }
    }
}

/// The bound of a function whose worst error is far above the usual one of its class.
pub(super) fn least_ulps(name: &str, scalar: Scalar) -> f64 {
    let name = name.split_once('.').map_or(name, |(_, name)| name.trim_start_matches("broadcast_"));
    // These are formulas, which a compiler may evaluate step by step in a narrow type.
    let is_formula = matches!(name, "logistic" | "asinh" | "acosh" | "atanh");
    let is_rational = matches!(name, "tanh" | "erf" | "atan" | "atan2");
    match scalar {
        Scalar::F64 if matches!(name, "log_plus_one" | "asinh" | "acosh" | "atanh") => 128.0,
        Scalar::F32 | Scalar::F64 if matches!(name, "lgamma" | "digamma") => 64.0,
        Scalar::F32 if is_formula || is_rational => 6.0,
        _ if is_formula => 3.0,
        _ => 0.0,
    }
}

fn has_quantized(module: &VerifiedModule, op: OpId) -> bool {
    let mut values = module[op].operand_values().chain(module[op].results.iter().copied());
    values.any(|value| is_quantized(module, value))
}

pub(super) fn only_moves(it: &Execution) -> bool {
    matches!(it.op.op, Op::Layout(_) | Op::Indexing(_)) && it.op.module[it.op.id].regions.is_empty()
}

/// A wide copy of an operand, with each number moved up or down by its slack.
fn moved(it: &Execution, index: usize, operand: &Tensor, slack: Slack, sign: f64) -> Tensor {
    let precision = Precision::of(operand.scalar());
    let (ulps, least) = match (it.is_loose[index], slack) {
        (false, _) | (_, Slack::None) => (0.0, 0.0),
        (true, Slack::Rounding) => (0.5, 0.0),
        (true, Slack::Wide) => {
            let unit = epsilon(operand.scalar()).min(epsilon(Scalar::F32));
            (2.0, RECOMPUTED_ULPS * unit * largest(operand))
        }
    };
    mapped(operand, |element| {
        for x in element.iter_mut().filter(|x| x.is_finite()) {
            let flushed = if x.abs() < precision.flushed { x.abs() } else { 0.0 };
            // Half a step of `f64` would round to no step at all.
            let ulps = if operand.scalar().part() == Scalar::F64 { f64::ceil(ulps) } else { ulps };
            *x += sign * (ulps * precision.ulp(x.abs()) + least).max(flushed);
        }
    })
}

/// Makes each of `reach` at least the distance between the two tensors there.
fn extend(reach: &mut [f64], truth: &Tensor, other: &Tensor) {
    let (truth, other) = (Elements::of(truth), Elements::of(other));
    for (at, reach) in reach.iter_mut().enumerate().take(other.len()) {
        *reach = reach.max(other.minus(&truth, at).abs());
    }
}

fn flushed(precision: &Precision, size: f64) -> f64 {
    if size <= precision.flushed { size } else { 0.0 }
}

fn of_elementwise(it: &Execution, ulps: f64, least_scale: f64, slack: Slack) -> Result<Bound> {
    let operands = it.changed(|_, tensor| converted(tensor, wide(tensor.scalar())));
    let truth = it.in_wide_types(operands.clone())?.remove(0);
    let (scalar, numbers) = (it.given[0].scalar(), Elements::of(&truth));
    let is_function = ulps > 0.5;
    let precision = Precision::of(scalar);
    let own = |at| {
        let (size, may_round_twice) = (numbers.size(at), scalar.part().is_narrow_float());
        let ulps = match () {
            _ if is_function && scalar.is_complex() => ulps * COMPLEX_STEPS,
            _ if ulps > 0.0 && may_round_twice && f64::from(size as f32) != size => {
                ulps + epsilon(Scalar::F32) / epsilon(scalar)
            }
            // A tie must go to our side, which is the even one.
            _ if ulps == 0.5 => ulps.next_down(),
            _ => ulps,
        };
        (ulps * precision.ulp(size.max(least_scale))).max(flushed(&precision, size))
    };
    let mut allowed: Vec<f64> = (0..numbers.len()).map(own).collect();
    for (index, operand) in it.operands.iter().enumerate().filter(|_| slack > Slack::None) {
        let Some(operand) = float_tensor(operand) else { continue };
        let mut reach = vec![0.0; allowed.len()];
        for sign in [1.0, -1.0] {
            let mut others = operands.clone();
            others[index] = moved(it, index, operand, slack, sign).into();
            extend(&mut reach, &truth, &it.in_wide_types(others)?[0]);
        }
        allowed.iter_mut().zip(reach).for_each(|(allowed, reach)| *allowed += reach);
    }
    Ok(Bound::new(truth, allowed, if is_function { MARGIN } else { 1.0 }))
}

fn of_exact(it: &Execution, slack: Slack) -> Result<Vec<Bound>> {
    let mut bounds =
        Vec::from_iter(it.ours.iter().map(|ours| Bound::new(ours.clone(), vec![], 1.0)));
    if slack == Slack::None || (slack == Slack::Rounding && only_moves(it)) {
        return Ok(bounds);
    }
    for Bound { truth, allowed, .. } in &mut bounds {
        let (numbers, precision) = (Elements::of(truth), Precision::of(truth.scalar()));
        allowed.extend((0..numbers.len()).map(|at| flushed(&precision, numbers.size(at))));
    }
    for sign in [1.0, -1.0].into_iter().filter(|_| slack == Slack::Wide) {
        let operands = it.changed(|index, operand| {
            converted(&moved(it, index, operand, slack, sign), operand.scalar())
        });
        for (bound, other) in bounds.iter_mut().zip(it.in_own_types(operands)?) {
            extend(&mut bound.allowed, &bound.truth, &other);
        }
    }
    Ok(bounds)
}

fn of_conditioned(it: &Execution) -> Vec<Bound> {
    let shaken = [1, 2, 3].map(|seed| {
        let mut random = Random::new(seed);
        it.in_own_types(it.changed(|_, operand| {
            let step = 2.0 * epsilon(operand.scalar());
            let shake = |element: &mut [f64]| {
                element.iter_mut().for_each(|x| *x *= 1.0 + step * random.float())
            };
            converted(&mapped(operand, shake), operand.scalar())
        }))
    });
    let sizes = it.operands.iter().filter_map(float_tensor).flat_map(Tensor::shape);
    let growth = 4.0 + 2.0 * (sizes.copied().max().unwrap_or(1) as f64).sqrt();
    // Other pivots, or another rank, change all that follows.
    let has_chosen_otherwise = it
        .ours
        .iter()
        .zip(&it.given)
        .any(|(ours, given)| !is_float(ours.scalar()) && ours != given);

    let bound = |(index, ours): (usize, &Tensor)| {
        let numbers = Elements::of(ours);
        let mut reach = vec![0.0; numbers.len()];
        for run in &shaken {
            match run {
                Ok(run) => extend(&mut reach, ours, &run[index]),
                Err(_) => reach.fill(f64::INFINITY),
            }
        }
        let is_judged = |at: &usize| it.open[index].get(numbers.element(*at)) != Some(&true);
        let reach = (0..reach.len()).filter(is_judged).map(|at| reach[at]).fold(0.0, f64::max);
        let size = largest(ours);
        let allowed = growth * (reach + epsilon(ours.scalar()) * size);
        // A bound that would pass nonsense passes nothing, and fails nothing.
        let is_sure = !has_chosen_otherwise && allowed <= size / 4.0;
        let margin = if is_sure { ESTIMATE_MARGIN } else { f64::INFINITY };
        Bound::uniform(
            ours,
            if is_float(ours.scalar()) { allowed.min(size / 4.0) } else { 0.0 },
            margin,
        )
    };
    it.ours.iter().enumerate().map(bound).collect()
}

fn of_opaque(it: &Execution) -> Vec<Bound> {
    let (module, op) = (it.op.module, it.op.id);
    let is_known = !matches!(it.op.op, Op::Control(_));
    let bound = |(ours, &result): (&Tensor, _)| match () {
        _ if only_moves(it) => Bound::uniform(ours, 0.0, 1.0),
        _ if is_quantized(module, result) && is_known => Bound::uniform(ours, 1.0, MARGIN),
        _ => {
            let share = (UNKNOWN_ULPS * epsilon(ours.scalar())).min(1.0 / 16.0);
            let margin = if is_known { ESTIMATE_MARGIN } else { f64::INFINITY };
            Bound::uniform(ours, share * largest(ours), margin)
        }
    };
    it.ours.iter().zip(&module[op].results).map(bound).collect()
}
