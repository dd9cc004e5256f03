//! `reduce` with any elementwise body. Each result is folded in the reference order; many are folded side by side.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use ir::{RegionId, ValueId};
use kernels::parallel;
use kernels::reduce::{ColumnReducer, RUN};
use kernels::tile::{Reader, repeat_each};
use kernels::view::{View, row_major};
use rustc_hash::FxHashMap;
use scalar::Scalar;

use super::builder::plain_layout;
use super::registers::{Function, Registers};
use crate::{Layout, Tensor};

/// How many folds advance together.
const LANES: usize = 512;
/// Shorter rows are gathered side by side, to fill the vectors.
const LEAST_COLUMNS: usize = 16;

/// A region as a tile program. Its arguments are the first registers: the accumulators, then the elements.
pub(super) struct Body {
    steps: Vec<(Function, Vec<usize>, usize)>,
    constants: Vec<(usize, Tensor)>,
    /// Each is written by a step of its own, so that it can be swapped with its accumulator.
    results: Vec<usize>,
    registers: usize,
}

impl Body {
    /// `None` unless the region is made of elementwise ops on scalars, and folds values of the types `scalars`.
    pub(super) fn compile(
        module: &VerifiedModule,
        region: RegionId,
        scalars: &[Scalar],
    ) -> Option<Body> {
        let block = module.entry_block(region)?;
        let (&terminator, ops) = block.ops.split_last()?;
        let scalar = |value| {
            plain_layout(module.type_of(value))
                .filter(|layout| layout.shape.is_empty())
                .map(|layout| layout.scalar)
        };
        let declared =
            block.arguments.iter().copied().chain(module[terminator].operand_values()).map(scalar);
        if !declared.eq(scalars.repeat(3).into_iter().map(Some)) {
            return None;
        }
        let mut body = Body {
            steps: Vec::new(),
            constants: Vec::new(),
            results: Vec::new(),
            registers: block.arguments.len(),
        };
        let mut places: FxHashMap<ValueId, usize> =
            block.arguments.iter().copied().zip(0..).collect();
        for &id in ops {
            match module.op(id) {
                Op::Elementwise(ElementwiseOp::Constant(_)) => {}
                Op::Elementwise(op) => {
                    let (operands, result) = (module[id].operand_values(), module[id].results[0]);
                    let function = Function::of(
                        op,
                        &operands.clone().map(scalar).collect::<Option<Vec<_>>>()?,
                        scalar(result)?,
                    )?;
                    let operands = operands
                        .map(|value| body.place(module, &places, value))
                        .collect::<Option<_>>()?;
                    places.insert(result, body.add(function, operands));
                }
                _ => return None,
            }
        }
        for (value, &scalar) in module[terminator].operand_values().zip(scalars) {
            let place = body.place(module, &places, value)?;
            let is_its_own =
                body.steps.iter().any(|step| step.2 == place) && !body.results.contains(&place);
            let result =
                if is_its_own { place } else { body.add(Function::identity(scalar), vec![place]) };
            body.results.push(result);
        }
        Some(body)
    }

    fn add(&mut self, function: Function, operands: Vec<usize>) -> usize {
        self.steps.push((function, operands, self.registers));
        self.registers += 1;
        self.registers - 1
    }

    /// The register of a value of the body, or of a constant from anywhere.
    fn place(
        &mut self,
        module: &VerifiedModule,
        places: &FxHashMap<ValueId, usize>,
        value: ValueId,
    ) -> Option<usize> {
        places.get(&value).copied().or_else(|| {
            let Op::Elementwise(ElementwiseOp::Constant(elements)) =
                module.op(module.definer(value)?)
            else {
                return None;
            };
            self.constants.push((self.registers, Tensor::from_elements(elements)?));
            self.registers += 1;
            Some(self.registers - 1)
        })
    }

    fn combine(&self, registers: &mut Registers) {
        self.steps
            .iter()
            .for_each(|(function, operands, target)| registers.apply(function, operands, *target));
        self.results
            .iter()
            .enumerate()
            .for_each(|(accumulator, &result)| registers.swap(accumulator, result));
    }
}

pub(super) struct Fold {
    body: Body,
    /// Does the same as the body, on rows that are read where they lie.
    reducer: Option<ColumnReducer>,
    pub(super) results: Vec<Layout>,
}

/// Some runs of one length, side by side: the lanes are the runs, and within each run the results.
struct Runs<'a> {
    inputs: &'a [View<'a>],
    inits: Option<&'a [View<'a>]>,
    runs: Range<usize>,
    length: usize,
}

impl Runs<'_> {
    /// The lanes of `tile` are neighbours in the only input.
    fn fold_columns(
        &self,
        reducer: ColumnReducer,
        reader: &Reader,
        tile: &Range<usize>,
        out: &mut [u8],
    ) {
        let (input, width) = (&self.inputs[0], reader.width());
        let stride = input.strides[0].unsigned_abs();
        let first = reader.position(input.offset + self.runs.start * RUN * stride, tile.start);
        let rows = &input.bytes[first * width..];
        if let Some([init]) = self.inits {
            repeat_each(width, &init.bytes[init.offset * width..][..width], out);
            return reducer.run(rows, stride, self.length, out);
        }
        out.copy_from_slice(&rows[..out.len()]);
        if self.length > 1 {
            reducer.run(&rows[stride * width..], stride, self.length - 1, out);
        }
    }
}

impl Fold {
    pub(super) fn new(body: Body, reducer: Option<ColumnReducer>, results: &[Layout]) -> Fold {
        Fold { body, reducer, results: results.to_vec() }
    }

    /// Folds each input along its first dimension. `operands` are the inputs, then the initial values.
    pub(super) fn run(&self, operands: &[View], outs: &mut [&mut [u8]]) {
        let (inputs, inits) = operands.split_at(outs.len());
        self.level(inputs, Some(inits), outs);
    }

    fn level(&self, inputs: &[View], inits: Option<&[View]>, outs: &mut [&mut [u8]]) {
        let length = inputs[0].shape[0];
        if length <= RUN {
            return self.fold(&Runs { inputs, inits, runs: 0..1, length }, outs);
        }
        let (whole, shape) = (length / RUN, [length.div_ceil(RUN), self.results[0].count()]);
        let mut partial: Vec<Tensor> =
            self.results.iter().map(|result| Tensor::zeros(result.scalar, &shape)).collect();
        let mut outputs: Vec<&mut [u8]> = partial.iter_mut().map(Tensor::bytes_mut).collect();
        for (inits, runs, length) in
            [(inits, 0..1, RUN), (None, 1..whole, RUN), (None, whole..shape[0], length % RUN)]
        {
            self.fold(&Runs { inputs, inits, runs, length }, &mut outputs);
        }
        let strides = row_major(&shape);
        let views: Vec<View> = partial
            .iter()
            .map(|tensor| View {
                bytes: tensor.bytes(),
                offset: 0,
                shape: &shape,
                strides: &strides,
            })
            .collect();
        self.level(&views, None, outs);
    }

    fn fold(&self, part: &Runs, outs: &mut [&mut [u8]]) {
        let (count, sizes) =
            (self.results[0].count(), self.results.iter().map(|result| result.scalar.size()));
        let lanes = part.runs.len() * count;
        let reader = |(input, size): (&View, usize)| {
            let strides =
                [&[input.strides[0].wrapping_mul(RUN as isize)], &input.strides[1..]].concat();
            Reader::new(size, &[&[part.runs.len()], &input.shape[1..]].concat(), &strides)
        };
        let readers: Vec<Reader> = part.inputs.iter().zip(sizes.clone()).map(reader).collect();

        let (columns, step) = readers[0].row();
        let reducer = self.reducer.filter(|_| {
            step == 1 && columns.min(count) >= LEAST_COLUMNS && part.inputs[0].strides[0] >= 0
        });
        // A tile that stays within one run reads whole rows where they lie.
        let span = match reducer {
            Some(_) => columns.min(count),
            None if count >= LANES / 4 => count,
            None => lanes.max(1),
        };
        let width = span.div_ceil(span.div_ceil(LANES)).next_multiple_of(LEAST_COLUMNS);
        let tiles: Vec<Range<usize>> = (0..lanes)
            .step_by(span)
            .flat_map(|base| {
                (base..base + span)
                    .step_by(width)
                    .map(move |start| start..(start + width).min(base + span))
            })
            .collect();
        let mut rests: Vec<(&mut [u8], usize)> = outs
            .iter_mut()
            .zip(sizes)
            .map(|(out, size)| (&mut out[part.runs.start * count * size..], size))
            .collect();
        let mut cut = |tile: &Range<usize>| {
            rests
                .iter_mut()
                .filter_map(|(rest, size)| rest.split_off_mut(..tile.len() * *size))
                .collect()
        };
        let places: Vec<Mutex<Vec<&mut [u8]>>> =
            tiles.iter().map(|tile| Mutex::new(cut(tile))).collect();
        parallel::for_each(
            tiles.len(),
            (lanes * part.length).saturating_mul(self.body.steps.len() + 1) / 8,
            &|task| {
                let mut outs = places[task].lock().unwrap_or_else(PoisonError::into_inner);
                match reducer {
                    Some(reducer) => part.fold_columns(reducer, &readers[0], &tiles[task], outs[0]),
                    None => self.fold_tile(part, &readers, &tiles[task], &mut outs),
                }
            },
        );
    }

    fn fold_tile(
        &self,
        part: &Runs,
        readers: &[Reader],
        tile: &Range<usize>,
        outs: &mut [&mut [u8]],
    ) {
        let mut registers = Registers::new(self.body.registers);
        self.body
            .constants
            .iter()
            .for_each(|(register, constant)| registers.borrow(*register, constant.bytes(), 1));
        for (index, (init, reader)) in part.inits.unwrap_or(&[]).iter().zip(readers).enumerate() {
            registers.borrow(
                index,
                &init.bytes[init.offset * reader.width()..][..reader.width()],
                1,
            );
        }
        for position in 0..part.length {
            let starts_the_run = position == 0 && part.inits.is_none();
            for (index, (input, reader)) in part.inputs.iter().zip(readers).enumerate() {
                let offset = input.offset.wrapping_add_signed(
                    (part.runs.start * RUN + position) as isize * input.strides[0],
                );
                registers.load(
                    if starts_the_run { index } else { readers.len() + index },
                    reader,
                    input.bytes,
                    offset,
                    tile,
                );
            }
            if !starts_the_run {
                self.body.combine(&mut registers);
            }
        }
        outs.iter_mut().enumerate().for_each(|(index, out)| registers.spread(index, out));
    }
}
