//! The shapes of loop that the kernels share, and the step from an element type to its Rust type.

/// Evaluates `$body` with `$name` as the Rust type that stores `$scalar`.
macro_rules! with_storage {
    ($scalar:expr, $name:ident => $body:expr) => {
        match $scalar {
            Scalar::BC32 | Scalar::C32 => { type $name = num_complex::Complex<u16>; $body }
            Scalar::C64 => { type $name = num_complex::Complex<f32>; $body }
            Scalar::C128 => { type $name = num_complex::Complex<f64>; $body }
            real => $crate::elementwise::loops::with_real_storage!(real, $name => $body),
        }
    };
}

/// The same for a type that is not complex.
macro_rules! with_real_storage {
    ($scalar:expr, $name:ident => $body:expr) => {
        match $scalar {
            Scalar::F32 => { type $name = f32; $body }
            Scalar::F64 => { type $name = f64; $body }
            other => $crate::elementwise::loops::with_integer_storage!(other, $name => $body),
        }
    };
}

/// The same for a type that is stored as an integer.
macro_rules! with_integer_storage {
    ($scalar:expr, $name:ident => $body:expr) => {
        match ($scalar.is_signed(), $scalar.size()) {
            (true, 1) => {
                type $name = i8;
                $body
            }
            (true, 2) => {
                type $name = i16;
                $body
            }
            (true, 4) => {
                type $name = i32;
                $body
            }
            (true, _) => {
                type $name = i64;
                $body
            }
            (false, 1) => {
                type $name = u8;
                $body
            }
            (false, 2) => {
                type $name = u16;
                $body
            }
            (false, 4) => {
                type $name = u32;
                $body
            }
            (false, _) => {
                type $name = u64;
                $body
            }
        }
    };
}

/// Writes `$value` for each element of one operand. A macro, since a closure might not be compiled for the level.
macro_rules! map {
    ($operands:ident, $out:ident, |$x:ident: $from:ty| -> $to:ty $value:block) => {{
        let out: &mut [$to] = bytemuck::cast_slice_mut($out);
        let operand: &[$from] = &bytemuck::cast_slice($operands[0])[..out.len()];
        for (out, &$x) in out.iter_mut().zip(operand) {
            *out = $value;
        }
    }};
}

/// The same for several operands, with a loop for each choice of those that are a single element.
macro_rules! zip {
    ($operands:ident, $out:ident, |$($x:ident: $from:ty),+| -> $to:ty $value:block) => {{
        let out: &mut [$to] = bytemuck::cast_slice_mut($out);
        let [$($x),+] = $operands;
        $(let $x: &[$from] = bytemuck::cast_slice($x);)+
        $crate::elementwise::loops::zip!(@choose out $value [$($x)+] [])
    }};
    (@choose $out:ident $value:block [$x:ident $($rest:ident)*] [$($whole:ident)*]) => {
        if let [$x] = *$x {
            $crate::elementwise::loops::zip!(@choose $out $value [$($rest)*] [$($whole)*])
        } else {
            let $x = &$x[..$out.len()];
            $crate::elementwise::loops::zip!(@choose $out $value [$($rest)*] [$($whole)* $x])
        }
    };
    (@choose $out:ident $value:block [] []) => {{
        let value = $value;
        match $out {
            [only] => *only = value,
            _ => $crate::elementwise::loops::fill($out, value),
        }
    }};
    (@choose $out:ident $value:block [] [$($whole:ident)+]) => {{
        let mut index = 0;
        while index < $out.len() {
            $(let $whole = $whole[index];)+
            $out[index] = $value;
            index += 1;
        }
    }};
}

/// Out of line, so that the kernels share it.
#[inline(never)]
pub(super) fn fill<T: Copy>(out: &mut [T], value: T) {
    out.fill(value);
}

pub(super) use {map, with_integer_storage, with_real_storage, with_storage, zip};
