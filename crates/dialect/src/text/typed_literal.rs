//! The literal that gives its type first, and each element as an attribute: `dense<tensor<2xi32> : [1 : i32, 2 : i32]>`.

use std::sync::Arc;

use scalar::{Number, Scalar};
use spec::rule;

use super::tree::Node;
use super::{Parsed, Reader};
use ir::{Attribute, Bytes, Dim, Element, Elements, Payload};

impl<'s> Reader<'s, '_> {
    pub(super) fn typed_dense(&mut self, node: Node<'_, 's>) -> Parsed<Attribute> {
        let (ty, value) = (self.literal_type(node.child(0))?, self.attribute(node.child(1))?);
        let Some((scalar, ty)) = ty.and_then(|ty| Some((ty.element.storage()?, ty))) else {
            return Ok(Attribute::Opaque(self.expanded(node)?));
        };
        let (mut items, span) = (Vec::new(), node.child(1).span());
        if value.as_array().is_none() {
            items.push(&value);
        } else if ty.rank() == 0 || !flatten(&value, &ty.shape, &mut items) {
            let message = format!("the literal does not have the shape of its type, {}", ty.shape);
            return Err(self.error(rule::syntax::literal_shape, span, message));
        }
        let mut bytes = vec![0; items.len() * scalar.size()];
        for (item, place) in items.into_iter().zip(bytes.chunks_exact_mut(scalar.size())) {
            let number = number(item, &ty.element).ok_or_else(|| {
                let message = format!("expected each element to have the type `{}`", ty.element);
                self.error(rule::syntax::literal_type, span, message)
            })?;
            scalar.write(number, place);
        }
        let stored = if ty.shape.element_count() == Some(0) { &[] } else { &bytes[..] };
        Ok(Attribute::Elements(Arc::new(Elements {
            ty,
            payload: Payload::Inline(Bytes::copy_of(stored)),
        })))
    }
}

/// Adds the elements of `value` to `items`, if its lists have this shape.
fn flatten<'a>(value: &'a Attribute, shape: &[Dim], items: &mut Vec<&'a Attribute>) -> bool {
    let Some((&size, inner)) = shape.split_first() else {
        items.push(value);
        return true;
    };
    let list = value.as_array().filter(|list| size == Some(list.len() as i64));
    list.is_some_and(|list| list.iter().all(|item| flatten(item, inner, items)))
}

fn number(item: &Attribute, element: &Element) -> Option<Number> {
    match (item, element) {
        (Attribute::Bool(value), Element::Scalar(Scalar::I1)) => {
            Some(Number::Integer((*value).into()))
        }
        (Attribute::Integer(value, ty), _) if ty == element => Some(Number::Integer(*value)),
        (Attribute::Float(value, ty), _) if ty == element => Some(Number::Float(value.0)),
        (Attribute::Array(parts), Element::Scalar(scalar))
            if scalar.is_complex() && parts.len() == 2 =>
        {
            let part = |index: usize| Some(number(&parts[index], &scalar.part().into())?.parts().0);
            Some(Number::Complex(part(0)?, part(1)?))
        }
        _ => None,
    }
}
