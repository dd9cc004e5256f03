use std::cmp::Ordering;

use scalar::Number;

use super::*;
use crate::testing::{Random, Sample, check, indices, on_every_level};

fn compare(key: &Key<'_>, a: &[u8], b: &[u8]) -> Ordering {
    let ordering = match (key.scalar.read(a), key.scalar.read(b)) {
        (Number::Float(x), Number::Float(y)) if key.order == FloatOrder::Total => x.total_cmp(&y),
        (Number::Float(x), Number::Float(y)) => {
            x.partial_cmp(&y).unwrap_or(x.is_nan().cmp(&y.is_nan()))
        }
        (x, y) => x.as_integer().cmp(&y.as_integer()),
    };
    if key.descending { ordering.reverse() } else { ordering }
}

#[test]
fn a_sort_matches_a_stable_sort_by_comparison() {
    use Scalar::*;
    check(150, |random| {
        let mut shape = random.shape(2, 3);
        let (axis, len) = (random.below(shape.len() + 1), random.size(40));
        shape.insert(axis, len);
        let scalars: Vec<_> = (0..=random.below(2))
            .map(|_| random.pick(&[F32, F64, BF16, F16, I1, I4, I32, U16, I64, U64]))
            .collect();
        let mut sample = |scalar: &Scalar| {
            Sample::new(random, &shape, scalar.size(), |random, to| random.number(*scalar, 2, to))
        };
        let samples: Vec<_> = scalars.iter().map(&mut sample).collect();
        let mut key = |(sample, &scalar)| {
            let order = random.pick(&[FloatOrder::Total, FloatOrder::NanLast]);
            Key { values: Sample::view(sample), scalar, order, descending: random.one_in(2) }
        };
        let keys: Vec<_> = samples.iter().zip(&scalars).map(&mut key).collect();
        let (width, kept) =
            (random.pick(&[2, 4, 16]), if random.one_in(2) { len } else { random.below(len + 1) });
        let payload = Sample::new(random, &shape, width, Random::bytes);

        let mut result_shape = shape.clone();
        result_shape[axis] = kept;
        let mut expected = Vec::new();
        for index in indices(&result_shape) {
            let mut line: Vec<_> =
                (0..len).map(|at| [&index[..axis], &[at], &index[axis + 1..]].concat()).collect();
            line.sort_by(|a, b| {
                let by_key = keys
                    .iter()
                    .zip(&samples)
                    .map(|(key, values)| compare(key, values.element(a), values.element(b)));
                by_key.fold(Ordering::Equal, Ordering::then)
            });
            expected.extend(payload.element(&line[index[axis]]));
        }
        on_every_level(|_| {
            let mut result = vec![0; expected.len()];
            assert!(sort(
                &keys,
                axis,
                kept,
                &mut [Payload { values: payload.view(), width, result: &mut result }]
            ));
            assert_eq!(result, expected);
        });
    });
}

#[test]
fn a_partial_order_keeps_zeros_in_place_and_refuses_a_nan() {
    let sorted = |values: [f32; 3]| {
        let values =
            View { bytes: bytemuck::cast_slice(&values), offset: 0, shape: &[3], strides: &[1] };
        let key =
            Key { values, scalar: Scalar::F32, order: FloatOrder::Partial, descending: false };
        let mut result = [0_u32; 3];
        let payload = Payload { values, width: 4, result: bytemuck::cast_slice_mut(&mut result) };
        sort(&[key], 0, 3, &mut [payload]).then_some(result)
    };
    assert_eq!(sorted([0.0, -0.0, -1.0]), Some([-1.0, 0.0, -0.0].map(f32::to_bits)));
    assert_eq!(sorted([0.0, f32::NAN, -1.0]), None);
}

#[test]
fn a_list_that_is_split_first_comes_out_sorted() {
    for depth in [1, 64] {
        let mut entries: Vec<u64> = (0..5003).map(|number| number * 1237 % 5003).collect();
        super::sort_in_parts(&mut entries, 200, depth);
        assert!(entries.into_iter().eq(0..5003));
    }
}
