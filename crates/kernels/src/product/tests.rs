use std::sync::Mutex;

use num_complex::Complex;
use scalar::{Number, Scalar};

use super::*;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::testing::{Random, Sample, check, indices, on_every_level};
use crate::view::View;

/// The operand type and the result type of a product.
#[derive(Clone, Copy)]
pub(super) struct Pair(pub Scalar, pub Scalar);

impl Pair {
    pub(super) fn random(random: &mut Random) -> Self {
        use Scalar::*;
        let narrow = [
            (BF16, F32),
            (BF16, BF16),
            (F16, F16),
            (F8E4M3FN, F32),
            (F32, F64),
            (F64, F64),
            (F32, F8E8M0FNU),
        ];
        let integers = [(I8, I32), (I32, I32), (U8, U8), (I4, I4), (I16, I64), (U64, U64)];
        let others =
            [(C64, C64), (C128, C128), (F32, C64), (I1, I1), (I1, I32), (I8, F32), (I32, F32)];
        let (operand, result) = match random.below(5) {
            0 => random.pick(&narrow),
            1 => random.pick(&integers),
            2 => random.pick(&others),
            _ => (F32, F32),
        };
        Self(operand, result)
    }

    pub(super) fn sample(self, random: &mut Random, shape: &[usize]) -> Sample {
        let rarity = if random.one_in(4) { 100 } else { usize::MAX };
        Sample::new(random, shape, self.0.size(), |random, element| {
            let part = self.0.part();
            element.chunks_mut(part.size()).for_each(|to| random.number(part, rarity, to))
        })
    }

    /// The sum by its definition. `None` is a zero of the padding.
    pub(super) fn sum<'a>(
        self,
        terms: impl Iterator<Item = (Option<&'a [u8]>, &'a [u8])>,
    ) -> Vec<u8> {
        let zero = if self.1.is_integer() { Number::Integer(0) } else { Number::Float(0.0) };
        let terms = terms.map(|(a, b)| (a.map_or(zero, |a| self.0.read(a)), self.0.read(b)));
        let sum = terms.fold(zero, |sum, term| match (sum, term) {
            (_, (a, b)) if self.1.is_boolean() => {
                Number::Float(sum.parts().0.max(a.parts().0 * b.parts().0))
            }
            (Number::Integer(sum), (Number::Integer(a), Number::Integer(b))) => {
                Number::Integer(sum.wrapping_add(a.wrapping_mul(b)))
            }
            (_, (a, b)) if self.1 == Scalar::C128 => {
                let [sum, a, b] =
                    [sum, a, b].map(Number::parts).map(|(re, im)| Complex::new(re, im));
                Number::Complex((sum + a * b).re, (sum + a * b).im)
            }
            (_, (a, b)) if self.1 == Scalar::C64 => {
                let [sum, a, b] = [sum, a, b]
                    .map(Number::parts)
                    .map(|(re, im)| Complex::new(re as f32, im as f32));
                Number::Complex((sum + a * b).re.into(), (sum + a * b).im.into())
            }
            (_, (a, b)) if self.1 == Scalar::F64 => {
                Number::Float(a.parts().0.mul_add(b.parts().0, sum.parts().0))
            }
            (_, (a, b)) => Number::Float(
                (a.parts().0 as f32).mul_add(b.parts().0 as f32, sum.parts().0 as f32).into(),
            ),
        });
        let mut bytes = vec![0; self.1.size()];
        self.1.write(sum, &mut bytes);
        bytes
    }

    /// Checks a kernel's result, and that its epilogue sees each finished element once.
    pub(super) fn assert_gives(
        self,
        expected: &[u8],
        kernel: impl Fn(Level, &Types, &mut [u8], Option<Epilogue<'_>>),
    ) {
        let types = Types::new(self.0, self.0, self.1).unwrap();
        on_every_level(|level| {
            let mut result = Scratch::new::<u8>(expected.len());
            result.get_mut::<u8>().fill(0xA5);
            let seen = Mutex::new(Vec::new());
            let epilogue =
                |start: usize, run: &mut [u8]| seen.lock().unwrap().push((start, run.to_vec()));
            let is_watched = level != Level::PORTABLE;
            kernel(level, &types, result.get_mut(), is_watched.then_some(&epilogue));
            assert!(result.get::<u8>() == expected, "{level:?}");
            let mut runs = seen.into_inner().unwrap();
            runs.sort();
            assert!(
                !is_watched
                    || runs.into_iter().flat_map(|(_, run)| run).eq(expected.iter().copied())
            );
        });
    }
}

/// `values[i]` goes to place `order[i]`.
pub(super) fn placed(order: &[usize], values: &[usize]) -> Vec<usize> {
    let mut placed = vec![0; order.len()];
    order.iter().zip(values).for_each(|(&place, &value)| placed[place] = value);
    placed
}

fn assert_dot_is_right(
    random: &mut Random,
    batch: &[usize],
    rows: &[usize],
    terms: &[usize],
    columns: &[usize],
) {
    let pair = Pair::random(random);
    assert_dot_of_samples_is_right(random, pair, [batch, rows, terms, columns], |random, shape| {
        pair.sample(random, shape)
    });
}

fn assert_dot_of_samples_is_right(
    random: &mut Random,
    pair: Pair,
    [batch, rows, terms, columns]: [&[usize]; 4],
    sample: impl Fn(&mut Random, &[usize]) -> Sample,
) {
    let mut operand = |free: &[usize]| {
        let mut order = random.permutation(batch.len() + terms.len() + free.len());
        order[batch.len() + terms.len()..].sort_unstable();
        (sample(random, &placed(&order, &[batch, terms, free].concat())), order)
    };
    let ((lhs, lhs_order), (rhs, rhs_order)) = (operand(rows), operand(columns));
    let terms: Vec<_> = indices(terms).collect();
    let mut expected = Vec::new();
    for index in indices(&[batch, rows, columns].concat()) {
        let (batch, (row, column)) =
            (&index[..batch.len()], index[batch.len()..].split_at(rows.len()));
        expected.extend(pair.sum(terms.iter().map(|term| {
            let a = lhs.element(&placed(&lhs_order, &[batch, term, row].concat()));
            (Some(a), rhs.element(&placed(&rhs_order, &[batch, term, column].concat())))
        })));
    }
    let contracting = batch.len()..lhs_order.len() - rows.len();
    let dot = Dot {
        lhs_batching_dimensions: &lhs_order[..batch.len()],
        rhs_batching_dimensions: &rhs_order[..batch.len()],
        lhs_contracting_dimensions: &lhs_order[contracting.clone()],
        rhs_contracting_dimensions: &rhs_order[contracting],
    };
    let operands = [lhs.view(), rhs.view()];
    pair.assert_gives(&expected, |level, types, result, epilogue| {
        dot.run(level, types, operands, result, epilogue)
    });
}

#[test]
fn a_dot_matches_its_definition_for_any_dimension_numbers() {
    check(400, |random| {
        let [batch, rows, terms, columns] = [2, 4, 4, 5].map(|most| random.shape(2, most));
        assert_dot_is_right(random, &batch, &rows, &terms, &columns);
    });
}

#[test]
fn a_dot_matches_its_definition_across_blocks() {
    let limits = [
        [30, 20, 80],
        [8, 1800, 3],
        [2, 50, 600],
        [1, 300, 150],
        [1300, 4, 5],
        [150, 90, 1],
        [14, 12, 300],
    ];
    check(70, |random| {
        let [rows, terms, columns] =
            random.pick(&limits).map(|most: usize| most - random.below(most.div_ceil(2)));
        assert_dot_is_right(random, &[], &[rows], &[terms], &[columns]);
    });
}

#[test]
fn a_dot_matches_its_definition_where_its_columns_lie_in_pieces() {
    check(30, |random| {
        let [rows, terms, pieces] = [3, 3, 3].map(|most| 1 + random.below(most));
        assert_dot_is_right(random, &[], &[rows], &[terms], &[pieces, 131]);
    });
}

#[test]
fn inner_products_match_their_definition() {
    check(60, |random| {
        let (batch, rows, terms) =
            random.pick(&[(19, 1, 121), (3, 21, 17), (1, 17, 1030), (2, 9, 30)]);
        assert_dot_is_right(random, &[batch], &[rows], &[terms], &[]);
    });
}

#[test]
fn products_with_a_few_rows_match_their_definition() {
    use Scalar::*;
    check(60, |random| {
        let pair = random.pick(&[Pair(F32, F32), Pair(BF16, BF16), Pair(F16, F32), Pair(I8, F32)]);
        let [batch, few, terms, many] =
            [(1, 2), (1, 3), (32, 20), (32, 40)].map(|(least, span)| [least + random.below(span)]);
        let [rows, columns] = if random.one_in(4) { [many, [1]] } else { [few, many] };
        let sizes = [&batch[..], &rows, &terms, &columns];
        assert_dot_of_samples_is_right(random, pair, sizes, |random, shape| {
            pair.sample(random, shape)
        });
    });
}

/// Factors whose products may be infinite, NaN or, by underflow, -0, which are the cases where a zero term matters.
pub(super) fn awkward_factor(random: &mut Random, rarity: usize) -> f32 {
    match random.one_in(rarity) {
        true => random.pick(&[f32::INFINITY, f32::NAN, -0.0]),
        false => random.pick(&[1e-30, -1e-30, -1e-30]),
    }
}

#[test]
fn zeros_are_left_out_only_where_that_changes_no_bit() {
    check(60, |random| {
        let [rows, depth, columns] = random.pick(&[[27, 70, 9], [9, 70, 70], [9, 900, 3]]);
        let (rarity, scale) = (random.pick(&[300, usize::MAX]), random.pick(&[1.0, 1e30]));
        // Line by line, with a band of factors that moves along the terms.
        let [lhs, rhs] = [rows, columns].map(|lines| {
            let (first, width) =
                (random.below(depth), random.pick(&[0, 5, depth / 2, 2 * depth, 2 * depth]));
            let factor = |at: usize| match (at % depth).abs_diff(first + at / depth / 2) < width {
                true => awkward_factor(random, rarity) * scale,
                false => 0.0,
            };
            (0..lines * depth).map(factor).collect::<Vec<f32>>()
        });
        let pair = Pair(Scalar::F32, Scalar::F32);
        let sum = |(row, column): (&[f32], &[f32])| {
            pair.sum(
                row.iter()
                    .map(|a| Some(bytemuck::bytes_of(a)))
                    .zip(column.iter().map(bytemuck::bytes_of)),
            )
        };
        let lines =
            lhs.chunks(depth).flat_map(|row| rhs.chunks(depth).map(move |column| (row, column)));
        let expected: Vec<u8> = lines.flat_map(sum).collect();
        let (shapes, strides) = ([[rows, depth], [columns, depth]], [depth as isize, 1]);
        let operands = [(&lhs, 0), (&rhs, 1)]
            .map(|(it, at)| View::dense(bytemuck::cast_slice(it), &shapes[at], &strides));
        let dot = Dot {
            lhs_batching_dimensions: &[],
            rhs_batching_dimensions: &[],
            lhs_contracting_dimensions: &[1],
            rhs_contracting_dimensions: &[1],
        };
        pair.assert_gives(&expected, |level, types, result, epilogue| {
            dot.run(level, types, operands, result, epilogue)
        });
    });
}

#[test]
fn narrow_types_taken_in_pairs_match_their_definition() {
    use Scalar::*;
    let pairs = [
        (BF16, F32),
        (BF16, BF16),
        (F8E5M2, F32),
        (F8E8M0FNU, F32),
        (I8, I32),
        (U8, I32),
        (I16, I16),
        (I16, I32),
    ];
    check(40, |random| {
        let (operand, result) = random.pick(&pairs);
        let pair = Pair(operand, result);
        let [batch, rows, terms, columns] =
            [(1, 2), (32, 8), (8, 12), (32, 40)].map(|(least, span)| [least + random.below(span)]);
        assert_dot_of_samples_is_right(
            random,
            pair,
            [&batch, &rows, &terms, &columns],
            |random, shape| pair.sample(random, shape),
        );
    });
}

#[test]
fn bf16_products_keep_their_bits_at_both_ends_of_the_range() {
    // The least biased exponent of each operand. From 71 on no sum can be subnormal; at 0 the factors are.
    for exponents in
        [[0, 200], [200, 0], [1, 140], [1, 141], [60, 60], [66, 66], [70, 71], [71, 71], [186, 186]]
    {
        check(2, |random| {
            let next = std::cell::Cell::new(0);
            assert_dot_of_samples_is_right(
                random,
                Pair(Scalar::BF16, Scalar::F32),
                [&[], &[32], &[9], &[33]],
                |random, shape| {
                    let least = exponents[next.replace(1)];
                    Sample::new(random, shape, 2, |random, element| {
                        let bits =
                            random.next() as u16 & 0x807F | (least + random.below(4) as u16) << 7;
                        element.copy_from_slice(&bits.to_le_bytes());
                    })
                },
            );
        });
    }
}

#[test]
fn the_epilogue_sees_each_element_of_a_result_beyond_the_cache_once() {
    let (rows, columns) = (1100, 1930);
    let factors: Vec<f32> = (0..columns).map(|at| at as f32).collect();
    let view =
        |shape| View { bytes: bytemuck::cast_slice(&factors), offset: 0, shape, strides: &[1] };
    let dot = Dot {
        lhs_batching_dimensions: &[],
        rhs_batching_dimensions: &[],
        lhs_contracting_dimensions: &[],
        rhs_contracting_dimensions: &[],
    };
    let add_position = |start: usize, run: &mut [u8]| {
        let sums: &mut [f32] = bytemuck::cast_slice_mut(run);
        (start..).zip(sums).for_each(|(at, sum)| *sum += at as f32);
    };
    let types = Types::new(Scalar::F32, Scalar::F32, Scalar::F32).unwrap();
    let (mut result, shapes) = (vec![0.0_f32; rows * columns], [[rows], [columns]]);
    let operands = [view(&shapes[0]), view(&shapes[1])];
    dot.run(
        Level::best(),
        &types,
        operands,
        bytemuck::cast_slice_mut(&mut result),
        Some(&add_position),
    );
    assert!(
        result
            .iter()
            .enumerate()
            .all(|(at, &sum)| sum == (at / columns * (at % columns) + at) as f32)
    );
}
