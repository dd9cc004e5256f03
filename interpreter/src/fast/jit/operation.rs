//! Which elementwise ops are a few instructions, on which types, and on which vectors.

use cranelift_codegen::ir::Type;
use cranelift_codegen::ir::types::I32X4;
use dialect::ops::elementwise::ElementwiseOp as Op;
use scalar::{Binary, Comparison, Scalar, Unary};

use super::elements::{Element, is_uniform, machine_type, vector_type};

/// An op on types for which there are instructions.
pub(super) struct Operation<'a> {
    pub(super) op: &'a Op,
    pub(super) takes: &'a [Scalar],
    pub(super) gives: Scalar,
    /// The type of the last operand, which is the one that it computes in.
    pub(super) scalar: Scalar,
}

/// What an op makes of the sign and payload of a NaN.
pub(super) enum Nans {
    Ignored,
    /// The canonical one stays what it is, and so does any other.
    Passed,
    Seen,
}

impl<'a> Operation<'a> {
    pub(super) fn of(op: &'a Op, takes: &'a [Scalar], gives: Scalar) -> Option<Operation<'a>> {
        use {Binary::*, Unary::*};
        let scalar = *takes.last()?;
        let is_float = |scalar: Scalar| machine_type(scalar).is_float();
        let is_integer = |scalar: Scalar| scalar.is_integer() && scalar.bits() >= 8;
        let is_native = |scalar| is_float(scalar) || is_integer(scalar) || scalar.is_boolean();
        let has_instructions = match op {
            Op::Select => true,
            _ if !is_native(scalar) || !is_native(gives) => false,
            Op::Unary(op) => matches!(
                op,
                Abs | Negate
                    | Sign
                    | Square
                    | Not
                    | Popcnt
                    | CountLeadingZeros
                    | Sqrt
                    | Ceil
                    | Floor
                    | RoundNearestEven
            ),
            Op::Binary(Remainder) => is_integer(scalar),
            Op::Binary(op) => !matches!(op, Power | Atan2 | Mulhi | NextAfter | Polygamma | Zeta),
            Op::Convert => !(is_float(scalar) && is_integer(gives) && gives.bits() < 32),
            Op::Test(_) | Op::Compare(_) | Op::Clamp | Op::Fma => true,
            _ => false,
        };
        has_instructions.then_some(Operation { op, takes, gives, scalar })
    }

    pub(super) fn nans(&self) -> Nans {
        match self.op {
            Op::Select | Op::Unary(Unary::Abs) => Nans::Passed,
            Op::Unary(Unary::Negate) | Op::Compare(Comparison { total_order: true, .. }) => {
                Nans::Seen
            }
            _ => Nans::Ignored,
        }
    }

    /// The vector that it can work on.
    pub(super) fn vector_type(&self) -> Option<Type> {
        match self.op {
            Op::Convert | Op::Unary(Unary::Popcnt | Unary::CountLeadingZeros) => None,
            Op::Binary(Binary::Divide | Binary::Remainder) if !self.scalar.is_float() => None,
            Op::Unary(_) | Op::Binary(_) if self.scalar.is_boolean() => Some(I32X4),
            _ => vector_type(self.scalar),
        }
    }

    /// A vector is shifted by one amount, and only one that is known to be in range needs no guard.
    pub(super) fn suits_vectors(&self, operands: &[&[Element]]) -> bool {
        !self.is_shift() || (is_uniform(operands[1]) && self.amount(operands[1][0]).is_some())
    }

    pub(super) fn is_shift(&self) -> bool {
        use Binary::{ShiftLeft, ShiftRightArithmetic, ShiftRightLogical};
        matches!(self.op, Op::Binary(ShiftLeft | ShiftRightArithmetic | ShiftRightLogical))
    }

    /// That of a shift, if it is known to be in range.
    pub(super) fn amount(&self, element: Element) -> Option<u64> {
        element.known().filter(|&amount| amount < self.scalar.bits().into())
    }
}
