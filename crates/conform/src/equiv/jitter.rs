//! Runs a program with some of its roundings moved, for those that the judge's noise does not see.
//!
//! Made-up inputs cancel exactly and absorb each other, as real data seldom does. And a pass that folds constants
//! rounds them, which neither program shows any more.

use std::collections::HashSet;
use std::sync::Arc;

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use interpreter::{ObservedOp, OpObserver, Tensor, Value};
use ir::OpId;
use judge::Baseline;
use scalar::{Binary, Number, Unary};

use super::difference::{Kind, Place, kind_of};
use super::line::Line;
use super::pair::{AFTER, BEFORE, Input, Pair};
use super::range::{is_addition, is_sum};
use super::rounding::MARGIN;
use crate::Result;
use crate::generate::Dice;

/// Each has a twin in which all goes the other way.
const SEEDS: u64 = 3;
const STEPS: i128 = 2;

impl Pair<'_> {
    /// Such a run of either program moves the element about as far as the two are apart.
    pub(super) fn is_unsteady(
        &self,
        input: &Input,
        place: Place,
        runs: [&Baseline; 2],
    ) -> Result<bool> {
        let has_folded = !self.constants.floats_only_in(AFTER).is_empty();
        let line = Line::of(runs[BEFORE].expected[place.output].scalar());
        for side in [BEFORE, AFTER] {
            let [Some(own), Some(other)] = [side, 1 - side].map(|side| place.of(runs[side])) else {
                continue;
            };
            let constants =
                if has_folded { self.constants.floats_only_in(side) } else { HashSet::new() };
            for (seed, direction) in (0..SEEDS).flat_map(|seed| [(seed, 1), (seed, -1)]) {
                let jitter = Jitter { constants: constants.clone(), seed, direction };
                let run = self.run(side, input, &self.observed_by(Arc::new(jitter)))?;
                let Some(moved) = run.ok().and_then(|run| place.of(&run)) else { return Ok(true) };
                if kind_of(line, moved, other).is_none()
                    || kind_of(line, moved, own) == Some(Kind::Special)
                    || distance(own, other) < MARGIN * distance(own, moved)
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

fn distance(one: Number, other: Number) -> f64 {
    let ((a, b), (c, d)) = (one.parts(), other.parts());
    (a - c).abs() + (b - d).abs()
}

struct Jitter {
    /// Those that a pass may have folded, or made by folding.
    constants: HashSet<OpId>,
    seed: u64,
    direction: i128,
}

impl OpObserver for Jitter {
    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let [Value::Tensor(result)] = results else { return Ok(()) };
        let line = Line::of(result.scalar());
        let Some(format) = line.format else { return Ok(()) };
        let mut dice = Dice::new(self.seed, op.id.index() as u64);
        let mut sign = || if dice.percent(50) { self.direction } else { -self.direction };
        let mut stepped = |is_rounded: &dyn Fn(usize, f64) -> bool| {
            mapped(result, |at, x| match (sign(), is_rounded(at, x)) {
                (sign, true) => line.near(Number::Float(x), sign * STEPS).parts().0,
                _ => x,
            })
        };
        *result = if self.constants.contains(&op.id) {
            // No rounding has made a short number.
            let short = 1 << (format.mantissa_bits / 2);
            stepped(&|_, x| line.position(Number::Float(x)) % short != 0)
        } else if let (Op::Elementwise(function), false) = (op.op, line.scalar.is_complex()) {
            let operand = |index: usize, at: usize| {
                let tensor = op.operands.get(index)?.as_tensor().filter(|it| at < it.len())?;
                Some(tensor.number(at).parts().0)
            };
            stepped(&|at, x| {
                is_inexact(function, [0, 1].map(|it| operand(it, at).unwrap_or(0.0)), x)
            })
        } else if let Some(sizes) = sizes_of_terms(op, result) {
            // A narrow sum is kept in `f32`.
            let epsilon = 0.5_f64.powi(format.mantissa_bits.max(23) as i32);
            let terms = op.operands.iter().filter_map(Value::as_tensor).map(Tensor::len).max();
            let spread = epsilon * (terms.unwrap_or(0) as f64).sqrt().max(2.0);
            mapped(result, |at, x| {
                let (size, sign) = (distance(sizes.number(at), Number::Float(0.0)), sign());
                let has_cancelled = size.is_finite() && x.abs() < size / 2.0;
                if has_cancelled { x + sign as f64 * spread * size } else { x }
            })
        } else {
            return Ok(());
        };
        Ok(())
    }
}

/// `change` gets each finite part of each element, with the element's position.
fn mapped(tensor: &Tensor, mut change: impl FnMut(usize, f64) -> f64) -> Tensor {
    let mut part = |at, x: f64| if x.is_finite() { change(at, x) } else { x };
    let numbers = tensor.numbers().enumerate().map(|(at, number)| match number {
        Number::Float(x) => Number::Float(part(at, x)),
        Number::Complex(re, im) => Number::Complex(part(at, re), part(at, im)),
        Number::Integer(_) => number,
    });
    Tensor::from_numbers(tensor.scalar(), tensor.shape(), numbers)
}

/// The judge takes a short result to be exact, as that of `1 + 1e-20` is not.
fn is_inexact(function: &ElementwiseOp, [a, b]: [f64; 2], result: f64) -> bool {
    let is_sum_of = |a: f64, b: f64| result - a == b && result - b == a;
    let is_product_of = |product: f64, a: f64, b: f64| a.mul_add(b, -product) == 0.0;
    let is_exact = match function {
        ElementwiseOp::Binary(Binary::Add) => is_sum_of(a, b),
        ElementwiseOp::Binary(Binary::Subtract) => is_sum_of(a, -b),
        ElementwiseOp::Binary(Binary::Multiply) => is_product_of(result, a, b),
        ElementwiseOp::Binary(Binary::Divide) => is_product_of(a, result, b),
        ElementwiseOp::Unary(Unary::Sqrt) => is_product_of(a, result, result),
        _ => true,
    };
    !is_exact && a.is_finite() && b.is_finite()
}

/// If the op adds up terms: for each element of its result, the sum of their magnitudes.
fn sizes_of_terms(op: &ObservedOp, result: &Tensor) -> Option<Tensor> {
    let (module, id) = (op.module, op.id);
    let adds = module[id].regions.is_empty() || module.walk(id).any(|it| is_addition(module, it));
    if !(is_sum(module, id) && adds) || matches!(op.op, Op::Collective(_)) {
        return None;
    }
    let operands = op.operands.iter().map(|operand| match operand {
        Value::Tensor(tensor) => mapped(tensor, |_, x| x.abs()).into(),
        other => other.clone(),
    });
    let sizes = op.evaluate(operands.collect(), &[result.scalar()]).ok()?;
    sizes.first()?.as_tensor().filter(|it| it.len() == result.len()).cloned()
}
