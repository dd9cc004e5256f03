//! The instructions of a fusion: made from its members, joined into chains, and given registers.

use dialect::ops::elementwise::ElementwiseOp;
use kernels::reduce::RowReducer;
use kernels::simd::{Chain, Link};
use kernels::tile::Reader;
use rustc_hash::FxHashMap;
use scalar::Scalar;
use smallvec::SmallVec;

use super::chains::join_chains;
use super::operand::{Operand, Var, Window};
use super::plan::Member;
use super::registers::{Function, Widening};
use crate::Layout;

/// For fewer elements, one instruction for an op on half floats beats three.
const LEAST_WIDENED: usize = 64;
/// How many earlier views of a variable are tried before it is loaded again.
const REMEMBERED_LOADS: usize = 16;

pub(super) struct TileProgram {
    pub(super) instructions: Vec<Instruction>,
    /// So many of the first instructions give the same for every tile, and their registers are never reused.
    pub(super) uniform: usize,
    pub(super) registers: usize,
    pub(super) result: usize,
    /// A tile counts in rows of this length; without reductions it is 1.
    pub(super) length: usize,
}

pub(super) struct Instruction {
    pub(super) action: Action,
    /// Registers; while the program is being made, the indices of earlier instructions.
    pub(super) operands: SmallVec<[usize; 3]>,
    pub(super) target: usize,
    /// Its result is one element, the same for every tile.
    pub(super) is_uniform: bool,
}

/// A view of one of a fusion's operands.
pub(super) struct Source {
    pub(super) operand: usize,
    pub(super) reader: Reader,
    pub(super) offset: usize,
}

pub(super) enum Action {
    /// `scale` is how many elements the source has for each row; 0 for a lone value.
    Load {
        source: Source,
        scale: usize,
    },
    /// Loads a concatenation. The sources take turns, each giving as many elements as stands beside it.
    Join {
        parts: Vec<(Source, usize)>,
        scale: usize,
    },
    /// The output of the product that this fusion follows, whose elements have this size.
    Incoming(usize),
    Apply(Function),
    /// Becomes part of a chain, or a chain of its own.
    Round(Link),
    Chain {
        chain: Chain,
        size: usize,
    },
    /// Writes a register to the side result with this index.
    Store(usize),
    /// From narrow to wide.
    Spread {
        size: usize,
    },
    /// Makes sure that no single element stands for the tile.
    Unfold {
        size: usize,
    },
    Reduce {
        reducer: RowReducer,
        size: usize,
    },
}

pub(super) struct Compiler<'a> {
    instructions: Vec<Instruction>,
    values: FxHashMap<Var, usize>,
    loads: FxHashMap<Var, SmallVec<[(&'a Window, usize); 1]>>,
    /// For an instruction that gives half floats, one that gives the same values as `f32`.
    widened: FxHashMap<usize, usize>,
    operands: &'a mut Vec<Operand>,
    rows: usize,
}

impl<'a> Compiler<'a> {
    /// Outside operands are added to `operands`.
    pub(super) fn new(rows: usize, operands: &'a mut Vec<Operand>) -> Compiler<'a> {
        let (values, loads, widened) = Default::default();
        Compiler { instructions: Vec::new(), values, loads, widened, operands, rows }
    }

    pub(super) fn incoming(&mut self, var: Var, size: usize) {
        let instruction = self.add(Action::Incoming(size), &[]);
        self.values.insert(var, instruction);
    }

    pub(super) fn member(
        &mut self,
        member: &Member,
        operands: &'a [Operand],
        result: Var,
        layout: &Layout,
    ) {
        let instruction = match *member {
            Member::Map(function) => {
                let operands: SmallVec<[usize; 3]> =
                    operands.iter().map(|operand| self.operand(operand)).collect();
                match function.widening().filter(|_| layout.count() >= LEAST_WIDENED) {
                    Some((scalar, widening)) => self.in_f32(scalar, widening, &operands),
                    None => self.add(Action::Apply(function), &operands),
                }
            }
            Member::Reduce { reducer, .. } => {
                let (rows, init) = (self.operand(&operands[0]), self.operand(&operands[1]));
                let size = operands[0].window().scalar.size();
                let unfolded = self.add(Action::Unfold { size }, &[rows]);
                self.add(
                    Action::Reduce { reducer, size: layout.scalar.size() },
                    &[rows, unfolded, init],
                )
            }
            Member::Join { dimension } => {
                let part = |operand: &Operand| {
                    (self.source(operand), operand.window().shape[dimension..].iter().product())
                };
                let parts = operands.iter().map(part).collect();
                self.add(Action::Join { parts, scale: layout.count() / self.rows }, &[])
            }
            // The fusion folds what the program gives.
            Member::Fold(_) => self.operand(&operands[0]),
        };
        self.values.insert(result, instruction);
    }

    pub(super) fn store(&mut self, var: Var, side_result: usize) {
        self.add(Action::Store(side_result), &[self.values[&var]]);
    }

    pub(super) fn source(&mut self, operand: &Operand) -> Source {
        self.operands.push(Operand::dense(operand.var, None));
        let window = operand.window();
        Source { operand: self.operands.len() - 1, reader: window.reader(), offset: window.offset }
    }

    pub(super) fn finish(self, result: Var, length: usize) -> TileProgram {
        let result = self.values[&result];
        let mut joined = join_chains(self.instructions, result);
        let (mut instructions, mut positions) =
            (Vec::with_capacity(joined.len()), vec![0; joined.len()]);
        for is_uniform in [true, false] {
            for (index, place) in joined.iter_mut().enumerate() {
                if let Some(mut instruction) = place.take_if(|it| it.is_uniform == is_uniform) {
                    instruction
                        .operands
                        .iter_mut()
                        .for_each(|operand| *operand = positions[*operand]);
                    positions[index] = instructions.len();
                    instructions.push(instruction);
                }
            }
        }
        let registers = assign_registers(&mut instructions, positions[result]);
        TileProgram {
            uniform: instructions.partition_point(|instruction| instruction.is_uniform),
            result: instructions[positions[result]].target,
            instructions,
            registers,
            length,
        }
    }

    fn add(&mut self, action: Action, operands: &[usize]) -> usize {
        let is_uniform = match action {
            Action::Load { scale, .. } => scale == 0,
            Action::Apply(_) | Action::Round(_) => {
                operands.iter().all(|&operand| self.instructions[operand].is_uniform)
            }
            _ => false,
        };
        self.instructions.push(Instruction {
            action,
            operands: operands.into(),
            target: 0,
            is_uniform,
        });
        self.instructions.len() - 1
    }

    /// An op on half floats. Its result is there as `f32` too, so that only the ends of a chain need convert.
    fn in_f32(&mut self, scalar: Scalar, widening: Widening, operands: &[usize]) -> usize {
        let apply = |op, from: &[Scalar], to| {
            Action::Apply(Function::of(&op, from, to).expect("f32 has every op of a half float"))
        };
        let mut widen = |operand: usize| {
            if !self.widened.contains_key(&operand) {
                let wide =
                    self.add(apply(ElementwiseOp::Convert, &[scalar], Scalar::F32), &[operand]);
                self.widened.insert(operand, wide);
            }
            self.widened[&operand]
        };
        let (op, operands): (_, SmallVec<[usize; 2]>) = match widening {
            Widening::ToF32 => return widen(operands[0]),
            Widening::FromF32 => (None, operands.into()),
            Widening::Unary(op) => {
                (Some(ElementwiseOp::Unary(op)), [widen(operands[0])][..].into())
            }
            Widening::Binary(op) => {
                (Some(ElementwiseOp::Binary(op)), [widen(operands[0]), widen(operands[1])].into())
            }
        };
        let exact = op
            .map_or(operands[0], |op| self.add(apply(op, &[Scalar::F32], Scalar::F32), &operands));
        let rounding = Link::rounding_to(scalar).expect("only types with such a link are widened");
        let rounded = self.add(Action::Round(rounding), &[exact]);
        let narrow = self.add(apply(ElementwiseOp::Convert, &[Scalar::F32], scalar), &[exact]);
        self.widened.insert(narrow, rounded);
        narrow
    }

    fn operand(&mut self, operand: &'a Operand) -> usize {
        let window = operand.window();
        match self.values.get(&operand.var) {
            Some(&instruction)
                if window.is_whole() || self.instructions[instruction].is_uniform =>
            {
                instruction
            }
            Some(&instruction) => {
                self.add(Action::Spread { size: window.scalar.size() }, &[instruction])
            }
            None => self.load(operand),
        }
    }

    fn load(&mut self, operand: &'a Operand) -> usize {
        let window = operand.window();
        let earlier =
            self.loads.get(&operand.var).into_iter().flatten().rev().take(REMEMBERED_LOADS);
        if let Some(&(_, instruction)) = { earlier }.find(|(other, _)| *other == window) {
            return instruction;
        }
        let source = self.source(operand);
        let scale = if source.reader.is_uniform() { 0 } else { window.count() / self.rows };
        let instruction = self.add(Action::Load { source, scale }, &[]);
        self.loads.entry(operand.var).or_default().push((window, instruction));
        instruction
    }
}

/// Reuses each register after the last instruction that reads it, and returns how many there are.
fn assign_registers(instructions: &mut [Instruction], result: usize) -> usize {
    let mut last_reader = vec![0; instructions.len()];
    for (index, instruction) in instructions.iter().enumerate() {
        instruction.operands.iter().for_each(|&operand| last_reader[operand] = index);
    }
    let (mut free, mut count) = (Vec::new(), 0);
    for index in 0..instructions.len() {
        instructions[index].target = free.pop().unwrap_or(count);
        count = count.max(instructions[index].target + 1);
        let producers = instructions[index].operands.clone();
        for (position, &producer) in producers.iter().enumerate() {
            instructions[index].operands[position] = instructions[producer].target;
            let stays = producer == result || instructions[producer].is_uniform;
            if last_reader[producer] == index
                && !stays
                && !producers[..position].contains(&producer)
            {
                free.push(instructions[producer].target);
            }
        }
    }
    count
}
