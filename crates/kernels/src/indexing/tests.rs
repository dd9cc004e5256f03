use scalar::Number;

use super::*;
use crate::elementwise;
use crate::math::Binary;
use crate::scratch::Scratch;
use crate::testing::{Random, Sample, check, indices, on_every_level};

/// Random dimension numbers, with shapes that fit them.
#[derive(Default)]
struct Case {
    operand: Vec<usize>,
    slices: Vec<usize>,
    slice_sizes: Vec<usize>,
    indices: Vec<usize>,
    window_dims: Vec<usize>,
    operand_dims: Vec<usize>,
    batching: Vec<(usize, usize)>,
    index_map: Vec<usize>,
    index_vector_dim: usize,
}

impl Case {
    fn new(random: &mut Random) -> Self {
        let mut case = Self { indices: random.shape(2, 4), ..Self::default() };
        if random.one_in(20) {
            case.indices = vec![RUN + random.below(RUN)];
        }
        let mut window = Vec::new();
        for axis in 0..random.below(4) {
            let size = 1 + random.below(5);
            case.operand.push(size);
            case.slice_sizes.push(1);
            match random.below(5) {
                0 => {
                    case.batching.push((axis, case.indices.len()));
                    case.indices.push(size);
                    continue;
                }
                1 | 2 => {}
                _ => {
                    case.slice_sizes[axis] =
                        if random.one_in(2) { size } else { random.size(size) };
                    window.push(case.slice_sizes[axis]);
                    case.operand_dims.push(axis);
                }
            }
            if !random.one_in(3) {
                case.index_map.insert(random.below(case.index_map.len() + 1), axis);
            }
        }
        let mut order = random.permutation(case.indices.len() + window.len());
        case.window_dims = order.split_off(case.indices.len());
        case.window_dims.sort_unstable();
        case.slices.clone_from(&case.indices);
        case.window_dims
            .iter()
            .zip(window)
            .for_each(|(&axis, size)| case.slices.insert(axis, size));
        case.index_vector_dim = random.below(case.indices.len() + 1);
        if case.index_vector_dim < case.indices.len() || case.index_map.len() != 1 {
            case.indices.insert(case.index_vector_dim, case.index_map.len());
            case.batching
                .iter_mut()
                .for_each(|(_, axis)| *axis += usize::from(*axis >= case.index_vector_dim));
        }
        case
    }

    fn indexing(&self) -> Indexing<'_> {
        Indexing {
            window_dims: &self.window_dims,
            operand_dims: &self.operand_dims,
            batching: &self.batching,
            index_map: &self.index_map,
            index_vector_dim: self.index_vector_dim,
        }
    }

    fn starts(&self, random: &mut Random) -> (Sample, Scalar) {
        let scalar = random.pick(&[Scalar::I32, Scalar::I64, Scalar::U64, Scalar::I8, Scalar::U16]);
        let fill = |random: &mut Random, to: &mut [u8]| {
            scalar.write(Number::Integer(random.below(7) as i128 - 2), to)
        };
        (Sample::new(random, &self.indices, scalar.size(), fill), scalar)
    }

    /// The operand element for an element of the slices, unless it is outside.
    fn locate(
        &self,
        (starts, scalar): &(Sample, Scalar),
        index: &[usize],
        clamps: bool,
    ) -> Option<Vec<usize>> {
        let batch = (0..index.len())
            .filter(|axis| !self.window_dims.contains(axis))
            .map(|axis| index[axis]);
        let mut vector: Vec<_> = batch.collect();
        vector.insert(self.index_vector_dim, 0);
        let mut at = vec![0_i128; self.operand.len()];
        for (component, &axis) in self.index_map.iter().enumerate() {
            vector[self.index_vector_dim] = component;
            let start = scalar.read(starts.element(&vector)).as_integer().unwrap();
            at[axis] = if clamps {
                start.clamp(0, (self.operand[axis] - self.slice_sizes[axis]) as i128)
            } else {
                start
            };
        }
        for &(axis, from) in &self.batching {
            at[axis] = vector[from] as i128;
        }
        for (&axis, &from) in self.operand_dims.iter().zip(&self.window_dims) {
            at[axis] += index[from] as i128;
        }
        at.iter()
            .zip(&self.operand)
            .map(|(&at, &size)| usize::try_from(at).ok().filter(|&at| at < size))
            .collect()
    }
}

#[test]
fn a_gather_matches_its_definition() {
    check(400, |random| {
        let (case, width) = (Case::new(random), random.pick(&[1, 4, 16]));
        let (operand, starts) =
            (Sample::new(random, &case.operand, width, Random::bytes), case.starts(random));
        let element =
            |index: Vec<usize>| operand.element(&case.locate(&starts, &index, true).unwrap());
        let expected: Vec<u8> = indices(&case.slices).flat_map(element).copied().collect();
        on_every_level(|_| {
            let (mut result, starts) =
                (vec![0; expected.len()], Indices { values: starts.0.view(), scalar: starts.1 });
            case.indexing().gather(width, operand.view(), starts, &case.slices, &mut result);
            assert_eq!(result, expected);
        });
    });
}

#[test]
fn a_scatter_matches_its_definition() {
    check(600, |random| {
        let (case, adds) = (Case::new(random), random.one_in(2));
        let updates = Sample::new(random, &case.slices, 4, |random, to| {
            random.number(Scalar::F32, usize::MAX, to)
        });
        let starts = case.starts(random);
        let original = vec![0.1_f32; case.operand.iter().product()];
        let mut expected = original.clone();
        for index in indices(&case.slices) {
            if let Some(at) = case.locate(&starts, &index, false) {
                let element = &mut expected
                    [at.iter().zip(&case.operand).fold(0, |sum, (at, size)| sum * size + at)];
                *element = if adds { *element } else { 0.0 }
                    + bytemuck::pod_read_unaligned::<f32>(updates.element(&index));
            }
        }
        let (mut target, starts) =
            (original.clone(), Indices { values: starts.0.view(), scalar: starts.1 });
        let combine = elementwise::binary(Binary::Add, Scalar::F32).filter(|_| adds);
        let bytes = bytemuck::cast_slice_mut(&mut target);
        if case.indexing().scatter(4, combine, starts, updates.view(), &case.operand, bytes) {
            assert_eq!(target, expected);
        } else {
            assert!(
                target == original
                    && case.window_dims[0] < case.slices.len() - case.window_dims.len()
            );
        }
    });
}

#[test]
fn whole_rows_are_scattered_in_order_on_any_number_of_threads() {
    use Scalar::*;
    check(60, |random| {
        let scalar = random.pick(&[F32, F64, I32, U64, I8, BF16]);
        let op =
            random.pick(&[None, Some(Binary::Add), Some(Binary::Maximum), Some(Binary::Minimum)]);
        let combine = op.and_then(|op| elementwise::binary(op, scalar));
        let (windows, rows, len) =
            (1 + random.below(2 * RUN), 1 + random.below(5), random.pick(&[1, 3, 37]));
        let (width, shape) = (scalar.size(), [windows, len]);
        let mut numbers = |count: usize| {
            let mut numbers = Scratch::new::<u8>(count * width);
            numbers.get_mut().chunks_mut(width).for_each(|to| random.number(scalar, 2000, to));
            numbers
        };
        let (updates, original) = (numbers(windows * len), numbers(rows * len));
        let copy = || {
            let mut copy = Scratch::new::<u8>(rows * len * width);
            copy.get_mut::<u8>().copy_from_slice(original.get());
            copy
        };
        let starts: Vec<i32> = (0..windows).map(|_| random.below(7) as i32 - 1).collect();
        let (mut expected, mut combined) = (copy(), Scratch::new::<u8>(len * width));
        for (&start, mut update) in starts.iter().zip(updates.get::<u8>().chunks(len * width)) {
            let Some(row) = expected.get_mut().chunks_mut(len * width).nth(start as usize) else {
                continue;
            };
            if let Some(combine) = combine {
                combine.run(row, update, combined.get_mut());
                update = combined.get();
            }
            row.copy_from_slice(update);
        }
        let indexing = Indexing {
            window_dims: &[1],
            operand_dims: &[1],
            batching: &[],
            index_map: &[0],
            index_vector_dim: 1,
        };
        let indices = Indices {
            values: View::dense(bytemuck::cast_slice(&starts), &shape[..1], &[1]),
            scalar: I32,
        };
        on_every_level(|_| {
            let (mut target, strides) = (copy(), [len as isize, 1]);
            let updates = View::dense(updates.get(), &shape, &strides);
            assert!(indexing.scatter(
                width,
                combine,
                indices,
                updates,
                &[rows, len],
                target.get_mut()
            ));
            assert_eq!(target.get::<u8>(), expected.get::<u8>());
        });
    });
}
