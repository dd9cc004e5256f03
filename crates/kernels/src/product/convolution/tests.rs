use scalar::Scalar;

use super::*;
use crate::product::tests::{Pair, awkward_factor, placed};
use crate::testing::{Random, Sample, check, indices};

struct Sizes {
    images: usize,
    groups: usize,
    features: usize,
    outputs: usize,
    rank: usize,
    most_pixels: usize,
}

fn assert_convolution_is_right(random: &mut Random, sizes: Sizes) {
    let pair = Pair::random(random);
    assert_convolution_of_samples_is_right(random, sizes, pair, |random, shape| {
        pair.sample(random, shape)
    });
}

fn assert_convolution_of_samples_is_right(
    random: &mut Random,
    Sizes { images, groups, features, outputs, rank, most_pixels }: Sizes,
    pair: Pair,
    sample: impl Fn(&mut Random, &[usize]) -> Sample,
) {
    // Each order lists the two feature or batch dimensions first; the plain one is features-last.
    let [input, kernel, output] =
        [[0, rank + 1], [rank, rank + 1], [0, rank + 1]].map(|[first, second]| {
            let shuffled = random.permutation(rank + 2);
            let spatial = (0..rank + 2).filter(|&axis| axis != first && axis != second);
            [first, second]
                .into_iter()
                .chain(spatial)
                .map(|axis| shuffled[axis])
                .collect::<Vec<_>>()
        });
    let (feature_group_count, batch_group_count) =
        if random.one_in(3) { (1, groups) } else { (groups, 1) };
    let mut input_sizes = vec![images * batch_group_count, features * feature_group_count];
    let (mut kernel_sizes, mut output_sizes) =
        (vec![features, groups * outputs], vec![images, groups * outputs]);
    let mut spatial = Vec::new();
    for axis in 2..rank + 2 {
        let [stride, lhs_dilation, rhs_dilation] = [(); 3].map(|()| random.pick(&[1, 1, 1, 2, 3]));
        let [padding_low, padding_high] = [(); 2].map(|()| random.below(5) as i64 - 1);
        let (pixels, taps) = (random.size(most_pixels), 1 + random.below(3));
        let padded = ((pixels * lhs_dilation).saturating_sub(lhs_dilation - 1)) as i64
            + padding_low
            + padding_high;
        let slack = padded - ((taps - 1) * rhs_dilation + 1) as i64;
        input_sizes.push(pixels);
        kernel_sizes.push(taps);
        output_sizes.push(usize::try_from(slack).map_or(0, |slack| slack / stride + 1));
        let (input_dimension, kernel_dimension, output_dimension) =
            (input[axis], kernel[axis], output[axis]);
        let reversed = random.one_in(5);
        spatial.push(Spatial {
            input_dimension,
            kernel_dimension,
            output_dimension,
            stride,
            padding_low,
            lhs_dilation,
            rhs_dilation,
            reversed,
        });
    }
    let lhs = sample(random, &placed(&input, &input_sizes));
    let rhs = sample(random, &placed(&kernel, &kernel_sizes));
    let shape = placed(&output, &output_sizes);

    let terms: Vec<_> = indices(&[&kernel_sizes[2..], &[features]].concat()).collect();
    let mut expected = Vec::new();
    for index in indices(&shape) {
        let (image, out) = (index[output[0]], index[output[1]]);
        let group = out / outputs;
        expected.extend(pair.sum(terms.iter().map(|term| {
            let (tap, feature) = (&term[..rank], term[rank]);
            let first = [
                image + group % batch_group_count * images,
                feature + group % feature_group_count * features,
            ];
            let pixel = spatial.iter().enumerate().map(|(axis, s)| {
                let at = (index[s.output_dimension] * s.stride + tap[axis] * s.rhs_dilation) as i64
                    - s.padding_low;
                let at = usize::try_from(at).ok().filter(|at| at.is_multiple_of(s.lhs_dilation))?
                    / s.lhs_dilation;
                (at < input_sizes[axis + 2]).then_some(at)
            });
            let at: Option<Vec<_>> = first.map(Some).into_iter().chain(pixel).collect();
            let flipped = |axis: usize| {
                if spatial[axis].reversed {
                    kernel_sizes[axis + 2] - 1 - tap[axis]
                } else {
                    tap[axis]
                }
            };
            let weight: Vec<_> = [feature, out].into_iter().chain((0..rank).map(flipped)).collect();
            let weight = rhs.element(&placed(&kernel, &weight));
            (at.map(|at| lhs.element(&placed(&input, &at))), weight)
        })));
    }
    let convolution = Convolution {
        input_batch_dimension: input[0],
        input_feature_dimension: input[1],
        kernel_input_feature_dimension: kernel[0],
        kernel_output_feature_dimension: kernel[1],
        output_batch_dimension: output[0],
        output_feature_dimension: output[1],
        spatial: &spatial,
        feature_group_count,
        batch_group_count,
    };
    pair.assert_gives(&expected, |level, types, result, epilogue| {
        convolution.run(level, types, [lhs.view(), rhs.view()], &shape, result, epilogue);
    });
}

#[test]
fn a_convolution_matches_its_definition_for_any_attributes() {
    check(300, |random| {
        let (rank, groups) = (random.below(4), random.pick(&[1, 1, 2, 4]));
        let [images, features, outputs] = [2, 3, 4].map(|most| random.size(most));
        assert_convolution_is_right(
            random,
            Sizes { images, groups, features, outputs, rank, most_pixels: 8 - 2 * rank },
        );
    });
}

#[test]
fn a_convolution_matches_its_definition_with_many_features() {
    check(40, |random| {
        let (groups, features, outputs) =
            random.pick(&[(1, 333, 2), (2, 280, 1), (75, 1, 1), (21, 2, 2), (1, 2, 70)]);
        let rank = 1 + random.below(2);
        assert_convolution_is_right(
            random,
            Sizes { images: 1, groups, features, outputs, rank, most_pixels: 4 },
        );
    });
}

#[test]
fn holes_are_left_out_only_where_that_changes_no_bit() {
    check(150, |random| {
        let sizes =
            Sizes { images: 1, groups: 1, features: 1, outputs: 2, rank: 2, most_pixels: 4 };
        assert_convolution_of_samples_is_right(
            random,
            sizes,
            Pair(Scalar::F32, Scalar::F32),
            |random, shape| {
                Sample::new(random, shape, 4, |random, to| {
                    to.copy_from_slice(&awkward_factor(random, 30).to_ne_bytes())
                })
            },
        );
    });
}

#[test]
fn a_convolution_matches_its_definition_along_lines() {
    check(120, |random| {
        let (rank, groups) = random.pick(&[(1, 1), (1, 2), (1, 5), (1, 1), (2, 1)]);
        let [images, features, outputs] = [3 - rank, 2, 2].map(|most| 1 + random.below(most));
        let sizes =
            Sizes { images, groups, features, outputs, rank, most_pixels: [90, 24][rank - 1] };
        assert_convolution_is_right(random, sizes);
    });
}
