//! How `rng_bit_generator` lays out blocks of random bits, and keeps its state. Both are as in XLA.

use dialect::ops::random::RngAlgorithm;
use scalar::Number;

use super::generators::{join, philox, threefry};
use crate::{Layout, Tensor};

/// The next state and the output. The algorithm takes a state of this size.
pub(crate) fn rng_bit_generator(
    algorithm: RngAlgorithm,
    state: &Tensor,
    output: &Layout,
) -> [Tensor; 2] {
    let mut words: Vec<u64> = bytemuck::pod_collect_to_vec(state.bytes());
    let (key, is_wide, count) = (words[0], output.scalar.bits() == 64, output.count());
    let bits = match algorithm {
        RngAlgorithm::ThreeFry => {
            let counter = words[1];
            let block = |index: usize| threefry(key, counter.wrapping_add(index as u64));
            if is_wide {
                words[1] = counter.wrapping_add(count as u64);
                fill(output, |position| join(block(position)[0], block(position)[1]))
            } else {
                let pairs = Pairs::of(&output.shape);
                words[1] = counter.wrapping_add(pairs.count as u64);
                fill(output, |position| {
                    let (pair, half) = pairs.locate(position);
                    block(pair)[half].into()
                })
            }
        }
        RngAlgorithm::Philox => {
            let counter = u128::from(words[1]) | u128::from(*words.get(2).unwrap_or(&key)) << 64;
            let per_block = if is_wide { 2 } else { 4 };
            let next = counter.wrapping_add(count.div_ceil(per_block) as u128);
            words[1..]
                .iter_mut()
                .zip([next, next >> 64])
                .for_each(|(word, half)| *word = half as u64);
            fill(output, |position| {
                let block = philox(key, counter.wrapping_add((position / per_block) as u128));
                let place = position % per_block;
                if is_wide {
                    join(block[2 * place], block[2 * place + 1])
                } else {
                    block[place].into()
                }
            })
        }
    };
    [Tensor::from_bytes(state.scalar(), state.shape(), bytemuck::cast_slice(&words)), bits]
}

/// Each element takes the low bits of its word.
fn fill(layout: &Layout, word: impl Fn(usize) -> u64) -> Tensor {
    let (scalar, mut tensor) = (layout.scalar, Tensor::zeros(layout.scalar, &layout.shape));
    for (position, element) in tensor.bytes_mut().chunks_exact_mut(scalar.size()).enumerate() {
        let code = word(position) & u64::MAX >> (u64::BITS - scalar.bits());
        match scalar.is_float() {
            true => element.copy_from_slice(&code.to_le_bytes()[..scalar.size()]),
            false => scalar.write(Number::Integer(code.into()), element),
        }
    }
    tensor
}

/// Neighbours along one dimension, which share a block of Threefry.
struct Pairs {
    /// The size of that dimension, and the number of elements in one step along it.
    size: usize,
    stride: usize,
    count: usize,
}

impl Pairs {
    fn of(shape: &[usize]) -> Pairs {
        let first_largest = || shape.iter().position(|size| Some(size) == shape.iter().max());
        let Some(axis) = shape.iter().position(|size| size % 2 == 0).or_else(first_largest) else {
            return Pairs { size: 1, stride: 1, count: 1 };
        };
        let (size, stride) = (shape[axis], shape[axis + 1..].iter().product());
        Pairs {
            size,
            stride,
            count: shape[..axis].iter().product::<usize>() * size.div_ceil(2) * stride,
        }
    }

    /// The pair that holds the element at `position`, and which of the two it is.
    fn locate(&self, position: usize) -> (usize, usize) {
        let (line, inner) = (position / self.stride, position % self.stride);
        let (outer, index) = (line / self.size, line % self.size);
        ((outer * self.size.div_ceil(2) + index / 2) * self.stride + inner, index % 2)
    }
}
