//! The dimensions of a ranked type.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

/// The size of one dimension; `None` is `?`.
pub type Dim = Option<i64>;

/// Two sizes can be the same at run time.
#[inline]
pub fn dims_compatible(a: Dim, b: Dim) -> bool {
    a.is_none() || b.is_none() || a == b
}

/// It displays as `[2, ?, 3]`. Compare shapes with `is_compatible_with`: a dimension may be dynamic.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(SmallVec<[Dim; 4]>);

impl Shape {
    pub fn of_sizes(sizes: &[usize]) -> Shape {
        sizes.iter().map(|&size| Some(size as i64)).collect()
    }

    #[inline]
    pub fn rank(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn is_static(&self) -> bool {
        self.0.iter().all(Option::is_some)
    }

    /// The sizes, if all are static.
    pub fn sizes(&self) -> Option<SmallVec<[usize; 6]>> {
        self.0.iter().map(|dim| usize::try_from((*dim)?).ok()).collect()
    }

    /// The product of the sizes, if all are static and it fits.
    pub fn element_count(&self) -> Option<i64> {
        if self.is_static() && self.0.contains(&Some(0)) {
            return Some(0);
        }
        self.0.iter().try_fold(1_i64, |count, dim| count.checked_mul((*dim)?))
    }

    #[inline]
    pub fn is_compatible_with(&self, other: &Shape) -> bool {
        self.rank() == other.rank()
            && self.iter().zip(other.iter()).all(|(&a, &b)| dims_compatible(a, b))
    }

    /// This shape, with each dynamic size taken from a compatible one.
    pub fn refined_by(&self, other: &Shape) -> Shape {
        self.iter().zip(other.iter()).map(|(a, b)| a.or(*b)).collect()
    }

    /// The sizes of the given dimensions, in that order.
    pub fn select(&self, axes: &[usize]) -> Shape {
        axes.iter().map(|&axis| self[axis]).collect()
    }

    pub fn push(&mut self, dim: Dim) {
        self.0.push(dim);
    }
}

impl Deref for Shape {
    type Target = [Dim];

    fn deref(&self) -> &[Dim] {
        &self.0
    }
}

impl DerefMut for Shape {
    fn deref_mut(&mut self) -> &mut [Dim] {
        &mut self.0
    }
}

impl FromIterator<Dim> for Shape {
    fn from_iter<I: IntoIterator<Item = Dim>>(dims: I) -> Shape {
        Shape(dims.into_iter().collect())
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]", dim_list(self))
    }
}

pub(super) fn dim_list(dims: &[Dim]) -> String {
    dims.iter()
        .map(|dim| dim.map_or("?".to_owned(), |size| size.to_string()))
        .collect::<Vec<_>>()
        .join(", ")
}
