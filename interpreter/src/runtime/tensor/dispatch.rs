//! Picks a Rust type for a tensor's elements, once for the whole tensor.

/// Evaluates `$body` with `$T` as an opaque word as wide as the elements: for ops that only move them.
#[macro_export]
macro_rules! by_width {
    ($scalar:expr, $T:ident => $body:expr) => {
        match ::scalar::Scalar::size($scalar) {
            1 => {
                type $T = u8;
                $body
            }
            2 => {
                type $T = u16;
                $body
            }
            4 => {
                type $T = u32;
                $body
            }
            8 => {
                type $T = u64;
                $body
            }
            _ => {
                type $T = [u64; 2];
                $body
            }
        }
    };
}

/// Evaluates `$body` with `$T` as the type that stores the elements. Booleans and narrow floats are unsigned codes.
macro_rules! by_storage {
    ($scalar:expr, $T:ident => $body:expr) => {{
        use ::scalar::Scalar as Stored;
        match $scalar {
            Stored::I2 | Stored::I4 | Stored::I8 => {
                type $T = i8;
                $body
            }
            Stored::I16 => {
                type $T = i16;
                $body
            }
            Stored::I32 => {
                type $T = i32;
                $body
            }
            Stored::I64 => {
                type $T = i64;
                $body
            }
            Stored::U16 | Stored::BF16 | Stored::F16 => {
                type $T = u16;
                $body
            }
            Stored::U32 => {
                type $T = u32;
                $body
            }
            Stored::U64 => {
                type $T = u64;
                $body
            }
            Stored::F32 => {
                type $T = f32;
                $body
            }
            Stored::F64 => {
                type $T = f64;
                $body
            }
            Stored::BC32 | Stored::C32 => {
                type $T = ::num_complex::Complex<u16>;
                $body
            }
            Stored::C64 => {
                type $T = ::num_complex::Complex<f32>;
                $body
            }
            Stored::C128 => {
                type $T = ::num_complex::Complex<f64>;
                $body
            }
            _ => {
                type $T = u8;
                $body
            }
        }
    }};
}

pub(crate) use {by_storage, by_width};
