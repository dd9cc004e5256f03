//! Makes a program of smaller tensors. The changes are guesses, and the verifier throws out those that do not fit.

use std::collections::BTreeSet;
use std::sync::Arc;

use interpreter::{Tensor, Value};
use ir::limits::with_stack;
use ir::{Attribute, Bytes, Elements, Payload, Shape, TensorType, Type};

use super::draft::Draft;

/// Attributes that repeat the sizes of an operand or a result.
const SIZE_LISTS: [&str; 4] = ["broadcast_sizes", "fft_length", "limit_indices", "slice_sizes"];
/// Ops that are told the shape of their result.
const SHAPED_BY_RESULT: [&str; 4] =
    ["stablehlo.broadcast_in_dim", "stablehlo.constant", "stablehlo.iota", "stablehlo.reshape"];

/// Cuts every dimension of size `from` down to the `to` elements that begin at `start`.
#[derive(Clone, Copy)]
pub(super) struct Shrink {
    from: usize,
    to: usize,
    start: usize,
    /// Only dimensions at this position.
    axis: Option<usize>,
}

impl Draft {
    /// The boldest first.
    pub(super) fn shrinks(&self) -> Vec<Shrink> {
        let arguments = self.arguments.iter().map(|&(argument, _)| argument);
        let values = arguments.chain(self.tensor_results().into_iter().map(|(_, result)| result));
        let types = values.flat_map(|value| self.module.type_of(value).leaves());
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

    pub(super) fn shrunk(&self, shrink: Shrink) -> Draft {
        let mut draft = self.clone();
        for op in self.every_op() {
            for value in self.defined_by(op) {
                draft.set_type(value, shrink.ty(self.module.type_of(value)));
            }
            for named in &mut draft.module[op].attributes {
                named.value = shrink.attribute(&named.name, &named.value);
            }
        }
        draft.arguments.iter_mut().for_each(|(_, value)| *value = shrink.value(value));
        draft.infeed.iter_mut().for_each(|entry| *entry = shrink.tensor(entry));
        draft
    }

    /// Leaves the shapes that follow from an op's operands to run time, where they can be read off.
    pub(super) fn with_open_shapes(&self) -> Draft {
        let mut draft = self.clone();
        for (op, result) in self.tensor_results() {
            if let Type::Tensor(ty) = self.module.type_of(result)
                && !SHAPED_BY_RESULT.contains(&self.module[op].name.as_str())
            {
                let shape = ty.shape.iter().map(|_| None).collect();
                draft.set_type(result, TensorType::new(shape, ty.element.clone()).into());
            }
        }
        draft
    }

    /// Gives each of `tensor_results` the shape of its like in `tensors`.
    pub(super) fn with_shapes_of(mut self, tensors: &[Tensor]) -> Draft {
        for ((_, result), tensor) in self.tensor_results().into_iter().zip(tensors) {
            if let Some(element) = self.module.type_of(result).element().cloned() {
                let ty = TensorType::new(Shape::of_sizes(tensor.shape()), element);
                self.set_type(result, ty.into());
            }
        }
        self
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
