//! The data of `dense<...>` and `dense_resource<...>`, decoded to the form in which tensors are stored.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use scalar::{Number, Scalar};

use super::{Name, TensorType};

#[derive(Clone, Debug, PartialEq)]
pub struct Elements {
    /// Always of static shape.
    pub ty: TensorType,
    pub payload: Payload,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Payload {
    /// Every element in row-major order, or for a splat just one.
    Inline(Bytes),
    Resource(Arc<Resource>),
    /// A literal that is not decoded, such as one of `Element::Other`: its text before the colon.
    Foreign(Arc<str>),
}

/// A named blob. Text defines it at the end of the file, or never if it was elided.
#[derive(Debug, PartialEq)]
pub struct Resource {
    pub name: Name,
    pub bytes: OnceLock<Bytes>,
}

impl Elements {
    /// The stored elements: all of them, or one for a splat. `None` if the data is absent or does not fit the type.
    pub fn bytes(&self) -> Option<&Bytes> {
        match &self.payload {
            Payload::Inline(bytes) => Some(bytes),
            Payload::Resource(resource) => {
                let size = self.ty.element.storage()?.size();
                let length =
                    usize::try_from(self.ty.shape.element_count()?).ok()?.checked_mul(size)?;
                resource.bytes.get().filter(|bytes| bytes.len() == length)
            }
            Payload::Foreign(_) => None,
        }
    }

    /// One stored element stands for all.
    pub fn is_splat(&self) -> bool {
        self.bytes()
            .zip(self.ty.element.storage())
            .is_some_and(|(bytes, scalar)| bytes.len() == scalar.size())
    }

    /// Every element, one at a time. A splat may have more than memory could hold.
    pub fn numbers(&self) -> Option<impl Iterator<Item = Number> + '_> {
        let (bytes, scalar) = (self.bytes()?, self.ty.element.storage()?);
        let count = usize::try_from(self.ty.shape.element_count()?).ok()?;
        Some(
            bytes
                .chunks_exact(scalar.size())
                .cycle()
                .take(count)
                .map(move |element| scalar.read(element)),
        )
    }

    /// The values of a boolean or integer literal, saturated to `i64`. `None` too for a splat too large to spell out.
    pub fn integers(&self) -> Option<Vec<i64>> {
        if self.is_splat() && self.ty.shape.element_count()? > crate::limits::MAX_EXPANSION as i64 {
            return None;
        }
        self.numbers()?
            .map(|number| Some(i64::try_from(number.as_integer()?).unwrap_or(i64::MAX)))
            .collect()
    }
}

/// Shared bytes, aligned for every element type.
#[derive(Clone, Default, PartialEq)]
pub struct Bytes {
    words: Arc<Vec<u64>>,
    length: usize,
}

impl Bytes {
    /// Gives `length` zero bytes to `fill`.
    pub fn try_filled<E>(
        length: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
    ) -> Result<Bytes, E> {
        let mut words = vec![0_u64; length.div_ceil(8)];
        fill(&mut bytemuck::cast_slice_mut(&mut words)[..length])?;
        Ok(Bytes { words: Arc::new(words), length })
    }

    /// These elements in their stored form; see [`Scalar::normalize`].
    pub fn normalized(mut self, scalar: Scalar) -> Bytes {
        if !scalar.is_normalized(&self) {
            let words: &mut Vec<u64> = Arc::make_mut(&mut self.words);
            scalar.normalize(bytemuck::cast_slice_mut(words));
        }
        self
    }

    /// `count` booleans that are packed eight to a byte, the first in the lowest bit.
    pub fn unpacked(packed: &[u8], count: usize) -> Bytes {
        Bytes::copy_of(&(0..count).map(|at| packed[at / 8] >> (at % 8) & 1).collect::<Vec<_>>())
    }

    pub fn copy_of(bytes: &[u8]) -> Bytes {
        let mut words = vec![0_u64; bytes.len().div_ceil(8)];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        Bytes { words: Arc::new(words), length: bytes.len() }
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length]
    }
}

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bytes({} bytes)", self.length)
    }
}
