//! The copy of short runs, without a call.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// Evaluates `$body` with `$copy` as a function that copies runs of `$len` bytes.
macro_rules! with_run_copy {
    ($len:expr, $copy:ident => $body:expr) => {
        $crate::copy::with_run_copy!($len, $copy => $body; 4 8 16 32 64 128)
    };
    ($len:expr, $copy:ident => $body:expr; $($bytes:literal)*) => {
        match $len {
            $(len if ($bytes..=2 * $bytes).contains(&len) => {
                let $copy = $crate::copy::copy_ends::<$bytes>;
                $body
            })*
            _ => {
                let $copy = |from: &[u8], to: &mut [u8]| to.copy_from_slice(from);
                $body
            }
        }
    };
}
pub(crate) use with_run_copy;

/// Copies the first and the last `N` bytes, which may overlap.
#[inline(always)]
pub(crate) fn copy_ends<const N: usize>(from: &[u8], to: &mut [u8]) {
    let last = from.len() - N;
    to[..N].copy_from_slice(&from[..N]);
    to[last..][..N].copy_from_slice(&from[last..][..N]);
}

#[inline(always)]
pub(crate) fn copy_run<T: Pod>(from: &[T], to: &mut [T]) {
    with_run_copy!(size_of_val(from), copy => copy(cast_slice(from), cast_slice_mut(to)));
}
