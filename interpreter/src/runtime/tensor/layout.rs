//! The stored form of a static type, with its size checked.

use ir::diagnostic::Finding;
use ir::limits::Limit;
use ir::{TensorType, Type};
use scalar::Scalar;
use smallvec::SmallVec;
use spec::rule;

use crate::Result;

pub type Sizes = SmallVec<[usize; 4]>;

/// No product of its sizes and element size overflows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    pub scalar: Scalar,
    pub shape: Sizes,
}

impl Layout {
    pub fn new(scalar: Scalar, shape: &[usize]) -> Result<Layout> {
        let extent =
            shape.iter().try_fold(scalar.size(), |extent, &size| extent.checked_mul(size.max(1)));
        match extent.map(isize::try_from) {
            Some(Ok(_)) => Ok(Layout { scalar, shape: Sizes::from_slice(shape) }),
            _ => Err(Limit::Elements.diagnostic()),
        }
    }

    pub fn of_tensor(ty: &TensorType) -> Result<Layout> {
        match (ty.element.storage(), ty.shape.sizes()) {
            (Some(scalar), Some(sizes)) => Layout::new(scalar, &sizes),
            _ => Err(unsupported(ty)),
        }
    }

    /// A bare number is stored as a tensor of rank 0, and a buffer as a tensor.
    pub fn of(ty: &Type) -> Result<Layout> {
        match ty {
            Type::Tensor(tensor) => Layout::of_tensor(tensor),
            Type::Buffer(buffer) => {
                Layout::of_tensor(&TensorType::new(buffer.shape.clone(), buffer.element.clone()))
            }
            Type::Element(element) => {
                Layout::new(element.storage().ok_or_else(|| unsupported(ty))?, &[])
            }
            _ => Err(unsupported(ty)),
        }
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn byte_count(&self) -> usize {
        self.count() * self.scalar.size()
    }
}

fn unsupported(ty: &impl std::fmt::Display) -> Finding {
    Finding::cannot_judge(rule::run::unsupported, format!("cannot make a value of type `{ty}`"))
}
