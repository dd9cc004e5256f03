//! When two types that are not equal may still describe the same run-time value.

use ir::{Element, TensorType, Type};

/// Equal, or both quantized with the same baseline and granularity.
pub fn elements_compatible(a: &Element, b: &Element) -> bool {
    match (a, b) {
        (Element::Quantized(a), Element::Quantized(b)) => {
            a.has_baseline_of(b) && a.is_per_axis() == b.is_per_axis()
        }
        _ => a == b,
    }
}

/// The sizes can be equal, and no static size of one is past a bound of the other.
pub fn shapes_compatible(a: &TensorType, b: &TensorType) -> bool {
    let within_bounds = |sized: &TensorType, bounded: &TensorType| {
        let mut pairs = sized.shape.iter().zip(bounded.bounds().unwrap_or(&[]));
        pairs.all(|(size, bound)| size.zip(*bound).is_none_or(|(size, bound)| size <= bound))
    };
    a.shape.is_compatible_with(&b.shape) && within_bounds(a, b) && within_bounds(b, a)
}

/// Compatible in shape and element type, a buffer counting as a tensor. Tuples must be equal.
pub fn types_compatible(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Tensor(a), Type::Tensor(b)) => {
            shapes_compatible(a, b) && elements_compatible(&a.element, &b.element)
        }
        (Type::Tensor(TensorType { element: a, .. }) | Type::Unranked(a), Type::Unranked(b))
        | (Type::Unranked(a), Type::Tensor(TensorType { element: b, .. })) => {
            elements_compatible(a, b)
        }
        (Type::Buffer(buffer), other @ (Type::Tensor(_) | Type::Unranked(_) | Type::Buffer(_)))
        | (other @ (Type::Tensor(_) | Type::Unranked(_)), Type::Buffer(buffer)) => {
            let tensor = TensorType::new(buffer.shape.clone(), buffer.element.clone());
            types_compatible(other, &tensor.into())
        }
        _ => a == b,
    }
}
