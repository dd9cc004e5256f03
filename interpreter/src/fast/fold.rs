//! `reduce` and windows with any elementwise body. Each result is folded in the reference order; many are folded side by side.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use kernels::parallel;
use kernels::reduce::RUN;
use kernels::tile::Reader;
use kernels::view::{View, row_major};
use smallvec::SmallVec;

use super::body::{Body, LANES};
use crate::{Layout, Tensor};

/// Tiles are a multiple of this long, to fill the vectors.
const LEAST_COLUMNS: usize = 16;

pub(super) struct Fold {
    pub(super) body: Body,
    pub(super) results: Vec<Layout>,
}

/// Some runs of one length, side by side: the lanes are the runs, and within each run the results.
struct Runs<'a> {
    inputs: &'a [View<'a>],
    /// How many leading axes are folded, and where each input has its terms along them.
    axes: usize,
    terms: &'a [Reader],
    inits: Option<&'a [View<'a>]>,
    runs: Range<usize>,
    length: usize,
}

impl Fold {
    pub(super) fn new(body: Body, results: &[Layout]) -> Fold {
        Fold { body, results: results.to_vec() }
    }

    /// Folds each input along the leading axes that the results lack. `operands` are the inputs, then the initial values.
    pub(super) fn run(&self, operands: &[View], outs: &mut [&mut [u8]]) {
        let (inputs, inits) = operands.split_at(outs.len());
        self.level(inputs, inputs[0].shape.len() - self.results[0].shape.len(), Some(inits), outs);
    }

    fn level(&self, inputs: &[View], axes: usize, inits: Option<&[View]>, outs: &mut [&mut [u8]]) {
        let length: usize = inputs[0].shape[..axes].iter().product();
        let reader = |input: &View| Reader::new(1, &input.shape[..axes], &input.strides[..axes]);
        let terms: &SmallVec<[Reader; 2]> = &inputs.iter().map(reader).collect();
        if length <= RUN {
            return self.fold(&Runs { inputs, axes, terms, inits, runs: 0..1, length }, outs);
        }
        let (whole, shape) = (length / RUN, [length.div_ceil(RUN), self.results[0].count()]);
        let mut partial: Vec<Tensor> =
            self.results.iter().map(|result| Tensor::zeros(result.scalar, &shape)).collect();
        let mut outputs: Vec<&mut [u8]> = partial.iter_mut().map(Tensor::bytes_mut).collect();
        for (inits, runs, length) in
            [(inits, 0..1, RUN), (None, 1..whole, RUN), (None, whole..shape[0], length % RUN)]
        {
            // Only evenly spaced runs can lie side by side.
            let together = if terms.iter().all(Reader::is_one_row) { runs.len().max(1) } else { 1 };
            for first in runs.step_by(together) {
                let runs = first..first + together;
                self.fold(&Runs { inputs, axes, terms, inits, runs, length }, &mut outputs);
            }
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
        self.level(&views, 1, None, outs);
    }

    fn fold(&self, part: &Runs, outs: &mut [&mut [u8]]) {
        let (count, sizes) =
            (self.results[0].count(), self.results.iter().map(|result| result.scalar.size()));
        let lanes = part.runs.len() * count;
        let reader = |((input, terms), size): ((&View, &Reader), usize)| {
            let strides =
                [&[terms.row().1.wrapping_mul(RUN as isize)], &input.strides[part.axes..]];
            Reader::new(
                size,
                &[&[part.runs.len()], &input.shape[part.axes..]].concat(),
                &strides.concat(),
            )
        };
        let readers: Vec<Reader> =
            part.inputs.iter().zip(part.terms).zip(sizes.clone()).map(reader).collect();

        // A tile that stays within one run reads whole rows where they lie.
        let span = if count >= LANES / 4 { count } else { lanes.max(1) };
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
        parallel::for_each(tiles.len(), self.body.nanoseconds(lanes * part.length), &|task| {
            let mut outs = places[task].lock().unwrap_or_else(PoisonError::into_inner);
            self.fold_tile(part, &readers, &tiles[task], &mut outs);
        });
    }

    fn fold_tile(
        &self,
        part: &Runs,
        readers: &[Reader],
        tile: &Range<usize>,
        outs: &mut [&mut [u8]],
    ) {
        let mut registers = self.body.registers();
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
                let (terms, term) = (&part.terms[index], part.runs.start * RUN + position);
                let offset = match terms.is_one_row() {
                    true => input.offset.wrapping_add_signed(term as isize * terms.row().1),
                    false => terms.position(input.offset, term),
                };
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
