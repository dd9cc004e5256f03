//! Shorthands for constants.

use ir::{Attribute, Shape, TensorType, Type, ValueId};
use scalar::{Number, Scalar};

use super::{Builder, NewOp, Result, unfit};
use crate::ops::elementwise::storage_as_written;

impl Builder {
    /// `bytes` are all the elements as a tensor stores them, or one that stands for all.
    pub fn constant(&mut self, ty: &TensorType, bytes: &[u8]) -> Result<ValueId> {
        let mut stored = ty.clone();
        if let Some(quantized) = ty.element.as_quantized() {
            stored.element = storage_as_written(quantized).into();
        }
        let size = ty.element.storage().map_or(0, Scalar::size);
        let whole = ty.shape.element_count().and_then(|count| (count as usize).checked_mul(size));
        if size == 0 || (bytes.len() != size && Some(bytes.len()) != whole) {
            return Err(unfit(format!("{} bytes are no constant of type `{ty}`", bytes.len())));
        }
        let value = Attribute::dense(stored, bytes);
        self.one(NewOp::new("constant", []).with("value", value).result(ty.clone()))
    }

    /// A tensor of rank 0.
    pub fn number(&mut self, scalar: Scalar, number: Number) -> Result<ValueId> {
        let mut bytes = vec![0; scalar.size()];
        scalar.write(number, &mut bytes);
        self.constant(&TensorType::new(Shape::default(), scalar), &bytes)
    }

    /// A `tensor<i32>`.
    pub fn integer(&mut self, value: i32) -> Result<ValueId> {
        self.number(Scalar::I32, Number::Integer(value.into()))
    }

    /// A tensor of static shape in which every bit is clear.
    pub fn zeros(&mut self, ty: &Type) -> Result<ValueId> {
        let tensor = ty.as_tensor().filter(|tensor| tensor.shape.is_static());
        let tensor = tensor.ok_or_else(|| unfit(format!("no constant has the type `{ty}`")))?;
        self.constant(tensor, &vec![0; tensor.element.storage().map_or(0, Scalar::size)])
    }
}
