//! Makes a program of smaller tensors. The changes are guesses, and the verifier throws out those that do not fit.

use std::collections::BTreeSet;
use std::sync::Arc;

use interpreter::{Tensor, Value};
use ir::limits::with_stack;
use ir::{Attribute, Bytes, Elements, Payload, TensorType, Type};

use super::variant::Variant;
use crate::Result;

/// Attributes that repeat the sizes of an operand or a result.
const SIZE_LISTS: [&str; 4] = ["broadcast_sizes", "fft_length", "limit_indices", "slice_sizes"];

/// Cuts every dimension of size `from` down to the `to` elements that begin at `start`.
#[derive(Clone, Copy)]
pub(super) struct Shrink {
    from: usize,
    to: usize,
    start: usize,
    /// Only dimensions at this position.
    axis: Option<usize>,
}

impl Variant {
    /// The boldest first.
    pub(super) fn shrinks(&self) -> Vec<Shrink> {
        let arguments = self.arguments().into_iter().map(|(argument, _)| argument);
        let values = arguments.chain(self.tensor_results().into_iter().map(|(_, result)| result));
        let types = values.flat_map(|value| self.program.type_of(value).leaves());
        let mut dimensions = BTreeSet::new();
        for sizes in types.filter_map(|ty| ty.as_tensor()?.shape.sizes()) {
            for (axis, &size) in sizes.iter().enumerate().filter(|(_, size)| **size > 1) {
                dimensions.extend([(false, size, Some(axis)), (true, size, None)]);
            }
        }
        let choices = |(_, from, axis): (bool, usize, Option<usize>)| {
            let sizes = [1, from.div_ceil(2), from - 1].into_iter();
            sizes.flat_map(move |to| [0, from - to].map(|start| Shrink { from, to, start, axis }))
        };
        dimensions.into_iter().rev().flat_map(choices).collect()
    }

    pub(super) fn shrunk(&self, shrink: Shrink) -> Result<Variant> {
        let (old, mut variant) = (&self.program, self.clone());
        for op in old.walk(old.root()) {
            for value in old.defined_by(op) {
                variant.program.set_type(value, &shrink.ty(old.type_of(value)))?;
            }
            for named in &old[op].attributes {
                variant.program.set_attribute(
                    op,
                    &named.name,
                    shrink.attribute(&named.name, &named.value),
                );
            }
        }
        variant.inputs.iter_mut().for_each(|value| *value = shrink.value(value));
        variant.infeed.iter_mut().for_each(|entry| *entry = shrink.tensor(entry));
        // A size may follow from others, as that of a concatenation does.
        for &op in self.ops() {
            variant.program.infer_shapes(op)?;
        }
        Ok(variant)
    }
}

impl Shrink {
    fn applies(self, axis: usize, size: i64) -> bool {
        size == self.from as i64 && self.axis.is_none_or(|only| only == axis)
    }

    fn size(self, axis: usize, size: i64) -> i64 {
        if self.applies(axis, size) { self.to as i64 } else { size }
    }

    fn tensor_type(self, ty: &TensorType) -> TensorType {
        let dims = ty.shape.iter().enumerate();
        let shape = dims.map(|(axis, dim)| dim.map(|size| self.size(axis, size))).collect();
        TensorType { shape, ..ty.clone() }
    }

    fn ty(self, ty: &Type) -> Type {
        let each = |types: &[Type]| -> Vec<Type> {
            with_stack(|| types.iter().map(|ty| self.ty(ty)).collect())
        };
        match ty {
            Type::Tensor(tensor) => self.tensor_type(tensor).into(),
            Type::Tuple(parts) => Type::Tuple(each(parts).into()),
            Type::Function(function) => {
                let (inputs, results) = (each(&function.inputs), each(&function.results));
                Type::Function(Arc::new(ir::FunctionType { inputs, results }))
            }
            _ => ty.clone(),
        }
    }

    fn attribute(self, name: &str, attribute: &Attribute) -> Attribute {
        match attribute {
            Attribute::Type(ty) => Attribute::Type(Arc::new(self.ty(ty))),
            Attribute::IntegerArray(scalar, sizes) if SIZE_LISTS.contains(&name) => {
                let sizes = sizes.iter().enumerate().map(|(axis, &size)| self.size(axis, size));
                Attribute::IntegerArray(*scalar, sizes.collect())
            }
            Attribute::Elements(elements) if name == "value" => {
                let stored = (!elements.is_splat()).then(|| Tensor::from_elements(elements));
                let payload = stored.flatten().map_or(elements.payload.clone(), |tensor| {
                    Payload::Inline(Bytes::copy_of(self.tensor(&tensor).bytes()))
                });
                let ty = self.tensor_type(&elements.ty);
                Attribute::Elements(Arc::new(Elements { ty, payload }))
            }
            _ => attribute.clone(),
        }
    }

    fn value(self, value: &Value) -> Value {
        match value {
            Value::Tensor(tensor) => self.tensor(tensor).into(),
            Value::Tuple(parts) => {
                Value::Tuple(with_stack(|| parts.iter().map(|part| self.value(part)).collect()))
            }
            _ => value.clone(),
        }
    }

    fn tensor(self, tensor: &Tensor) -> Tensor {
        let (mut shape, mut bytes) = (tensor.shape().to_vec(), tensor.bytes().to_vec());
        for axis in
            (0..tensor.rank()).filter(|&axis| self.applies(axis, tensor.shape()[axis] as i64))
        {
            if !bytes.is_empty() {
                let step = shape[axis + 1..].iter().product::<usize>() * tensor.scalar().size();
                let kept = self.start * step..(self.start + self.to) * step;
                let slabs = bytes.chunks_exact(self.from * step);
                bytes = slabs.flat_map(|slab| &slab[kept.clone()]).copied().collect();
            }
            shape[axis] = self.to;
        }
        Tensor::from_bytes(tensor.scalar(), &shape, &bytes)
    }
}
