//! Tensors on their way into and out of a run.

use std::fmt;
use std::sync::Arc;

use arrays::{conform, from_raw};
use interpreter::{Layout, Settings, within_limits};
use ir::TensorType;
use ir::diagnostic::Finding;
use ir::display::Literal;
use ir::limits::{Limit, MAX_RANK};
use ndarray::{Array, ArrayD, ArrayView, ArrayViewD, Dimension};
use num_complex::Complex;
use scalar::{Scalar, with_standard_mode};
use spec::rule;

use crate::{ElementType, Error};

/// What messages call a tensor that has no other name.
const NAME: &str = "tensor";

/// A dense array of any [`ElementType`]. It displays as an MLIR literal, shortened when large.
///
/// It is cheap to clone. Two tensors are equal when their types, shapes and bits are.
#[derive(Clone, PartialEq)]
pub struct Tensor(pub(crate) interpreter::Tensor);

impl Tensor {
    /// A tensor from its elements' little-endian bytes, in row-major order. A type of fewer than 8 bits has each
    /// element in the low bits of a byte, as `ml_dtypes` does.
    ///
    /// # Errors
    /// The bytes do not fill the shape, or one is no value of the type.
    pub fn from_bytes(
        element_type: ElementType,
        shape: &[usize],
        bytes: impl Into<Vec<u8>>,
    ) -> Result<Tensor, Error> {
        let bytes = bytes.into();
        let decode = || decode(element_type.scalar(), shape, bytes);
        within_limits(&Settings::default(), decode).flatten().map(Tensor).map_err(data_error)
    }

    /// The type of its elements.
    pub fn element_type(&self) -> ElementType {
        ElementType::of(self.0.scalar())
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        self.0.shape()
    }

    /// The elements as [`Tensor::from_bytes`] takes them. `i2` and `i4` are sign-extended to a byte.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The elements where they are, if `T` is their type.
    pub fn view<T: Element>(&self) -> Option<ArrayViewD<'_, T>> {
        let elements = (T::TYPE == self.element_type()).then(|| T::elements(self))?;
        ArrayViewD::from_shape(self.shape(), elements).ok()
    }

    /// A copy with elements of any type that holds their values, such as `f32` for a tensor of `bf16`.
    ///
    /// # Errors
    /// `T` cannot hold one of the values.
    pub fn to_array<T: Element>(&self) -> Result<ArrayD<T>, Error> {
        let wanted = TensorType::new(self.0.ty().shape, T::TYPE.scalar());
        let convert = || conform(NAME, self.0.clone(), &wanted);
        let converted =
            Tensor(within_limits(&Settings::default(), convert).flatten().map_err(data_error)?);
        Ok(converted.view().expect("the elements have been converted").to_owned())
    }

    /// A copy with another element type, in which values may change. A float type rounds once, to nearest. An integer
    /// type drops the fraction and keeps the low bits; `i1` tests for zero. A real type drops an imaginary part.
    #[must_use]
    pub fn cast(&self, element_type: ElementType) -> Tensor {
        let scalar = element_type.scalar();
        let numbers = self.0.numbers().map(|number| match scalar {
            Scalar::I1 => scalar::Number::Integer((number.parts().0 != 0.0).into()),
            _ => number,
        });
        Tensor(with_standard_mode(|| {
            interpreter::Tensor::from_numbers(scalar, self.shape(), numbers)
        }))
    }
}

fn data_error(finding: Finding) -> Error {
    Error::about("<data>", finding)
}

fn decode(
    scalar: Scalar,
    shape: &[usize],
    bytes: Vec<u8>,
) -> interpreter::Result<interpreter::Tensor> {
    if shape.len() > MAX_RANK {
        return Err(Limit::Rank.diagnostic());
    }
    let (wanted, found) = (Layout::new(scalar, shape)?.byte_count(), bytes.len());
    if found != wanted {
        let message = format!("`{scalar}` of shape {shape:?} takes {wanted} bytes, not {found}");
        return Err(Finding::bad_data(rule::data::shape, message));
    }
    let stored = if scalar.bits() < 8 { Scalar::U8 } else { scalar };
    let tensor = interpreter::Tensor::from_shared(stored, shape, Arc::new(bytes), 0..found);
    let ty = TensorType::new(tensor.ty().shape, scalar);
    match scalar.bits() {
        2..8 => from_raw(NAME, tensor, &ty),
        _ => conform(NAME, tensor, &ty),
    }
}

impl<T: Element, D: Dimension> From<Array<T, D>> for Tensor {
    fn from(array: Array<T, D>) -> Tensor {
        T::tensor(array.into_dyn())
    }
}

impl<T: Element, D: Dimension> From<ArrayView<'_, T, D>> for Tensor {
    fn from(view: ArrayView<'_, T, D>) -> Tensor {
        view.as_standard_layout().into_owned().into()
    }
}

/// A tensor of rank 0.
impl<T: Element> From<T> for Tensor {
    fn from(element: T) -> Tensor {
        ndarray::arr0(element).into()
    }
}

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let literal = Literal { ty: &self.0.ty(), bytes: self.as_bytes(), shortened: true };
        with_standard_mode(|| literal.fmt(f))
    }
}

impl fmt::Debug for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A Rust type that is the element of a [`Tensor`]: `bool`, the integers of 8 to 64 bits, `f32`, `f64`, and
/// [`Complex`] of either. The narrower types are reached through [`Tensor::cast`] and [`Tensor::to_array`].
pub trait Element: sealed::Stored {
    /// The same type in StableHLO.
    const TYPE: ElementType;
}

mod sealed {
    pub trait Stored: Copy + 'static {
        fn tensor(array: ndarray::ArrayD<Self>) -> super::Tensor;

        /// The tensor has this type.
        fn elements(tensor: &super::Tensor) -> &[Self];
    }
}

impl Element for bool {
    const TYPE: ElementType = ElementType::I1;
}

impl sealed::Stored for bool {
    fn tensor(array: ArrayD<bool>) -> Tensor {
        Tensor(interpreter::Tensor::from_array(Scalar::I1, array.mapv(u8::from)))
    }

    fn elements(tensor: &Tensor) -> &[bool] {
        bytemuck::checked::cast_slice(tensor.as_bytes())
    }
}

macro_rules! numbers {
    ($($rust:ty => $variant:ident),*) => {$(
        impl Element for $rust {
            const TYPE: ElementType = ElementType::$variant;
        }

        impl sealed::Stored for $rust {
            fn tensor(array: ArrayD<Self>) -> Tensor {
                Tensor(interpreter::Tensor::from_array(Scalar::$variant, array))
            }

            fn elements(tensor: &Tensor) -> &[Self] {
                tensor.0.as_slice()
            }
        }
    )*};
}

numbers! {
    i8 => I8, i16 => I16, i32 => I32, i64 => I64, u8 => U8, u16 => U16, u32 => U32, u64 => U64,
    f32 => F32, f64 => F64, Complex<f32> => C64, Complex<f64> => C128
}
