//! Lists of dimension numbers, checked against a rank.

use std::fmt;

/// Why a list of dimension numbers does not fit. It displays as a whole message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AxisFlaw {
    OutOfRange { axis: i64, rank: usize },
    Repeated { axis: i64 },
    WrongCount { count: usize, rank: usize },
}

/// The numbers as indices, if each is a dimension and none comes twice.
pub fn distinct_axes(axes: &[i64], rank: usize) -> Result<Vec<usize>, AxisFlaw> {
    let mut checked = Vec::with_capacity(axes.len().min(rank));
    for &axis in axes {
        let index = usize::try_from(axis)
            .ok()
            .filter(|&index| index < rank)
            .ok_or(AxisFlaw::OutOfRange { axis, rank })?;
        if checked.contains(&index) {
            return Err(AxisFlaw::Repeated { axis });
        }
        checked.push(index);
    }
    Ok(checked)
}

/// The numbers as indices, if they name each dimension exactly once.
pub fn permutation(axes: &[i64], rank: usize) -> Result<Vec<usize>, AxisFlaw> {
    if axes.len() != rank {
        return Err(AxisFlaw::WrongCount { count: axes.len(), rank });
    }
    distinct_axes(axes, rank)
}

impl fmt::Display for AxisFlaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            AxisFlaw::OutOfRange { axis, rank: 0 } => {
                write!(f, "there is no dimension {axis} in a tensor of rank 0")
            }
            AxisFlaw::OutOfRange { axis, rank: 1 } => {
                write!(f, "expected dimension 0, the only one, found {axis}")
            }
            AxisFlaw::OutOfRange { axis, rank } => {
                write!(f, "expected a dimension from 0 to {}, found {axis}", rank - 1)
            }
            AxisFlaw::Repeated { axis } => write!(f, "dimension {axis} is named twice"),
            AxisFlaw::WrongCount { count, rank } => {
                write!(f, "expected one entry for each dimension, so {rank}, found {count}")
            }
        }
    }
}
