use super::*;
use crate::testing::{Random, Sample, check, indices, on_every_level};

#[test]
fn a_copy_matches_a_loop_over_indices() {
    check(300, |random| {
        let width = random.pick(&[1, 2, 4, 8, 16]);
        let shape = match random.below(8) {
            0 => vec![random.below(150), random.below(150)],
            1 => vec![random.below(3), random.below(20_000)],
            2 => vec![5 + random.below(4), 2, 100 + random.below(200), 2 + random.below(2)],
            3..5 => random.shape(3, 20),
            _ => random.shape(6, 4),
        };
        let from = Sample::new(random, &shape, width, Random::bytes);
        let to = Sample::without_overlap(random, &shape, width);
        let mut expected = to.bytes().to_vec();
        for index in indices(&shape) {
            expected[to.position(&index) * width..][..width].copy_from_slice(from.element(&index));
        }
        on_every_level(|level| {
            let mut actual = to.bytes().to_vec();
            to_strided(level, width, from.view(), &mut actual, to.view().offset, to.view().strides);
            assert!(actual == expected);
        });
    });
}

#[test]
#[should_panic(expected = "leaves its buffer")]
fn a_view_outside_its_buffer_is_refused() {
    to_dense(
        Level::best(),
        1,
        View { bytes: &[0; 4], offset: 1, shape: &[3], strides: &[-1] },
        &mut [0; 3],
    );
}
