use scalar::Number;

use super::*;
use crate::testing::{Random, Sample, check, indices, on_every_level};
use crate::view::row_major;

const PLAIN: Window =
    Window { size: 1, stride: 1, base_dilation: 1, window_dilation: 1, padding_low: 0 };

fn fold_in_runs<T: Copy>(init: Option<T>, terms: &[T], op: fn(T, T) -> T) -> T {
    let fold = |(number, run): (usize, &[T])| {
        init.filter(|_| number == 0).into_iter().chain(run.iter().copied()).reduce(op)
    };
    let results: Vec<T> = terms.chunks(256).enumerate().filter_map(fold).collect();
    if results.len() == 1 { results[0] } else { fold_in_runs(None, &results, op) }
}

/// Checks every `step`-th window against the definition.
fn assert_window_is_right(
    random: &mut Random,
    input: &[usize],
    windows: &[Window],
    shape: &[usize],
    step: usize,
) {
    type Body = fn(f32, f32) -> f32;
    let bodies: [(Binary, Body); 3] = [
        (Binary::Add, |a, b| a + b),
        (Binary::Maximum, f32::max),
        (Binary::Subtract, |a, b| a - b),
    ];
    // A maximum would hide a wrong order, which is what large windows test.
    let (op, body) =
        if input.iter().any(|&size| size > 10_000) { bodies[2] } else { random.pick(&bodies) };
    let init = random.pick(&[0.0_f32, 0.0, 0.3]);
    let operand = Sample::new(random, input, 4, |random, element| {
        random.number(Scalar::F32, usize::MAX, element)
    });
    let taps: Vec<_> =
        indices(&windows.iter().map(|window| window.size).collect::<Vec<_>>()).collect();
    let term = |index: &[usize], tap: &[usize]| {
        let at = windows.iter().enumerate().map(|(axis, window)| {
            let at = (index[axis] * window.stride + tap[axis] * window.window_dilation) as i64
                - window.padding_low;
            let at =
                usize::try_from(at).ok().filter(|at| at.is_multiple_of(window.base_dilation))?;
            Some(at / window.base_dilation).filter(|&at| at < input[axis])
        });
        let number = at
            .collect::<Option<Vec<_>>>()
            .map_or(Number::Float(init.into()), |at| Scalar::F32.read(operand.element(&at)));
        number.parts().0 as f32
    };
    let window = |index: Vec<usize>| {
        fold_in_runs(
            Some(init),
            &taps.iter().map(|tap| term(&index, tap)).collect::<Vec<_>>(),
            body,
        )
    };
    let expected: Vec<u32> = indices(shape).step_by(step).map(window).map(f32::to_bits).collect();
    on_every_level(|level| {
        let mut result = vec![0_u32; shape.iter().product()];
        let op = ReduceWindow { op, scalar: Scalar::F32, windows };
        assert!(op.run(
            level,
            operand.view(),
            bytemuck::bytes_of(&init),
            shape,
            bytemuck::cast_slice_mut(&mut result)
        ));
        assert!(result.iter().step_by(step).eq(&expected), "{op:?}");
    });
}

#[test]
fn windows_match_their_definition() {
    check(200, |random| {
        let input = random.shape(3, 7);
        let mut window = |_| {
            let [stride, base_dilation, window_dilation] =
                [(); 3].map(|()| random.pick(&[1, 1, 2, 3]));
            Window {
                size: 1 + random.below(3),
                stride,
                base_dilation,
                window_dilation,
                padding_low: random.pick(&[0, 0, 1, 2, -2]),
            }
        };
        let windows: Vec<_> = input.iter().map(&mut window).collect();
        let shape: Vec<_> = input.iter().map(|_| random.size(4)).collect();
        assert_window_is_right(random, &input, &windows, &shape, 1);
    });
}

#[test]
fn large_windows_and_results_match_their_definition() {
    check(12, |random| {
        let (input, size, shape) = random.pick(&[
            ([20, 30], [16, 16], [3, 2]),
            ([40, 30], [33, 17], [2, 3]),
            ([3, 2500], [2, 2], [2, 2499]),
        ]);
        assert_window_is_right(
            random,
            &input,
            &size.map(|size| Window { size, ..PLAIN }),
            &shape,
            5,
        );
    });
}

#[test]
fn short_cumulative_windows_match_their_definition() {
    check(40, |random| {
        let size = random.pick(&[2, 9, 40, 256]);
        let (mut shape, mut windows, axis) =
            ([1 + random.below(2); 2], [PLAIN; 2], random.below(2));
        shape[axis] = size;
        windows[axis] = Window { size, padding_low: random.pick(&[0, size as i64 - 1]), ..PLAIN };
        assert_window_is_right(random, &shape, &windows, &shape, 1 + size / 20);
    });
}

#[test]
fn long_cumulative_windows_give_the_reduction_of_each_beginning() {
    for (size, width) in [(257, 1), (768, 3), (769, 1), (66_100, 1), (65_800, 2)] {
        let terms: Vec<f32> = (0..size * width).map(|at| 1.0 / (at % 97 + 3) as f32).collect();
        for is_reversed in [false, true] {
            let padding_low = if is_reversed { 0 } else { size as i64 - 1 };
            let windows = [Window { size, padding_low, ..PLAIN }, PLAIN];
            let op = ReduceWindow { op: Binary::Subtract, scalar: Scalar::F32, windows: &windows };
            let (shape, mut result) = ([size, width], vec![0.0_f32; terms.len()]);
            let strides = row_major(&shape);
            let bytes = bytemuck::cast_slice(&terms);
            let operand = View { bytes, offset: 0, shape: &shape, strides: &strides };
            let (init, out) = (bytemuck::bytes_of(&0_f32), bytemuck::cast_slice_mut(&mut result));
            assert!(op.run(Level::best(), operand, init, &shape, out));

            let at =
                |step: usize| (if is_reversed { size - 1 - step } else { step } + 1) * width - 1;
            let body: fn(f32, f32) -> f32 = if is_reversed { |a, b| b - a } else { |a, b| a - b };
            for count in [1, 256, 257, 513, 65_536, 65_537, 65_793, size].map(|it| it.min(size)) {
                let beginning: Vec<f32> = (0..count).map(|step| terms[at(step)]).collect();
                let expected = fold_in_runs(Some(0.0), &beginning, body);
                assert_eq!(result[at(count - 1)], expected, "{count} of {size} {is_reversed}");
            }
        }
    }
}

#[test]
#[ignore = "takes 20 s in a debug build"]
fn windows_with_runs_of_runs_match_their_definition() {
    check(1, |random| {
        let window = Window { size: 66_000, ..PLAIN };
        assert_window_is_right(random, &[66_299], &[window], &[300], 299);
        assert_window_is_right(random, &[66_000], &[window], &[1], 1);
    });
}
