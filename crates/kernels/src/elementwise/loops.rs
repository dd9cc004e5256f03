//! The shapes of loop that the kernels share.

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

pub(super) use {map, zip};
