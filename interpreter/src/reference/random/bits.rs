//! How `rng_bit_generator` lays out blocks of random bits, and keeps its state. Both are as in XLA.

use std::cell::LazyCell;

use dialect::ops::random::RngAlgorithm;
use kernels::random::{join, philox, threefry};
use scalar::Number;

use crate::{Layout, Tensor};

/// The next state and the output. The algorithm takes a state of this size.
pub(crate) fn rng_bit_generator(
    algorithm: RngAlgorithm,
    state: &Tensor,
    output: &Layout,
) -> [Tensor; 2] {
    let mut next = Tensor::from_bytes(state.scalar(), state.shape(), state.bytes());
    let State { key, counter } = State::advance(algorithm, next.bytes_mut(), output);
    let pair = |index: usize| threefry(key, (counter as u64).wrapping_add(index as u64));
    let four = |index: usize| philox(key, counter.wrapping_add(index as u128));
    let wide = |words: &[u32]| join(words[0], words[1]);
    let pairs = LazyCell::new(|| Pairs::of(&output.shape));
    let bits = fill(output, |position| match (algorithm, output.scalar.bits()) {
        (RngAlgorithm::ThreeFry, 64) => wide(&pair(position)),
        (RngAlgorithm::ThreeFry, _) => {
            let (index, half) = pairs.locate(position);
            pair(index)[half].into()
        }
        (RngAlgorithm::Philox, 64) => wide(&four(position / 2)[position % 2 * 2..]),
        (RngAlgorithm::Philox, _) => four(position / 4)[position % 4].into(),
    });
    [next, bits]
}

pub(crate) struct State {
    pub(crate) key: u64,
    /// Of the first block. Threefry takes its low half.
    pub(crate) counter: u128,
}

impl State {
    /// Reads a stored state, and moves it on by the blocks that `output` takes.
    pub(crate) fn advance(algorithm: RngAlgorithm, stored: &mut [u8], output: &Layout) -> State {
        let mut words: Vec<u64> = bytemuck::pod_collect_to_vec(stored);
        let (key, count) = (words[0], output.count());
        let counter = u128::from(words[1]) | u128::from(*words.get(2).unwrap_or(&key)) << 64;
        let blocks = match (algorithm, output.scalar.bits()) {
            (RngAlgorithm::ThreeFry, 64) => count,
            (RngAlgorithm::ThreeFry, _) => Pairs::of(&output.shape).count,
            (RngAlgorithm::Philox, 64) => count.div_ceil(2),
            (RngAlgorithm::Philox, _) => count.div_ceil(4),
        };
        let next = counter.wrapping_add(blocks as u128);
        words[1] = next as u64;
        if let (RngAlgorithm::Philox, Some(high)) = (algorithm, words.get_mut(2)) {
            *high = (next >> 64) as u64;
        }
        stored.copy_from_slice(bytemuck::cast_slice(&words));
        State { key, counter }
    }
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
pub(crate) struct Pairs {
    /// The size of that dimension, and the number of elements in one step along it.
    size: usize,
    pub(crate) stride: usize,
    pub(crate) count: usize,
}

impl Pairs {
    pub(crate) fn of(shape: &[usize]) -> Pairs {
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

    /// Whether each pair is two elements that follow each other, with none left over in between.
    pub(crate) fn are_adjacent(&self) -> bool {
        self.stride == 1 && (self.size.is_multiple_of(2) || self.count == self.size.div_ceil(2))
    }

    /// The pair that holds the element at `position`, and which of the two it is.
    pub(crate) fn locate(&self, position: usize) -> (usize, usize) {
        let (line, inner) = (position / self.stride, position % self.stride);
        let (outer, index) = (line / self.size, line % self.size);
        ((outer * self.size.div_ceil(2) + index / 2) * self.stride + inner, index % 2)
    }
}
