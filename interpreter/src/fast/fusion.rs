//! Elementwise ops and row reductions, run as one pass over tiles that stay in the cache.
//!
//! With a reduction in it, a fusion sees its data as rows. Each value is then wide, with an element for each place
//! of each row, or narrow, with one for each row, and a tile is some whole rows.

use std::ops::Range;
use std::slice::Chunks;

use kernels::budget::spend;
use kernels::parallel;
use kernels::reduce::RUN;
use smallvec::SmallVec;

use super::operand::{Operand, Var};
use super::plan::{Member, Node, Work};
use super::runs::{Job, Runs};
use super::tile::Tile;
use super::tile_program::{Action, Compiler, Source, TileProgram};
use crate::Layout;

/// A tile is read several times over, so it should fit in the first-level cache with a few others.
const TILE_BYTES: usize = 16384;
/// So many elements have enough runs for their sums to overlap.
const SUMMED_TILE: usize = 16 * RUN;
/// Nothing waits in a register between instructions, so a longer tile only saves setting it up.
const ONE_STEP_TILE_BYTES: usize = 65536;
/// Ending a tile with a row of an input this long saves more, in copying, than the shorter tile costs.
const LEAST_ALIGNED_ROW: usize = 256;

/// A smaller tensor is likely to be in the cache already.
const LEAST_PREFETCHED_BYTES: usize = 1 << 20;
const SEVERAL_STREAMS: usize = 3;

pub(super) struct Fusion {
    pub(super) result: Layout,
    /// Values from along the way, which are written out in the same pass.
    pub(super) side_results: Vec<Layout>,
    program: TileProgram,
    /// Folds what the program gives into the result, starting from these values.
    fold: Option<Box<(Runs, [Source; 2])>>,
    rows: usize,
    rows_per_tile: usize,
    /// No tile crosses a multiple of this.
    boundary: usize,
    nanoseconds: usize,
    tile_nanoseconds: usize,
    /// The operands that are read from end to end, each with its first byte and its bytes for each row. Their next
    /// tile is fetched a little at each instruction, so that waiting for memory overlaps with computing.
    streams: Vec<(usize, usize, usize)>,
    /// How many instructions share that fetching; zero for a single instruction, which reads and writes side by side anyway,
    /// and with side results, whose next tiles would crowd the present ones out of the cache.
    fetching_instructions: usize,
}

impl Action {
    fn stream(&self, rows: usize) -> Option<(usize, usize, usize)> {
        let Action::Load { source: Source { operand, reader, offset }, scale } = self else {
            return None;
        };
        let row_bytes = scale * reader.width();
        (reader.is_one_row() && reader.row().1 == 1 && rows * row_bytes >= LEAST_PREFETCHED_BYTES)
            .then_some((*operand, offset * reader.width(), row_bytes))
    }
}

impl Fusion {
    /// Compiles `members`, of which the last gives the result. Their outside operands are added to `operands`.
    pub(super) fn compile(
        members: &[Node],
        side_vars: &[Var],
        shape: (usize, usize),
        incoming: Option<Var>,
        operands: &mut Vec<Operand>,
    ) -> Fusion {
        let (rows, length) = shape;
        let Some(Node { work: Work::Member(last, result), operands: taken, results, .. }) =
            members.last()
        else {
            unreachable!("a fusion ends in a member")
        };
        let mut compiler = Compiler::new(rows, operands);
        incoming.into_iter().for_each(|var| compiler.incoming(var, result.scalar.size()));
        let (mut widest, mut cost) = (1, 20);
        let mut side_results = vec![None; side_vars.len()];
        for node in members {
            let Work::Member(member, layout) = &node.work else {
                unreachable!("only members are fused")
            };
            compiler.member(member, &node.operands, node.results[0], layout);
            if let Some(index) = side_vars.iter().position(|&var| var == node.results[0]) {
                compiler.store(node.results[0], index);
                side_results[index] = Some(layout.clone());
            }
            widest = node
                .operands
                .iter()
                .map(|operand| operand.window().scalar.size())
                .fold(widest.max(layout.scalar.size()), usize::max);
            cost += if let Member::Map(function) = member { function.cost() } else { 20 };
        }
        let fold = match *last {
            Member::Fold(runs) => {
                Some(Box::new((runs, [1, 2].map(|at| compiler.source(&taken[at])))))
            }
            _ => None,
        };
        let mut program = compiler.finish(results[0], length);
        let instructions = &program.instructions[program.uniform..];
        let row_lengths = instructions.iter().filter_map(|instruction| match &instruction.action {
            Action::Load { source, .. } if length == 1 => Some(source.reader.row().0),
            _ => None,
        });
        let boundary = row_lengths.filter(|&row| row >= LEAST_ALIGNED_ROW).min().unwrap_or(rows);
        let mut streams: Vec<_> =
            instructions.iter().filter_map(|instruction| instruction.action.stream(rows)).collect();
        streams.sort_unstable_by_key(|&(operand, start, _)| (operands[operand].var, start));
        streams.dedup_by_key(|&mut (operand, start, _)| (operands[operand].var, start));
        let is_large = rows * length * widest >= LEAST_PREFETCHED_BYTES;
        let computing =
            instructions.iter().filter(|instruction| instruction.action.computes()).count();
        let sums_rows = instructions.iter().any(|it| matches!(it.action, Action::Reduce { .. }));
        let tile = match computing {
            _ if sums_rows || fold.is_some() => SUMMED_TILE,
            1 => ONE_STEP_TILE_BYTES / widest,
            _ => TILE_BYTES / widest,
        };
        let fetches = is_large && computing > 1 && side_vars.is_empty() && length <= tile;
        if streams.len() >= SEVERAL_STREAMS && !fetches {
            for instruction in &mut program.instructions {
                if let Action::Chain { chain, .. } = &mut instruction.action {
                    chain.expect_streams();
                }
            }
        }
        Fusion {
            streams,
            fetching_instructions: if fetches { computing } else { 0 },
            result: result.clone(),
            side_results: side_results.into_iter().flatten().collect(),
            boundary,
            program,
            fold,
            rows,
            rows_per_tile: tile.div_ceil(length),
            tile_nanoseconds: tile.max(length) * cost / 100,
            nanoseconds: (rows * length).saturating_mul(cost) / 100,
        }
    }

    /// `inputs` has the whole variable of each operand, and `outs` the result and then the side results.
    #[inline]
    pub(super) fn run(&self, inputs: &[&[u8]], outs: &mut [&mut [u8]]) {
        if let Some((runs, starts)) = self.fold.as_deref() {
            return self.run_fold(runs, starts, inputs, outs[0]);
        }
        if self.rows == 1 || parallel::threads_for(self.nanoseconds) == 1 {
            return self.run_rows(inputs, 0..self.rows, outs);
        }
        let grain = self.rows_per_tile.min(self.rows.div_ceil(4));
        parallel::for_each_rows(outs, self.rows, grain, self.nanoseconds, |rows, outs| {
            self.run_rows(inputs, rows, outs)
        });
    }

    /// Replaces a run of a product's output, which starts at element `first`, with the fusion's.
    pub(super) fn run_after_product(&self, inputs: &[&[u8]], first: usize, run: &mut [u8]) {
        self.run_rows(inputs, first..first + run.len() / self.result.scalar.size(), &mut [run]);
    }

    fn run_fold(&self, runs: &Runs, starts: &[Source; 2], inputs: &[&[u8]], out: &mut [u8]) {
        let size = self.result.scalar.size();
        let job = Job {
            program: &self.program,
            inputs,
            starts: starts.each_ref().map(|it| &inputs[it.operand][it.offset * size..][..size]),
            tile: self.rows_per_tile * self.program.length,
            nanoseconds: self.nanoseconds,
            tile_nanoseconds: self.tile_nanoseconds,
        };
        runs.run(&job, out);
    }

    fn run_rows(&self, inputs: &[&[u8]], rows: Range<usize>, outs: &mut [&mut [u8]]) {
        if rows.len() == 1 || self.boundary == self.rows && rows.len() <= self.rows_per_tile {
            return self.program.write_once(Tile { inputs, rows, ahead: &mut [] }, outs);
        }
        let mut registers = self.program.prepare(inputs);
        let mut rests: SmallVec<[_; 4]> =
            outs.iter_mut().map(|out| (out.len() / rows.len(), &mut **out)).collect();
        let mut start = rows.start;
        while start < rows.end {
            let end = rows
                .end
                .min(start + self.rows_per_tile)
                .min((start / self.boundary + 1) * self.boundary);
            spend(self.tile_nanoseconds);
            let mut tiles: SmallVec<[_; 4]> = rests
                .iter_mut()
                .filter_map(|(bytes, rest)| rest.split_off_mut(..(end - start) * *bytes))
                .collect();
            let mut ahead = SmallVec::<[Chunks<u8>; 6]>::new();
            let next = (rows.end - end).min(end - start);
            if self.fetching_instructions > 0 && next > 0 {
                let streams = self.streams.iter().map(|&(operand, first, bytes)| {
                    &inputs[operand][first + end * bytes..][..next * bytes]
                });
                let tiles = streams.chain(rests.iter().map(|(bytes, rest)| &rest[..next * bytes]));
                ahead.extend(
                    tiles.map(|tile| tile.chunks(tile.len().div_ceil(self.fetching_instructions))),
                );
            }
            let tile = Tile { inputs, rows: start..end, ahead: &mut ahead };
            self.program.write(tile, &mut registers, &mut tiles);
            start = end;
        }
    }
}
