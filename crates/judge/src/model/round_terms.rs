//! Noise leaves a round term such as 1 alone, since sums of counts are exact. Beside finer terms it is no count: it
//! absorbs a part of them before it cancels, and which part depends on the order.

use interpreter::{Call, CustomCalls, Result, Tensor, Value, Values};
use ir::{Attribute, Float, NamedAttribute, OpId, ValueId};
use scalar::Scalar;

use super::Model;
use super::editor::Editor;
use super::noisy::{COUNT_BITS, term_positions};
use super::role::{combines_elements, mantissa_bits};
use crate::evidence::Precision;

const TARGET: &str = "oracle.round_terms";

/// Moves the round terms of a reduction or the like up by one ULP, unless its sums are exact in any order.
pub(super) fn raise(
    editor: &mut Editor,
    model: &Model,
    op: OpId,
    terms: f64,
    operands: &mut [ValueId],
) {
    if terms < 2.0 || !combines_elements(model.module, op) {
        return;
    }
    for position in term_positions(model.module, op) {
        let (term, scalar) = (operands[position], editor.scalar(operands[position]));
        if matches!(scalar.map(Scalar::part), Some(Scalar::F32 | Scalar::F64)) {
            let others = operands.iter().filter(|&&it| it != term && editor.scalar(it) == scalar);
            let summed: Vec<ValueId> = [term].into_iter().chain(others.copied()).collect();
            let attributes = vec![
                NamedAttribute::new("call_target_name", Attribute::string(TARGET)),
                NamedAttribute::new("terms", Attribute::Float(Float(terms), Scalar::F64.into())),
            ];
            operands[position] = editor.custom_call(&summed, attributes, term);
        }
    }
}

pub(super) fn register(calls: &mut CustomCalls) {
    calls.register(TARGET, |call| Ok(Values::from_iter([Value::from(raised(call)?)])));
}

/// The first operand has the terms, and the others what else enters the sums.
fn raised(call: &Call) -> Result<Tensor> {
    let mut terms = call.tensor(0)?.clone();
    let summed = (0..call.operands().len()).map(|index| call.tensor(index));
    let summed = summed.collect::<Result<Vec<_>>>()?;
    if are_sums_exact(&summed, call.float("terms")?) {
        return Ok(terms);
    }
    match terms.scalar().part() {
        Scalar::F32 => bytemuck::cast_slice_mut::<_, f32>(terms.bytes_mut())
            .iter_mut()
            .filter(|term| is_round(f64::from(**term)))
            .for_each(|term| *term = term.next_up()),
        _ => bytemuck::cast_slice_mut::<_, f64>(terms.bytes_mut())
            .iter_mut()
            .filter(|term| is_round(**term))
            .for_each(|term| *term = term.next_up()),
    }
    Ok(terms)
}

fn is_round(term: f64) -> bool {
    term.is_normal()
        && term.to_bits().trailing_zeros() as i32 + COUNT_BITS >= mantissa_bits(Scalar::F64)
}

/// Whether every number is a multiple of the ULP of the largest sum that so many `terms` and a start value can have.
fn are_sums_exact(tensors: &[&Tensor], terms: f64) -> bool {
    let numbers = || {
        let parts = tensors.iter().flat_map(|tensor| tensor.numbers()).map(|it| it.parts());
        parts.flat_map(<[f64; 2]>::from).filter(|number| number.is_finite())
    };
    let largest = numbers().fold(0.0, |most, number| number.abs().max(most)) * (terms + 1.0);
    let ulp = Precision::of(tensors[0].scalar()).ulp(largest);
    numbers().all(|number| (number / ulp).fract() == 0.0)
}
