//! Operands whose values are sizes or positions.

use scalar::Scalar;
use spec::Rule;

use crate::definition::TypeClass;
use crate::definition::elements::{INDEX, INTEGER};
use crate::verify::{RawOp, Report, Reported};
use ir::diagnostic::Kind;
use ir::{Payload, Shape, TensorType};

pub(super) const VECTOR: TypeClass = TypeClass::tensor(INTEGER | INDEX).rank(1);
pub(super) const STATIC_VECTOR: TypeClass = VECTOR.static_shape();

/// The values of an operand at run time. Before that, those of a literal constant, which the official verifier
/// reads as signed whatever their type.
pub(in crate::ops) fn known_values(op: &RawOp, index: usize) -> Option<Vec<i64>> {
    let values = op.operand_values(index)?;
    if op.at_run_time() {
        return Some(values);
    }
    let mut attributes = op.defining_op(index)?.attributes.iter();
    let literal = attributes.find_map(|named| named.value.as_elements())?;
    let signed = Scalar::integer(true, literal.ty.element.storage()?.bits())?;
    let numbers = literal.numbers().filter(|_| matches!(literal.payload, Payload::Inline(_)))?;
    numbers.map(|number| Some(signed.wrap(number.as_integer()?) as i64)).collect()
}

/// The number of entries of a vector operand of static size.
pub(in crate::ops) fn length(op: &RawOp, index: usize) -> usize {
    op.tensor_operand(index).shape[0].map_or(0, |length| length as usize)
}

/// The rules for an operand that gives the result's shape.
pub(super) struct OutputShape {
    pub(super) operand: usize,
    pub(super) length: &'static Rule,
    /// The official verifier checks the length even when it cannot see the values.
    pub(super) always_checks_length: bool,
    pub(super) values: &'static Rule,
}

impl OutputShape {
    /// Checks the operand against the result, and gives the result's shape if the values are known.
    pub(super) fn verify(
        &self,
        op: &RawOp,
        report: &mut Report,
    ) -> Result<Option<Shape>, Reported> {
        let (span, result) = (op.operands()[self.operand].span, op.tensor_result(0));
        let (count, values) = (length(op, self.operand), known_values(op, self.operand));
        if count != result.rank() {
            let is_checked = self.always_checks_length || values.is_some();
            let kind = if is_checked { Kind::Invalid } else { Kind::Unrunnable };
            let message = format!(
                "expected one size for each dimension of the result, so {}, found {count}",
                result.rank()
            );
            return Err(report
                .draft(kind, self.length, span, message)
                .label(result.span, format!("this has rank {}", result.rank()))
                .emit());
        }
        let Some(values) = values else { return Ok(None) };
        let shape: Shape = values.iter().copied().map(Some).collect();
        if values.iter().any(|&size| size < 0) {
            let message = format!("a size cannot be negative, found {shape}");
            return Err(report.error(self.values, span, message).emit());
        }
        let expected = TensorType::new(shape, result.element.clone());
        match report.result_type(self.values, 0, result, &expected) {
            Some(error) => Err(error.label(span, format!("this is {}", expected.shape)).emit()),
            None => Ok(Some(expected.shape)),
        }
    }
}

/// Fails unless the three vector operands from `first` on have one type.
pub(super) fn same_vector_types(
    op: &RawOp,
    report: &mut Report,
    rule: &'static Rule,
    first: usize,
) -> Result<(), Reported> {
    let model = op.operands()[first];
    match op.operands()[first..].iter().find(|other| other.ty != model.ty) {
        Some(&other) => {
            Err(report.type_mismatch(rule, model, other, "the three must have one type").emit())
        }
        None => Ok(()),
    }
}
