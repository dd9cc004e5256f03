//! From an element type to a Rust type, once for a whole tensor.

/// Evaluates `$body` with `$T` as the type that stores a `Scalar`. Booleans and narrow floats are unsigned codes.
///
/// After `real:` the scalar is not complex, and after `integer:` it is stored as an integer.
#[macro_export]
macro_rules! with_storage {
    (integer: $scalar:expr, $T:ident => $body:expr) => {
        match ($scalar.is_signed(), $scalar.size()) {
            (true, 1) => $crate::with_storage!(@ $T = i8, $body),
            (true, 2) => $crate::with_storage!(@ $T = i16, $body),
            (true, 4) => $crate::with_storage!(@ $T = i32, $body),
            (true, _) => $crate::with_storage!(@ $T = i64, $body),
            (false, 1) => $crate::with_storage!(@ $T = u8, $body),
            (false, 2) => $crate::with_storage!(@ $T = u16, $body),
            (false, 4) => $crate::with_storage!(@ $T = u32, $body),
            (false, _) => $crate::with_storage!(@ $T = u64, $body),
        }
    };
    (real: $scalar:expr, $T:ident => $body:expr) => {
        match $scalar {
            ::scalar::Scalar::F32 => $crate::with_storage!(@ $T = f32, $body),
            ::scalar::Scalar::F64 => $crate::with_storage!(@ $T = f64, $body),
            other => $crate::with_storage!(integer: other, $T => $body),
        }
    };
    (@ $T:ident = $stored:ty, $body:expr) => {{
        type $T = $stored;
        $body
    }};
    ($scalar:expr, $T:ident => $body:expr) => {
        match $scalar {
            ::scalar::Scalar::BC32 | ::scalar::Scalar::C32 => {
                $crate::with_storage!(@ $T = ::num_complex::Complex<u16>, $body)
            }
            ::scalar::Scalar::C64 => $crate::with_storage!(@ $T = ::num_complex::Complex<f32>, $body),
            ::scalar::Scalar::C128 => $crate::with_storage!(@ $T = ::num_complex::Complex<f64>, $body),
            real => $crate::with_storage!(real: real, $T => $body),
        }
    };
}

/// Evaluates `$body` with `$T` as a plain type of `$width` bytes, for code that only moves elements.
#[macro_export]
macro_rules! with_width {
    ($width:expr, $T:ident => $body:expr) => {
        $crate::with_width!($width, $T => $body; 1 2 4 8 16)
    };
    ($width:expr, $T:ident => $body:expr; $($bytes:literal)*) => {
        match $width {
            $($bytes => $crate::with_storage!(@ $T = [u8; $bytes], $body),)*
            other => unreachable!("no element has {other} bytes"),
        }
    };
}
