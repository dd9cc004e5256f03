//! `rng_bit_generator`, for outputs whose elements are whole bytes.

use dialect::ops::random::RngAlgorithm;
use kernels::budget::Block;
use kernels::copy::to_dense;
use kernels::random::{fill_philox, fill_threefry};
use kernels::simd::Level;
use kernels::view::View;
use kernels::with_width;
use scalar::Scalar;

use crate::Layout;
use crate::reference::random::{Pairs, State};

pub(super) fn accepts(state: Scalar, results: &[Layout]) -> bool {
    state == results[0].scalar && results[1].scalar.bits() >= 8 && results[1].count() > 0
}

pub(super) fn generate(
    algorithm: RngAlgorithm,
    state: View,
    layouts: &[Layout],
    results: &mut [&mut [u8]],
) {
    let ([next, output], layout) = (results, &layouts[1]) else {
        unreachable!("the op has two results")
    };
    to_dense(Level::best(), layouts[0].scalar.size(), state, next);
    let state = State::advance(algorithm, next, layout);
    let fill = |words: &mut [u8]| match algorithm {
        RngAlgorithm::ThreeFry => fill_threefry(state.key, state.counter as u64, words),
        RngAlgorithm::Philox => fill_philox(state.key, state.counter, words),
    };
    let (width, pairs) = (layout.scalar.size(), Pairs::of(&layout.shape));
    let is_in_order = algorithm == RngAlgorithm::Philox || pairs.are_adjacent();
    if width == 8 || width == 4 && is_in_order {
        return fill(output);
    }
    let mut words = Block::zeroed(4 * if is_in_order { layout.count() } else { 2 * pairs.count });
    fill(&mut words);
    with_width!(width, T => {
        // An element is the low end of its word.
        let (parts, step): (&[T], usize) = (bytemuck::cast_slice(&words), 4 / width);
        let (line, step_in_line) = if is_in_order { (layout.count(), step) } else { (pairs.stride, 2 * step) };
        for (number, elements) in bytemuck::cast_slice_mut::<u8, T>(output).chunks_exact_mut(line).enumerate() {
            let (pair, half) = pairs.locate(number * line);
            let parts = parts[(2 * pair + half) * step..].iter().step_by(step_in_line);
            elements.iter_mut().zip(parts).for_each(|(element, part)| *element = *part);
        }
    }; 1 2 4);
}
