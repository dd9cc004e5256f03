//! The element types that a tensor can store.

use std::fmt;

use crate::FloatFormat;

/// The families of element types, as the spec groups them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Boolean,
    Signed,
    Unsigned,
    Float,
    Complex,
}

macro_rules! scalars {
    ($($variant:ident $name:literal $class:ident $bits:literal,)*) => {
        /// An element type of StableHLO that is not quantized.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Scalar {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl Scalar {
            pub const ALL: &[Scalar] = &[$(Scalar::$variant,)*];

            /// The spelling in MLIR text.
            pub const fn name(self) -> &'static str {
                match self { $(Scalar::$variant => $name,)* }
            }

            pub fn from_name(name: &str) -> Option<Scalar> {
                match name { $($name => Some(Scalar::$variant),)* _ => None }
            }

            pub const fn class(self) -> Class {
                match self { $(Scalar::$variant => Class::$class,)* }
            }

            /// The width of a value; for a complex type, of both parts.
            pub const fn bits(self) -> u32 {
                match self { $(Scalar::$variant => $bits,)* }
            }
        }
    };
}

scalars! {
    I1 "i1" Boolean 1,
    I2 "i2" Signed 2,
    I4 "i4" Signed 4,
    I8 "i8" Signed 8,
    I16 "i16" Signed 16,
    I32 "i32" Signed 32,
    I64 "i64" Signed 64,
    U2 "ui2" Unsigned 2,
    U4 "ui4" Unsigned 4,
    U8 "ui8" Unsigned 8,
    U16 "ui16" Unsigned 16,
    U32 "ui32" Unsigned 32,
    U64 "ui64" Unsigned 64,
    F4E2M1FN "f4E2M1FN" Float 4,
    F6E2M3FN "f6E2M3FN" Float 6,
    F6E3M2FN "f6E3M2FN" Float 6,
    F8E3M4 "f8E3M4" Float 8,
    F8E4M3 "f8E4M3" Float 8,
    F8E4M3FN "f8E4M3FN" Float 8,
    F8E4M3FNUZ "f8E4M3FNUZ" Float 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" Float 8,
    F8E5M2 "f8E5M2" Float 8,
    F8E5M2FNUZ "f8E5M2FNUZ" Float 8,
    F8E5M3FNU "f8E5M3FNU" Float 8,
    F8E8M0FNU "f8E8M0FNU" Float 8,
    BF16 "bf16" Float 16,
    F16 "f16" Float 16,
    F32 "f32" Float 32,
    F64 "f64" Float 64,
    BC32 "complex<bf16>" Complex 32,
    C32 "complex<f16>" Complex 32,
    C64 "complex<f32>" Complex 64,
    C128 "complex<f64>" Complex 128,
}

impl Scalar {
    /// The bytes that one stored element takes.
    pub const fn size(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    pub const fn is_boolean(self) -> bool {
        matches!(self.class(), Class::Boolean)
    }

    /// Signed or unsigned; `i1` is a boolean, not an integer.
    pub const fn is_integer(self) -> bool {
        matches!(self.class(), Class::Signed | Class::Unsigned)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self.class(), Class::Signed)
    }

    pub const fn is_unsigned(self) -> bool {
        matches!(self.class(), Class::Unsigned)
    }

    pub const fn is_float(self) -> bool {
        matches!(self.class(), Class::Float)
    }

    /// A float of 16 bits or fewer, which is stored as its code.
    pub const fn is_narrow_float(self) -> bool {
        self.is_float() && self.bits() <= 16
    }

    pub const fn is_complex(self) -> bool {
        matches!(self.class(), Class::Complex)
    }

    /// The type of each part of a complex type; any other type itself.
    pub const fn part(self) -> Scalar {
        match self {
            Scalar::BC32 => Scalar::BF16,
            Scalar::C32 => Scalar::F16,
            Scalar::C64 => Scalar::F32,
            Scalar::C128 => Scalar::F64,
            real => real,
        }
    }

    /// The complex type whose parts have this type.
    pub const fn complex(self) -> Option<Scalar> {
        match self {
            Scalar::BF16 => Some(Scalar::BC32),
            Scalar::F16 => Some(Scalar::C32),
            Scalar::F32 => Some(Scalar::C64),
            Scalar::F64 => Some(Scalar::C128),
            _ => None,
        }
    }

    pub fn integer(signed: bool, bits: u32) -> Option<Scalar> {
        let class = if signed { Class::Signed } else { Class::Unsigned };
        Scalar::ALL.iter().copied().find(|scalar| scalar.class() == class && scalar.bits() == bits)
    }

    /// The least and the greatest value of a boolean or integer type.
    pub const fn integer_range(self) -> Option<(i128, i128)> {
        match self.class() {
            Class::Boolean | Class::Unsigned => Some((0, (1 << self.bits()) - 1)),
            Class::Signed => Some((-(1 << (self.bits() - 1)), (1 << (self.bits() - 1)) - 1)),
            Class::Float | Class::Complex => None,
        }
    }

    pub const fn float_format(self) -> Option<FloatFormat> {
        use crate::Specials::{Finite, Ieee, NanOnly, PowersOfTwo, Unsigned, UnsignedZero};
        let (exponent_bits, mantissa_bits, bias, specials) = match self {
            Scalar::F4E2M1FN => (2, 1, 1, Finite),
            Scalar::F6E2M3FN => (2, 3, 1, Finite),
            Scalar::F6E3M2FN => (3, 2, 3, Finite),
            Scalar::F8E3M4 => (3, 4, 3, Ieee),
            Scalar::F8E4M3 => (4, 3, 7, Ieee),
            Scalar::F8E4M3FN => (4, 3, 7, NanOnly),
            Scalar::F8E4M3FNUZ => (4, 3, 8, UnsignedZero),
            Scalar::F8E4M3B11FNUZ => (4, 3, 11, UnsignedZero),
            Scalar::F8E5M2 => (5, 2, 15, Ieee),
            Scalar::F8E5M2FNUZ => (5, 2, 16, UnsignedZero),
            Scalar::F8E5M3FNU => (5, 3, 15, Unsigned),
            Scalar::F8E8M0FNU => (8, 0, 127, PowersOfTwo),
            Scalar::BF16 => (8, 7, 127, Ieee),
            Scalar::F16 => (5, 10, 15, Ieee),
            Scalar::F32 => (8, 23, 127, Ieee),
            Scalar::F64 => (11, 52, 1023, Ieee),
            _ => return None,
        };
        Some(FloatFormat { exponent_bits, mantissa_bits, bias, specials })
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
