//! How far the floats that a back end computes for an op may lie from ours.

use crate::ops::Op;
use crate::ops::chlo::ChloOp;
use crate::ops::collective::{CollectiveOp, Pattern};
use crate::ops::control::ControlOp;
use crate::ops::elementwise::{Binary, ElementwiseOp, Unary};
use crate::ops::indexing::IndexingOp;
use crate::ops::random::RandomOp;
use crate::ops::reduction::ReductionOp;

/// What an op does to real floats. On integers and booleans every op is exact, unless it is `Open`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumericClass {
    /// Moves or picks elements, or only runs its regions.
    Exact,
    /// The exact result, rounded to the result's type.
    RoundedOnce,
    /// An approximation, which we demand of a back end to within so many ULPs of `f32`.
    Function { ulps: u16 },
    /// Combines many terms, in an order that the back end chooses.
    Sum,
    /// Exact, but the result jumps when an operand moves a little: comparisons, rounding to integers, sorting.
    Decision,
    /// The spec does not say what the result is.
    Open,
}

impl NumericClass {
    /// `exponential`, `sine` and the like.
    pub(crate) const ELEMENTARY: NumericClass = NumericClass::Function { ulps: 3 };
    /// `lgamma`, `zeta` and the like.
    pub(crate) const SPECIAL: NumericClass = NumericClass::Function { ulps: 16 };

    pub(super) fn of(op: &Op) -> NumericClass {
        use NumericClass::{Decision, Exact, Open, Sum};
        match op {
            Op::Elementwise(op) => NumericClass::of_elementwise(op),
            Op::Chlo(ChloOp::Broadcast(broadcast)) => NumericClass::of_elementwise(&broadcast.op),
            Op::Reduction(ReductionOp::Sort(_) | ReductionOp::TopK(_)) => Decision,
            Op::Reduction(ReductionOp::Map | ReductionOp::Scan(_)) => Exact,
            Op::Linalg(_)
            | Op::Reduction(_)
            | Op::Indexing(IndexingOp::Scatter(_))
            | Op::Collective(CollectiveOp::Grouped(
                _,
                Pattern::AllReduce | Pattern::Sum | Pattern::ReduceScatter { .. },
            )) => Sum,
            Op::Random(RandomOp::Rng(_))
            | Op::Control(ControlOp::CustomCall(_))
            | Op::Unverified => Open,
            _ => Exact,
        }
    }

    fn of_elementwise(op: &ElementwiseOp) -> NumericClass {
        use {Binary::*, ElementwiseOp as E, Unary::*};
        match op {
            E::Unary(Sqrt | Square)
            | E::Binary(Add | Subtract | Multiply | Divide)
            | E::Fma
            | E::Convert
            | E::Iota { .. } => NumericClass::RoundedOnce,
            E::Unary(Sign | Ceil | Floor | RoundNearestAfz | RoundNearestEven)
            | E::Binary(Remainder | NextAfter)
            | E::Test(_)
            | E::Compare(_)
            | E::ReducePrecision { .. } => NumericClass::Decision,
            E::Unary(Erfc | ErfInv | Lgamma | Digamma | BesselI1e)
            | E::Binary(Polygamma | Zeta) => NumericClass::SPECIAL,
            E::Unary(Abs | Negate | Conj | Not | Popcnt | CountLeadingZeros) => NumericClass::Exact,
            E::Unary(_) | E::Binary(Power | Atan2) => NumericClass::ELEMENTARY,
            _ => NumericClass::Exact,
        }
    }
}
