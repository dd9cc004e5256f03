//! Copies whose innermost axes are short, as between the layouts of an image or of a state of qubits.
//!
//! Loops over such axes would cost more than their elements, so a table says where each element of a run comes from.

use super::CopyAxis;
use crate::parallel;
use crate::view::{Axis, PerAxis, count, offset_of};

/// The most elements of a run.
const RUN: usize = 512;
/// Fewer elements do not pay for the table.
const LEAST_ELEMENTS: usize = 4 * RUN;

/// Copies to a target whose `axes` are dense. Returns false, and does nothing, if they are not or if it is small.
pub(super) fn try_copy<T: Copy + Send + Sync>(
    source: &[T],
    origin: usize,
    target: &mut [T],
    axes: &[CopyAxis],
) -> bool {
    let dense = |len: usize, axis: &CopyAxis| (axis.to == len as isize).then_some(len * axis.size);
    let Some(len) = axes.iter().rev().try_fold(1, dense).filter(|&len| len >= LEAST_ELEMENTS)
    else {
        return false;
    };
    // A run has all of the axes inside `cut`, and some steps along it.
    let cut = axes.iter().position(|axis| axis.to as usize <= RUN).expect("the last stride is one");
    let (step, line) = (axes[cut].to as usize, axes[cut].to as usize * axes[cut].size);
    let steps = (RUN / step).min(axes[cut].size);
    let mut table = vec![0];
    for (index, axis) in axes.iter().enumerate().skip(cut).rev() {
        let inner = table.len();
        for at in inner..inner * if index == cut { steps } else { axis.size } {
            table.push(table[at - inner] + axis.from);
        }
    }
    let outer: PerAxis<Axis> =
        axes[..cut].iter().map(|axis| Axis { size: axis.size, stride: axis.from }).collect();
    debug_assert_eq!(count(&outer) * line, len);
    parallel::for_each_chunk(&mut target[..len], step, len / 3, &|mut start, mut chunk| {
        while !chunk.is_empty() {
            let (number, within) = (start / line, start % line);
            let first = origin as isize
                + offset_of(&outer, number)
                + (within / step) as isize * axes[cut].from;
            let run;
            (run, chunk) = chunk.split_at_mut(chunk.len().min(table.len()).min(line - within));
            for (to, distance) in run.iter_mut().zip(&table) {
                *to = source[(first + distance) as usize];
            }
            start += run.len();
        }
    });
    true
}
