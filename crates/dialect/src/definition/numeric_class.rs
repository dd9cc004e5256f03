//! How far the floats that a back end computes for an op may lie from ours.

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
}
