//! Watches a run for floats that leave the range of their type.

use std::sync::{Arc, Mutex, PoisonError};

use dialect::ops::Op;
use dialect::verify::{NumericClass, VerifiedModule};
use interpreter::{ObservedOp, OpObserver, Tensor, Value};
use ir::OpId;

use super::line::{Line, parts};
use super::pair::{Input, Pair};
use crate::Result;
use crate::oracle::Runnable;

/// A product of many factors beyond this, or below its reciprocal, may leave the range in one order and not in another.
const LARGE_FACTOR: f64 = 256.0;

/// What happened somewhere in a run.
#[derive(Clone, Copy, Default)]
pub(super) struct Range {
    /// An op gave a NaN or an infinity.
    pub(super) has_special: bool,
    /// And it had not been given one.
    pub(super) made_special: bool,
    /// An elementwise op's result was too large for its type.
    pub(super) overflows: bool,
    /// That op was a conversion.
    pub(super) narrowing_overflows: bool,
    /// A product or a quotient lost digits, as it was too small. In another order it might not have.
    pub(super) underflows: bool,
    /// In some order of its terms, a sum might overflow.
    pub(super) has_large_sum: bool,
}

pub(super) fn has_sums(program: &Runnable) -> bool {
    let module = program.module.verified();
    let on_floats = program.ops().filter(|&op| {
        let types = module[op].results.iter().filter_map(|&it| module.type_of(it).element());
        types.filter_map(|element| element.storage()).any(|scalar| scalar.part().is_float())
    });
    let weight = |op| if is_sum(module, op) { 2 } else { usize::from(is_addition(module, op)) };
    on_floats.map(weight).sum::<usize>() >= 2
}

pub(super) fn is_sum(module: &VerifiedModule, op: OpId) -> bool {
    module.numeric_class(op) == NumericClass::Sum || module[op].name.as_str() == "stablehlo.fma"
}

pub(super) fn is_addition(module: &VerifiedModule, op: OpId) -> bool {
    let name = module[op].name.as_str();
    name.ends_with("add") || name.ends_with("subtract")
}

fn is_product(module: &VerifiedModule, op: OpId) -> bool {
    let name = module[op].name.as_str();
    name.ends_with("multiply") || name.ends_with("divide") || name.ends_with("square")
}

impl Pair<'_> {
    /// `None` if the run does not end.
    pub(super) fn range(&self, side: usize, input: &Input) -> Result<Option<Range>> {
        let watch = Arc::new(Watch { has_sums: self.has_sums, range: Mutex::default() });
        let ran = self.run(side, input, &self.observed_by(watch.clone()))?;
        Ok(ran.ok().map(|_| *watch.range.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

struct Watch {
    has_sums: bool,
    range: Mutex<Range>,
}

fn floats(values: &[Value]) -> Vec<&Tensor> {
    values.iter().filter_map(Value::as_tensor).filter(|it| it.scalar().part().is_float()).collect()
}

fn elements<'a>(tensors: &'a [&Tensor]) -> impl Iterator<Item = f64> + 'a {
    tensors.iter().flat_map(|tensor| tensor.numbers()).flat_map(parts)
}

impl OpObserver for Watch {
    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let (operands, results) = (floats(op.operands), floats(results));
        let class = op.module.numeric_class(op.id);
        let Some(first) = results.first().filter(|_| class != NumericClass::Exact) else {
            return Ok(());
        };
        let mut range = self.range.lock().unwrap_or_else(PoisonError::into_inner);
        if elements(&results).any(|x| !x.is_finite()) {
            range.has_special = true;
            range.made_special |= elements(&operands).all(f64::is_finite)
                || (elements(&results).any(f64::is_nan) && !elements(&operands).any(f64::is_nan));
        }
        if is_sum(op.module, op.id) {
            range.watch_sum(op, &operands, Line::of(first.scalar()));
        } else if matches!(op.op, Op::Elementwise(_) | Op::Chlo(_)) {
            range.watch_elements(op, &operands, first, self.has_sums);
        }
        Ok(())
    }
}

impl Range {
    fn watch_sum(&mut self, op: &ObservedOp, operands: &[&Tensor], line: Line) {
        let sizes = |tensor| {
            let sizes = Tensor::numbers(tensor).flat_map(parts).map(f64::abs);
            sizes.filter(|size| size.is_finite() && *size > 0.0)
        };
        let terms = operands.iter().map(|tensor| tensor.len()).max().unwrap_or(0) as f64;
        let term: f64 = operands.iter().map(|&tensor| sizes(tensor).fold(1.0, f64::max)).product();
        self.has_large_sum |= terms * term > line.largest();
        if op.module.walk(op.id).any(|inner| is_product(op.module, inner)) {
            let mut factors = operands.iter().flat_map(|&tensor| sizes(tensor));
            self.underflows |= factors.any(|size| size.max(size.recip()) > LARGE_FACTOR);
        }
    }

    fn watch_elements(
        &mut self,
        op: &ObservedOp,
        operands: &[&Tensor],
        result: &Tensor,
        has_sums: bool,
    ) {
        let (least_normal, is_product) =
            (Line::of(result.scalar()).least_normal(), is_product(op.module, op.id));
        // A zero operand makes a zero or a pole, which is no matter of range.
        let is_ordinary = |at: usize| {
            operands.iter().filter(|operand| operand.len() == result.len()).all(|operand| {
                let size = parts(operand.number(at)).map(f64::abs).sum::<f64>();
                size.is_finite() && size > 0.0
            })
        };
        for (at, number) in result.numbers().enumerate() {
            if parts(number).any(f64::is_infinite) && is_ordinary(at) {
                self.overflows = true;
                self.narrowing_overflows |= op.module[op.id].name.as_str() == "stablehlo.convert";
                self.has_large_sum |=
                    result.scalar().is_complex() || (has_sums && is_addition(op.module, op.id));
            }
            self.underflows |=
                is_product && parts(number).all(|x| x.abs() < least_normal) && is_ordinary(at);
        }
    }
}
