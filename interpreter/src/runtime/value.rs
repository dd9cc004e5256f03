//! What flows between ops.

use std::sync::Arc;

use ir::limits::with_stack;
use ir::{Shape, TensorType, Type};
use smallvec::SmallVec;

use crate::Tensor;

/// A buffer, and a bare number such as an `index`, is held as a tensor.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Tensor(Tensor),
    /// Also any other value that carries nothing, such as a witness.
    Token,
    Tuple(Arc<[Value]>),
    Future(Arc<[Value]>),
}

pub type Values = SmallVec<[Value; 2]>;

impl Value {
    pub fn as_tensor(&self) -> Option<&Tensor> {
        if let Value::Tensor(tensor) = self { Some(tensor) } else { None }
    }

    /// For a value that the verifier has found to be a tensor.
    #[inline]
    pub(crate) fn tensor(&self) -> &Tensor {
        self.as_tensor().expect("the verifier admits only a tensor here")
    }

    pub(crate) fn into_tensor(self) -> Tensor {
        match self {
            Value::Tensor(tensor) => tensor,
            _ => unreachable!("the verifier admits only a tensor here"),
        }
    }

    /// The values inside nested tuples, in the order of `Type::leaves`.
    pub fn leaves(&self) -> impl Iterator<Item = &Value> {
        let mut pending = SmallVec::<[&Value; 4]>::from_elem(self, 1);
        std::iter::from_fn(move || {
            loop {
                match pending.pop()? {
                    Value::Tuple(parts) => pending.extend(parts.iter().rev()),
                    leaf => return Some(leaf),
                }
            }
        })
    }

    /// Builds a value of type `ty` from one value for each of its leaves.
    pub fn assemble<E>(
        ty: &Type,
        leaf: &mut dyn FnMut(&Type) -> Result<Value, E>,
    ) -> Result<Value, E> {
        match ty {
            Type::Tuple(parts) => with_stack(|| {
                parts.iter().map(|part| Value::assemble(part, leaf)).collect::<Result<_, E>>()
            })
            .map(Value::Tuple),
            _ => leaf(ty),
        }
    }

    /// `declared`, with the sizes that this value has and no bounds.
    pub fn run_time_type(&self, declared: &Type) -> Type {
        let parts = |values: &[Value], types: &[Type]| {
            with_stack(|| {
                values.iter().zip(types).map(|(value, ty)| value.run_time_type(ty)).collect()
            })
        };
        match (self, declared) {
            (
                Value::Tensor(tensor),
                Type::Tensor(TensorType { element, .. }) | Type::Unranked(element),
            ) => TensorType::new(Shape::of_sizes(tensor.shape()), element.clone()).into(),
            (Value::Tuple(values), Type::Tuple(types)) => Type::Tuple(parts(values, types)),
            (Value::Future(values), Type::Future(types)) => Type::Future(parts(values, types)),
            _ => declared.clone(),
        }
    }

    /// The value is stored as `ty` says, with sizes that it allows.
    pub fn conforms_to(&self, ty: &Type) -> bool {
        let stored_as_declared = |tensor: &Tensor| {
            ty.element().is_none_or(|element| element.storage() == Some(tensor.scalar()))
        };
        match (self, ty) {
            (Value::Tensor(tensor), Type::Tensor(declared)) => {
                stored_as_declared(tensor)
                    && dialect::verify::shapes_compatible(&tensor.ty(), declared)
            }
            (Value::Tensor(tensor), Type::Buffer(declared)) => {
                stored_as_declared(tensor) && tensor.ty().shape.is_compatible_with(&declared.shape)
            }
            (Value::Tensor(tensor), Type::Element(_)) => {
                stored_as_declared(tensor) && tensor.rank() == 0
            }
            (Value::Tensor(tensor), Type::Unranked(_)) => stored_as_declared(tensor),
            (Value::Tuple(values), Type::Tuple(types))
            | (Value::Future(values), Type::Future(types)) => {
                values.len() == types.len()
                    && with_stack(|| {
                        values.iter().zip(types.iter()).all(|(value, ty)| value.conforms_to(ty))
                    })
            }
            (Value::Token, Type::Token) | (_, Type::Opaque(_)) => true,
            _ => false,
        }
    }
}

impl From<Tensor> for Value {
    fn from(tensor: Tensor) -> Value {
        Value::Tensor(tensor)
    }
}

/// The results of an op that has one.
pub(crate) fn one(value: impl Into<Value>) -> Values {
    smallvec::smallvec![value.into()]
}
