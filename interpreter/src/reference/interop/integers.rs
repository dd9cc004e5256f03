//! The arithmetic of `arith`, on exact integers that are then cut to their type.

use dialect::ops::interop::IntegerFunction;
use ir::diagnostic::Finding;
use scalar::Number;
use spec::rule;

use super::widened;
use crate::runtime::context::OpContext;
use crate::{Result, Tensor, Values};

pub(super) fn arithmetic(
    context: &OpContext,
    function: IntegerFunction,
    signed: bool,
) -> Result<Values> {
    let ([lhs, rhs], scalar) = (widened(context, signed)?, context.tensor(0).scalar());
    let integer = |number: Number| number.as_integer().unwrap_or(0);
    let pairs = lhs.numbers().map(integer).zip(rhs.numbers().map(integer));
    let exact =
        pairs.map(|(a, b)| exact(function, a, b, scalar.bits())).collect::<Option<Vec<_>>>();
    let exact = exact.ok_or_else(|| {
        Finding::invalid(rule::interop::divisor, "at run time, the divisor is zero")
    })?;
    let results = context.result_types.iter().zip([0, scalar.bits()]).map(|(ty, lowest_bit)| {
        let scalar = ty.element().and_then(|element| element.storage()).unwrap_or(scalar);
        let bits = exact.iter().map(|value| Number::Integer(value >> lowest_bit));
        Tensor::from_numbers(scalar, lhs.shape(), bits).into()
    });
    Ok(results.collect())
}

/// The low 128 bits of the exact result, or `None` for a division by zero.
fn exact(function: IntegerFunction, a: i128, b: i128, bits: u32) -> Option<i128> {
    let floor = |a: i128| Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)));
    // A negative amount counts as a huge one, and shifts every bit out.
    let amount = u32::try_from(b).unwrap_or(bits).min(bits);
    Some(match function {
        IntegerFunction::Add => a + b,
        IntegerFunction::Subtract => a - b,
        IntegerFunction::Multiply => a.wrapping_mul(b),
        IntegerFunction::Divide => a.checked_div(b)?,
        IntegerFunction::CeilDivide => -floor(-a)?,
        IntegerFunction::FloorDivide => floor(a)?,
        IntegerFunction::Remainder => a.checked_rem(b)?,
        IntegerFunction::Maximum => a.max(b),
        IntegerFunction::Minimum => a.min(b),
        IntegerFunction::And => a & b,
        IntegerFunction::Or => a | b,
        IntegerFunction::Xor => a ^ b,
        IntegerFunction::ShiftLeft => a << amount,
        IntegerFunction::ShiftRight => a >> amount,
    })
}
