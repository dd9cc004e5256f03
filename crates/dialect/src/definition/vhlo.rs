//! How portable artifacts store an op.
//!
//! Each version of an op in VHLO stores every attribute that it knows, even one that is not set. A later version only
//! adds attributes whose absence is the old behaviour; [`Field::since`](super::Field::since) says which.

#[derive(Clone, Copy)]
pub(crate) enum Vhlo {
    /// The op belongs to a dialect that VHLO does not cover.
    Absent,
    /// There are so many, from `NAME_v1` up.
    Versions(u8),
    /// The same, but the first stores an attribute that the op has since lost.
    Dropping { versions: u8, first_also_stores: &'static str },
}

impl Vhlo {
    pub(crate) fn versions(self) -> u8 {
        match self {
            Vhlo::Absent => 0,
            Vhlo::Versions(versions) | Vhlo::Dropping { versions, .. } => versions,
        }
    }
}

/// What VHLO stores for an optional attribute that is not set.
#[derive(Clone, Copy)]
pub(crate) enum Unset {
    /// Or the type `none`.
    FalseOrEmpty,
    /// This number, or a tensor full of it.
    Integer(i64),
    /// This case, a list of nothing else, or a record of it and zeros.
    Case(&'static str),
    /// An empty list, if this other attribute is one too. The two come together or not at all.
    EmptyLike(&'static str),
}
