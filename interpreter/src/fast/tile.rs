//! Runs a tile program on one tile.

use std::ops::Range;
use std::slice::Chunks;

use smallvec::SmallVec;

use super::registers::Registers;
use super::tile_program::{Action, Instruction, Source, TileProgram};

/// Some rows of a fusion.
pub(super) struct Tile<'t, 'a, 'n> {
    /// The whole variable of each operand.
    pub(super) inputs: &'t [&'a [u8]],
    pub(super) rows: Range<usize>,
    /// What the next tile will touch. A piece is fetched at each instruction that computes.
    pub(super) ahead: &'t mut [Chunks<'n, u8>],
}

impl Action {
    pub(super) fn computes(&self) -> bool {
        matches!(self, Action::Apply(_) | Action::Chain { .. } | Action::Reduce { .. })
    }
}

impl TileProgram {
    /// Registers for a series of tiles, with the uniform values in place. One more follows those of the program.
    pub(super) fn prepare<'a>(&self, inputs: &[&'a [u8]]) -> Registers<'a> {
        let (mut registers, tile) =
            (Registers::new(self.registers + 1), Tile { inputs, rows: 0..1, ahead: &mut [] });
        self.execute(0..self.uniform, tile, &mut registers, &mut [&mut []]);
        registers
    }

    /// Leaves the result in its register of those that `prepare` gave.
    pub(super) fn evaluate<'a>(&self, tile: Tile<'_, 'a, '_>, registers: &mut Registers<'a>) {
        self.execute(self.uniform..self.instructions.len(), tile, registers, &mut [&mut []]);
    }

    /// Fills `outs`, the result and then the side results, for one of a series of tiles.
    pub(super) fn write<'a>(
        &self,
        tile: Tile<'_, 'a, '_>,
        registers: &mut Registers<'a>,
        outs: &mut [&mut [u8]],
    ) {
        self.execute(self.uniform..self.instructions.len(), tile, registers, outs);
    }

    /// The same for a tile that is the only one.
    #[inline]
    pub(super) fn write_once(&self, tile: Tile, outs: &mut [&mut [u8]]) {
        self.execute(0..self.instructions.len(), tile, &mut Registers::new(self.registers), outs);
    }

    fn execute<'a>(
        &self,
        part: Range<usize>,
        Tile { inputs, rows, ahead }: Tile<'_, 'a, '_>,
        registers: &mut Registers<'a>,
        outs: &mut [&mut [u8]],
    ) {
        let (out, side_results) = outs.split_first_mut().expect("a fusion has a result");
        let (last, wide) = (self.instructions.len() - 1, rows.len() * self.length);
        for (Instruction { action, operands, target, .. }, index) in
            self.instructions[part.clone()].iter().zip(part)
        {
            if !ahead.is_empty() && action.computes() {
                ahead.iter_mut().filter_map(Iterator::next).for_each(kernels::tile::warm);
            }
            let is_result = index == last && *target == self.result;
            match action {
                Action::Load { source: Source { operand, reader, offset }, scale } => {
                    let tile =
                        if *scale == 0 { 0..1 } else { rows.start * scale..rows.end * scale };
                    registers.load(*target, reader, inputs[*operand], *offset, &tile);
                }
                Action::Join { parts, scale } => {
                    join(parts, inputs, rows.start * scale..rows.end * scale, registers, *target)
                }
                Action::Incoming(size) => {
                    registers.write(*target, *size, wide, |_, copy| copy.copy_from_slice(out))
                }
                Action::Apply(function)
                    if is_result
                        && registers.widest(operands) * function.result_size() == out.len() =>
                {
                    return registers.compute(function, operands, out);
                }
                Action::Apply(function) => registers.apply(function, operands, *target),
                Action::Chain { chain, size } => {
                    let count = registers.widest(operands);
                    let run = |registers: &Registers, out: &mut [u8]| {
                        let operands = operands.iter().map(|&operand| registers.get(operand));
                        chain.run(&operands.collect::<SmallVec<[&[u8]; 32]>>(), out);
                    };
                    if is_result && count * size == out.len() {
                        return run(registers, out);
                    }
                    registers.write(*target, *size, count, run);
                }
                Action::Store(index) => registers.spread(operands[0], side_results[*index]),
                Action::Spread { size } => {
                    let count = if registers.count(operands[0]) == 1 { 1 } else { wide };
                    registers.write(*target, *size, count, |registers, out| {
                        registers.spread(operands[0], out)
                    });
                }
                Action::Unfold { size } => registers.unfold(operands[0], *target, *size, wide),
                Action::Reduce { reducer, size } => {
                    let [folded, unfolded, init] = operands[..] else {
                        unreachable!("a reduction has three registers")
                    };
                    let source = if registers.count(folded) == wide { folded } else { unfolded };
                    registers.write(*target, *size, rows.len(), |registers, out| {
                        reducer.run(registers.get(source), self.length, registers.get(init), out)
                    });
                }
                Action::Round(_) => unreachable!("every rounding is in a chain"),
            }
        }
        if !out.is_empty() {
            registers.spread(self.result, out);
        }
    }
}

/// Loads the elements `tile` of a concatenation, where they lie if one turn of one part has them all.
fn join<'a>(
    parts: &[(Source, usize)],
    inputs: &[&'a [u8]],
    tile: Range<usize>,
    registers: &mut Registers<'a>,
    target: usize,
) {
    let period: usize = parts.iter().map(|(_, length)| length).sum();
    // The part that has an element, where it has it, and how many follow in that turn.
    let find = |element: usize| {
        let (turn, mut within, mut part) = (element / period, element % period, 0);
        while within >= parts[part].1 {
            (within, part) = (within - parts[part].1, part + 1);
        }
        let (source, length) = &parts[part];
        (source, turn * length + within, length - within)
    };
    let (Source { operand, reader, offset }, first, left) = find(tile.start);
    if left >= tile.len() {
        return registers.load(
            target,
            reader,
            inputs[*operand],
            *offset,
            &(first..first + tile.len()),
        );
    }
    registers.write(target, reader.width(), tile.len(), |_, mut out| {
        let mut element = tile.start;
        while element < tile.end {
            let (Source { operand, reader, offset }, first, left) = find(element);
            let piece =
                out.split_off_mut(..out.len().min(left * reader.width())).unwrap_or_default();
            reader.gather(inputs[*operand], *offset, first, piece);
            element += left;
        }
    });
}
