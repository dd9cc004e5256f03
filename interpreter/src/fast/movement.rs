//! The layout ops that a view cannot express.

use dialect::ops::layout::Kept;
use kernels::copy::{to_dense, to_strided};
use kernels::simd::Level;
use kernels::view::{PerAxis, View, row_major};
use scalar::Scalar;

use super::operand::{Operand, Window};
use crate::Layout;

const IOTA_CHUNK: usize = 512;
/// Past a page, the processor fetches ahead by itself.
const MAX_WARMED: usize = 4096;
/// A longer copy is worth sharing between threads.
const MAX_PLAIN_COPY: usize = 1 << 16;

pub(super) enum Movement {
    /// The result has the same bytes, whatever its type.
    Copy,
    /// Of one dimension.
    Iota,
    Concatenate {
        dimension: usize,
    },
    /// Without an entry, nothing of the operand is left.
    Pad(Option<Vec<Kept>>),
    DynamicSlice,
    /// The result holds the first operand already, which is not read.
    UpdateSlice,
}

impl Movement {
    /// `bytes` gives an operand's whole variable.
    pub(super) fn run<'a>(
        &self,
        operands: &'a [Operand],
        bytes: impl Fn(&Operand) -> &'a [u8],
        result: &Layout,
        out: &mut [u8],
    ) {
        let (level, width) = (Level::best(), result.scalar.size());
        let view = |operand: &'a Operand| operand.window().view(bytes(operand));
        let starts = |indices: &[Operand], outer: &[usize], inner: &[usize]| -> PerAxis<usize> {
            let start = |(axis, index): (usize, &Operand)| {
                start_index(index.window(), bytes(index)).min(outer[axis] - inner[axis])
            };
            indices.iter().enumerate().map(start).collect()
        };
        let strides = row_major(&result.shape);
        let offset_at = |index: &[usize]| {
            index
                .iter()
                .zip(&strides)
                .map(|(position, &stride)| position * stride as usize)
                .sum::<usize>()
        };
        // Loops slice and update a few rows on each trip, where setting up a strided copy would cost more than copying.
        let is_one_run = |inner: &[usize], outer: &[usize]| {
            let mut pairs = inner.iter().zip(outer).skip_while(|&(&inner, _)| inner == 1).skip(1);
            inner.iter().product::<usize>() * width <= MAX_PLAIN_COPY
                && pairs.all(|(inner, outer)| inner == outer)
        };
        match self {
            Movement::Copy => {
                to_dense(level, operands[0].window().scalar.size(), view(&operands[0]), out)
            }
            Movement::Iota => iota(result.scalar, out),
            Movement::Concatenate { dimension } => {
                let mut offset = 0;
                for part in operands.iter().map(view) {
                    to_strided(level, width, part, out, offset, &strides);
                    offset += part.shape[*dimension] * strides[*dimension] as usize;
                }
            }
            Movement::Pad(kept) => {
                let (source, padding) =
                    (operands[0].window(), operands[1].window().broadcast(&[], &result.shape));
                to_dense(level, width, padding.view(bytes(&operands[1])), out);
                if let Some(kept) = kept {
                    let part = source.kept(kept);
                    let steps: PerAxis<isize> = kept
                        .iter()
                        .zip(&strides)
                        .map(|(kept, stride)| kept.stride as isize * stride)
                        .collect();
                    to_strided(
                        level,
                        width,
                        part.view(bytes(&operands[0])),
                        out,
                        offset_at(&kept.iter().map(|kept| kept.target).collect::<PerAxis<_>>()),
                        &steps,
                    );
                }
            }
            Movement::DynamicSlice => {
                let source = operands[0].window();
                let offset = source
                    .offset_at(starts(&operands[1..], &source.shape, &result.shape).into_iter());
                let slice = View { offset, shape: &result.shape, ..view(&operands[0]) };
                match source.is_contiguous() && is_one_run(&result.shape, &source.shape) {
                    true => {
                        let (run, rest) = slice.bytes[offset * width..].split_at(out.len());
                        out.copy_from_slice(run);
                        warm_next(rest, run.len());
                    }
                    false => to_strided(level, width, slice, out, 0, &strides),
                }
            }
            Movement::UpdateSlice => {
                let (update, length) = (view(&operands[1]), operands[1].window().count() * width);
                let offset = offset_at(&starts(&operands[2..], &result.shape, update.shape));
                match operands[1].window().is_contiguous()
                    && is_one_run(update.shape, &result.shape)
                {
                    true => {
                        let (run, rest) = out[offset * width..].split_at_mut(length);
                        run.copy_from_slice(&update.bytes[update.offset * width..][..length]);
                        warm_next(rest, length);
                    }
                    false => to_strided(level, width, update, out, offset, &strides),
                }
            }
        }
    }
}

/// The next trip of a loop most likely wants the run that follows this one.
fn warm_next(rest: &[u8], length: usize) {
    kernels::tile::warm(&rest[..length.min(rest.len()).min(MAX_WARMED)]);
}

/// Zero for a negative index.
fn start_index(window: &Window, bytes: &[u8]) -> usize {
    let bytes = &bytes[window.offset * window.scalar.size()..][..window.scalar.size()];
    let index = match window.scalar {
        Scalar::I32 => bytemuck::pod_read_unaligned::<i32>(bytes).into(),
        Scalar::I64 => bytemuck::pod_read_unaligned::<i64>(bytes).into(),
        other => other.read(bytes).as_integer().unwrap_or(0),
    };
    usize::try_from(index.max(0)).unwrap_or(usize::MAX)
}

fn iota(scalar: Scalar, out: &mut [u8]) {
    let convert =
        kernels::elementwise::convert(Scalar::I64, scalar).expect("every type converts from i64");
    let mut positions = [0_i64; IOTA_CHUNK];
    for (chunk, out) in out.chunks_mut(IOTA_CHUNK * scalar.size()).enumerate() {
        let positions = &mut positions[..out.len() / scalar.size()];
        positions
            .iter_mut()
            .zip((chunk * IOTA_CHUNK) as i64..)
            .for_each(|(place, position)| *place = position);
        convert.run(bytemuck::cast_slice(positions), out);
    }
}
