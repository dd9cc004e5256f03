//! Where an `arith` op gives poison. It wraps around by definition, unless its flags promise that it will not.

use dialect::ops::interop::{IntegerFunction, InteropOp};
use ir::Attribute;
use scalar::Scalar;

use super::{Freedom, Inspection};
use crate::Tensor;

pub(super) fn inspect(op: &InteropOp, it: &mut Inspection) {
    let (function, is_signed) = match *op {
        InteropOp::Arithmetic { function, signed } => (Some(function), signed),
        InteropOp::Resize { signed } => (None, signed),
        _ => return,
    };
    let (lhs, rhs, result) = (it.operand(0), it.operand(it.operands.len() - 1), it.result(0));
    let operation = &it.context.module()[it.context.id];
    let promises = |flag: &str| matches!(operation.attribute("overflowFlags"), Some(Attribute::Opaque(text)) if text.contains(flag));
    let (no_wrap, width) =
        ([(true, promises("nsw")), (false, promises("nuw"))], lhs.scalar().bits());
    let [is_exact, is_not_negative] =
        ["isExact", "nonNeg"].map(|it| operation.attribute(it).is_some());

    let is_poison = |at: usize| {
        let (a, b, amount) =
            (read(lhs, at, is_signed), read(rhs, at, is_signed), read(rhs, at, false));
        let is_undefined = match function {
            Some(IntegerFunction::ShiftLeft | IntegerFunction::ShiftRight)
                if amount >= width.into() =>
            {
                true
            }
            Some(IntegerFunction::ShiftRight) => is_exact && a % (1 << amount) != 0,
            Some(
                IntegerFunction::Divide
                | IntegerFunction::CeilDivide
                | IntegerFunction::FloorDivide,
            ) => (a, b) == (-(1 << (width - 1)), -1) || (is_exact && a.checked_rem(b) != Some(0)),
            _ => is_not_negative && read(lhs, at, true) < 0,
        };
        let wraps = |signed: bool| {
            let (a, b) = (read(lhs, at, signed), read(rhs, at, signed));
            let exact = match function {
                Some(IntegerFunction::Add) => Some(a + b),
                Some(IntegerFunction::Subtract) => Some(a - b),
                Some(IntegerFunction::Multiply) => a.checked_mul(b),
                Some(IntegerFunction::ShiftLeft) => a.checked_mul(1 << amount),
                _ => Some(a),
            };
            exact != Some(read(result, at, signed))
        };
        is_undefined || no_wrap.iter().any(|&(signed, is_promised)| is_promised && wraps(signed))
    };
    let reason = "the result is poison: an operand is out of range, or a flag's promise is broken";
    it.mark_where(0, Freedom::Any, is_poison, reason);
}

/// The integers of `arith` have no sign but that which an op reads into them.
fn read(tensor: &Tensor, position: usize, is_signed: bool) -> i128 {
    let value = tensor.number(position).as_integer().unwrap_or(0);
    match Scalar::integer(is_signed, tensor.scalar().bits()) {
        Some(scalar) => scalar.wrap(value),
        // A true `i1` is -1 if it has a sign.
        None if is_signed => -value,
        None => value,
    }
}
