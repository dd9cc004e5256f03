//! The types of arguments and results.

use std::fmt;

use scalar::Scalar;

macro_rules! element_types {
    ($($variant:ident $about:literal,)*) => {
        /// What the elements of a tensor are. It displays as MLIR spells it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ElementType {
            $(#[doc = $about] $variant,)*
        }

        impl ElementType {
            pub(crate) fn of(scalar: Scalar) -> ElementType {
                match scalar { $(Scalar::$variant => ElementType::$variant,)* }
            }

            pub(crate) fn scalar(self) -> Scalar {
                match self { $(ElementType::$variant => Scalar::$variant,)* }
            }
        }
    };
}

element_types! {
    I1 "`i1`, a boolean",
    I2 "`i2`",
    I4 "`i4`",
    I8 "`i8`",
    I16 "`i16`",
    I32 "`i32`",
    I64 "`i64`",
    U2 "`ui2`",
    U4 "`ui4`",
    U8 "`ui8`",
    U16 "`ui16`",
    U32 "`ui32`",
    U64 "`ui64`",
    F4E2M1FN "`f4E2M1FN`",
    F6E2M3FN "`f6E2M3FN`",
    F6E3M2FN "`f6E3M2FN`",
    F8E3M4 "`f8E3M4`",
    F8E4M3 "`f8E4M3`",
    F8E4M3FN "`f8E4M3FN`",
    F8E4M3FNUZ "`f8E4M3FNUZ`",
    F8E4M3B11FNUZ "`f8E4M3B11FNUZ`",
    F8E5M2 "`f8E5M2`",
    F8E5M2FNUZ "`f8E5M2FNUZ`",
    F8E5M3FNU "`f8E5M3FNU`",
    F8E8M0FNU "`f8E8M0FNU`",
    BF16 "`bf16`",
    F16 "`f16`",
    F32 "`f32`",
    F64 "`f64`",
    BC32 "`complex<bf16>`",
    C32 "`complex<f16>`",
    C64 "`complex<f32>`",
    C128 "`complex<f64>`",
}

impl ElementType {
    /// The type that MLIR spells as `name`, such as `bf16`.
    pub fn from_name(name: &str) -> Option<ElementType> {
        Scalar::from_name(name).map(ElementType::of)
    }

    /// The bytes that one element takes. A type of fewer than 8 bits takes one.
    pub fn size(self) -> usize {
        self.scalar().size()
    }
}

impl fmt::Display for ElementType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.scalar().fmt(f)
    }
}

/// A declared type. It displays as MLIR text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Type(pub(crate) ir::Type);

impl Type {
    /// How the elements are stored: a quantized type as its integers, and `index` as `i64`.
    /// `None` for a type that has no elements, such as a token or a tuple.
    pub fn element_type(&self) -> Option<ElementType> {
        self.0.element()?.storage().map(ElementType::of)
    }

    /// The size of each dimension, or `None` for one that is dynamic. An unranked tensor has no shape.
    pub fn shape(&self) -> Option<Vec<Option<u64>>> {
        let shape = match &self.0 {
            ir::Type::Tensor(tensor) => &tensor.shape,
            ir::Type::Buffer(buffer) => &buffer.shape,
            ir::Type::Element(_) => return Some(Vec::new()),
            _ => return None,
        };
        Some(shape.iter().map(|size| size.map(i64::unsigned_abs)).collect())
    }

    /// The types of the tensors that stand for a value of this type in a run: a tuple is flattened, and a token
    /// needs none.
    pub fn tensors(&self) -> Vec<Type> {
        self.0.leaves().filter(|leaf| !leaf.is_token()).cloned().map(Type).collect()
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
