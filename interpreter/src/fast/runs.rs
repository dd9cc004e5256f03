//! Folds what a tile program gives, down columns or along rows that are too long for a tile.
//!
//! The terms are seen as `[outer, length, inner]`, and the results as `[outer, runs, inner]`: one for each run of the
//! reference order. Another such fold combines the runs.

use std::ops::Range;

use kernels::budget::spend;
use kernels::parallel;
use kernels::reduce::{ColumnReducer, RUN, RowReducer};
use kernels::tile::repeat_each;

use super::registers::Registers;
use super::tile::Tile;
use super::tile_program::TileProgram;

#[derive(Clone, Copy)]
pub(super) enum Reducer {
    /// `inner` is 1.
    Rows(RowReducer),
    Columns(ColumnReducer),
}

#[derive(Clone, Copy)]
pub(super) struct Runs {
    pub(super) reducer: Reducer,
    pub(super) length: usize,
    pub(super) inner: usize,
}

/// One run of the fold.
pub(super) struct Job<'j, 'a> {
    pub(super) program: &'j TileProgram,
    pub(super) inputs: &'j [&'a [u8]],
    /// What the first run starts from, and what the others do.
    pub(super) starts: [&'j [u8]; 2],
    /// How many terms a tile should have: whole rows of the program.
    pub(super) tile: usize,
    pub(super) nanoseconds: usize,
    pub(super) tile_nanoseconds: usize,
}

impl<'a> Job<'_, 'a> {
    fn terms<'r>(&self, terms: Range<usize>, registers: &'r mut Registers<'a>) -> &'r [u8] {
        let TileProgram { length, result, registers: spare, .. } = *self.program;
        let rows = terms.start / length..terms.end / length;
        spend(self.tile_nanoseconds);
        self.program.evaluate(Tile { inputs: self.inputs, rows, ahead: &mut [] }, registers);
        registers.unfold(result, spare, self.starts[0].len(), terms.len());
        registers.get(if registers.count(result) == terms.len() { result } else { spare })
    }
}

impl Runs {
    pub(super) fn run(&self, job: &Job, out: &mut [u8]) {
        let size = job.starts[0].len();
        let width = match self.reducer {
            Reducer::Rows(_) => job.tile.div_ceil(RUN),
            Reducer::Columns(_) => job.tile.min(self.inner),
        };
        parallel::for_each_chunk(out, width * size, job.nanoseconds, &|start, mut out| {
            let (mut registers, mut result) = (job.program.prepare(job.inputs), start / size);
            let runs = self.length.div_ceil(RUN);
            while !out.is_empty() {
                let (line, column) = (result / self.inner, result % self.inner);
                let (outer, run) = (line / runs, line % runs);
                let count = width.min(out.len() / size).min(match self.reducer {
                    Reducer::Rows(_) => runs - run,
                    Reducer::Columns(_) => self.inner - column,
                });
                let piece = out.split_off_mut(..count * size).unwrap_or_default();
                let rest = outer * self.length + run * RUN..(outer + 1) * self.length;
                let start = job.starts[usize::from(run > 0)];
                match self.reducer {
                    Reducer::Rows(reducer) => {
                        let terms = job.terms(
                            rest.start..rest.end.min(rest.start + count * RUN),
                            &mut registers,
                        );
                        fold_runs(reducer, terms, [start, job.starts[1]], piece);
                    }
                    Reducer::Columns(reducer) => {
                        repeat_each(size, start, piece);
                        let end = rest.end.min(rest.start + RUN);
                        let together = if count == self.inner { job.tile / count } else { 1 };
                        for row in (rest.start..end).step_by(together) {
                            let (first, rows) =
                                (row * self.inner + column, together.min(end - row));
                            reducer
                                .run(job.terms(first..first + rows * count, &mut registers), piece);
                        }
                    }
                }
                result += count;
            }
        });
    }
}

/// One result for each run of `terms`, of which the last may be short.
fn fold_runs(reducer: RowReducer, terms: &[u8], [first, later]: [&[u8]; 2], out: &mut [u8]) {
    let size = first.len();
    let (whole, short) = terms.split_at(terms.len() - terms.len() % (RUN * size));
    let (results, last) = out.split_at_mut(whole.len() / RUN);
    reducer.run(whole, RUN, later, results);
    if !short.is_empty() {
        reducer.run(short, short.len() / size, later, last);
    }
    if first != later {
        let run = &terms[..terms.len().min(RUN * size)];
        reducer.run(run, run.len() / size, first, &mut out[..size]);
    }
}
