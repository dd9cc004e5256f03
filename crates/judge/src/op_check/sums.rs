//! The bound of a sum or a product of many terms, which follows from the sum of their magnitudes.

use dialect::ops::Op;
use dialect::ops::elementwise::{Binary, ElementwiseOp};
use dialect::ops::linalg::{DotAlgorithm, LinalgOp, PrecisionType};
use dialect::ops::reduction::ReductionOp;
use dialect::verify::VerifiedModule;
use interpreter::sanitizer::epsilon;
use interpreter::{Result, Tensor};
use ir::OpId;
use rustc_hash::FxHashSet;
use scalar::Scalar;

use super::bounds::{Bound, MARGIN, RECOMPUTED_ULPS, Slack};
use super::execution::Execution;
use super::numbers::{
    converted, float_tensor, greatest_finite, is_repetitive, largest, magnitude, mapped, sample,
};
use crate::Profile;
use crate::evidence::{Elements, Precision};
use crate::model::product_bits;

const MOST_SAMPLES: usize = 4096;
/// Where a program spells out narrow additions, a compiler's tree has at most so many in a row.
const TREE_TERMS: f64 = 64.0;

/// One number of the result. Samples have different true values, so their roundings are independent.
pub(super) struct Sample {
    pub(super) at: usize,
    /// The part of its error that need not average out.
    pub(super) systematic: f64,
    /// The most that the deviation of the rest can be, and what it is for terms of no special order.
    pub(super) deviation: f64,
    pub(super) usual: f64,
}

/// Each element of the one result is a sum of operands, or of their products.
pub(super) fn is_plain(module: &VerifiedModule, op: OpId) -> bool {
    use LinalgOp::{Convolution, DotGeneral, DynamicConv, Einsum};
    let body = module[op].regions.last().and_then(|&region| module.entry_block(region));
    match (module.op(op), body) {
        (Op::Linalg(DotGeneral(_) | Convolution(_) | DynamicConv(_) | Einsum(_)), _) => true,
        (Op::Reduction(_) | Op::Indexing(_), Some(body)) => {
            matches!(body.ops[..], [add, _] if body.arguments.len() == 2
                && matches!(module.op(add), Op::Elementwise(ElementwiseOp::Binary(Binary::Add)))
                && body.arguments.iter().all(|&it| module[add].operand_values().any(|used| used == it)))
        }
        _ => false,
    }
}

pub(super) fn has_repetitive_operand(it: &Execution) -> bool {
    let tensors = it.operands.iter().filter_map(float_tensor);
    tensors.filter(|tensor| tensor.rank() > 0).any(is_repetitive)
}

struct Sum<'a> {
    it: &'a Execution<'a>,
    is_product: bool,
    algorithm: Option<DotAlgorithm>,
}

impl Sum<'_> {
    /// A body or an algorithm fixes the types that we compute in, so our own value has an error too.
    fn is_in_own_types(&self) -> bool {
        !self.is_product || self.algorithm.is_some()
    }

    /// The op on a function of the magnitude of each term or factor.
    fn of(&self, function: fn(f64) -> f64) -> Result<Tensor> {
        let only_selects = matches!(self.it.op.op, Op::Reduction(ReductionOp::SelectAndScatter(_)));
        let operands = self.it.changed(|index, operand| {
            if only_selects && index == 0 {
                return operand.clone();
            }
            let changed = mapped(operand, |element| {
                let value = function(magnitude(element));
                element.fill(0.0);
                element[0] = value;
            });
            if self.is_in_own_types() { converted(&changed, operand.scalar()) } else { changed }
        });
        let evaluate =
            if self.is_in_own_types() { Execution::in_own_types } else { Execution::in_wide_types };
        Ok(evaluate(self.it, operands)?.remove(0))
    }

    fn truth(&self) -> Result<Tensor> {
        if self.is_in_own_types() {
            return Ok(self.it.ours[0].clone());
        }
        let operands = self.it.changed(|_, operand| mapped(operand, |_| {}));
        Ok(self.it.in_wide_types(operands)?.remove(0))
    }

    /// `assumed` is what the types tell.
    fn terms(&self, assumed: f64) -> Result<f64> {
        let first = self.it.operands[0].as_tensor().map_or(&[][..], Tensor::shape);
        let size = |axes: &[usize]| axes.iter().map(|&axis| first[axis] as f64).product::<f64>();
        Ok(match self.it.op.op {
            Op::Linalg(LinalgOp::DotGeneral(dot)) => size(&dot.lhs.contracting),
            Op::Reduction(ReductionOp::Reduce(reduce)) => size(&reduce.dimensions) + 1.0,
            Op::Indexing(_) => largest(&self.of(|_| 1.0)?),
            _ => assumed + 1.0,
        })
    }

    /// Half a ULP of the type that the sums may be kept in, at 1.
    fn accumulator(&self, profile: &Profile) -> f64 {
        let own = epsilon(self.it.given[0].scalar());
        0.5 * match self.algorithm {
            Some(algorithm) => epsilon(algorithm.accumulation),
            None if !self.is_product || profile.narrow_sums => own,
            None => own.min(epsilon(Scalar::F32)),
        }
    }

    /// The share of itself by which a term may be off, because its factors were cut short.
    fn cut(&self, profile: &Profile) -> f64 {
        let (module, op) = (self.it.op.module, self.it.op.id);
        let step = |precision| match precision {
            PrecisionType::Float(scalar) => epsilon(scalar),
            PrecisionType::Tf32 => epsilon(Scalar::F16),
        };
        match self.algorithm {
            Some(it) => (step(it.lhs) + step(it.rhs)).powi(if it.operations > 1 { 2 } else { 1 }),
            None => product_bits(module, op, profile).map_or(0.0, |bits| 2_f64.powi(1 - bits)),
        }
    }

    /// The same, because the back end used other operands than it showed.
    fn slack(&self, slack: Slack) -> f64 {
        let operands = self.it.operands.iter().zip(&self.it.is_loose);
        let loose = operands.filter_map(|(it, &is_loose)| float_tensor(it).filter(|_| is_loose));
        let share = |own: f64| match slack {
            Slack::None => 0.0,
            Slack::Rounding => 0.5 * own,
            Slack::Wide => 2.0 * own + 4.0 * RECOMPUTED_ULPS * own.min(epsilon(Scalar::F32)),
        };
        loose.map(|operand| share(epsilon(operand.scalar()))).sum()
    }
}

pub(super) fn bound(it: &Execution, terms: f64, profile: &Profile, slack: Slack) -> Result<Bound> {
    let algorithm = match it.op.op {
        Op::Linalg(LinalgOp::DotGeneral(dot)) => dot.algorithm,
        _ => None,
    };
    let sum = Sum { it, is_product: matches!(it.op.op, Op::Linalg(_)), algorithm };
    let (truth, magnitudes, scalar) = (sum.truth()?, sum.of(|x| x)?, it.given[0].scalar());
    let all_terms = sum.terms(terms)? * if scalar.is_complex() { 2.0 } else { 1.0 };
    let is_tree = !sum.is_product && scalar.is_narrow_float() && !profile.narrow_sums;
    let terms = if is_tree { all_terms.min(TREE_TERMS) } else { all_terms };
    let has_own_error = sum.is_in_own_types() || scalar.part() == Scalar::F64;
    let sides = if has_own_error { 2.0 } else { 1.0 };
    let (unit, off) = (sides * sum.accumulator(profile), sum.cut(profile) + sum.slack(slack));

    // The errors of terms that are not alike cancel, and grow only as the root of the sum of their squares.
    let is_repetitive = has_repetitive_operand(it);
    let has_squares = off > 1e-5 && !sum.is_in_own_types() && !is_repetitive;
    let squares = has_squares.then(|| sum.of(|x| x * x)).transpose()?;
    let precision = Precision::of(scalar);
    let factors = it.operands.iter().filter_map(float_tensor).filter(|_| slack > Slack::None);
    let flushed = precision.flushed * all_terms * factors.map(largest).fold(1.0, f64::max);
    let greatest = greatest_finite(scalar);

    let (numbers, magnitudes) = (Elements::of(&truth), Elements::of(&magnitudes));
    let squares = squares.as_ref().map(Elements::of);
    let real_part = |at: usize| if scalar.is_complex() { at & !1 } else { at };
    let figures = |at: usize| {
        let (size, total) = (numbers.size(at), magnitudes.get(real_part(at)).max(numbers.size(at)));
        let spread =
            squares.map_or(total, |it| total.min(3.0 * it.get(real_part(at)).sqrt() + size));
        // Terms of one sign can all be rounded the same way.
        let one_sided = if total > 0.0 { terms * unit * size * (size / total) } else { 0.0 };
        let rounding = 0.5 * sides * precision.ulp(size) + flushed;
        (size, total, spread, one_sided, rounding)
    };

    let mut bound = Bound::new(truth.clone(), Vec::with_capacity(numbers.len()), MARGIN);
    for at in 0..numbers.len() {
        let (_, total, spread, one_sided, rounding) = figures(at);
        let most = terms * unit * total;
        let random = (2.0 * terms.sqrt() + 2.0) * unit * total;
        let allowed = rounding + off * spread + most.min(random + one_sided);
        bound.allowed.push(match () {
            _ if !numbers.get(at).is_finite() && !scalar.is_complex() && !has_own_error => 0.0,
            // Some order of the terms overflows.
            _ if total > greatest || allowed.is_nan() => f64::INFINITY,
            // A bound that would pass nonsense passes less, and fails no more.
            _ => allowed.min(rounding + total / 4.0),
        });
        if is_repetitive || terms * unit > 0.1 {
            bound.worst_case.push(rounding + off * total + most);
        }
    }

    let mut seen = FxHashSet::default();
    for at in sample(numbers.len(), MOST_SAMPLES).filter(|_| !is_repetitive) {
        let (size, total, spread, one_sided, rounding) = figures(at);
        let is_number = numbers.get(at).is_finite() && total > 0.0 && total <= greatest;
        if is_number && seen.insert(numbers.get(at).to_bits()) {
            let systematic = rounding + off * spread + one_sided;
            let deviation = (0.6 * terms.sqrt() + 1.0) * unit * total;
            let walk = unit * (0.6 * total + 0.4 * terms.sqrt() * size);
            let usual = rounding + one_sided / 2.0 + off * spread / 2.0 + walk;
            bound.samples.push(Sample { at, systematic, deviation, usual });
        }
    }
    Ok(bound)
}
