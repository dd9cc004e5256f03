//! The instructions of a fusion: made from its members, joined into chains, and given registers.

use kernels::reduce::RowReducer;
use kernels::simd::Chain;
use kernels::tile::Reader;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::chains::join_chains;
use super::operand::{Operand, Var};
use super::plan::Member;
use super::registers::Function;
use crate::Layout;

pub(super) struct Instruction {
    pub(super) action: Action,
    /// Registers; while the program is being made, the indices of earlier instructions.
    pub(super) operands: SmallVec<[usize; 3]>,
    pub(super) target: usize,
}

pub(super) enum Action {
    /// `scale` is how many elements the operand has for each row; 0 for a lone value.
    Load {
        operand: usize,
        reader: Reader,
        offset: usize,
        scale: usize,
    },
    /// The output of the product that this fusion follows.
    Incoming,
    Apply(Function),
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
    operands: &'a mut Vec<Operand>,
    rows: usize,
}

impl<'a> Compiler<'a> {
    /// Outside operands are added to `operands`.
    pub(super) fn new(
        rows: usize,
        incoming: Option<Var>,
        operands: &'a mut Vec<Operand>,
    ) -> Compiler<'a> {
        let mut compiler =
            Compiler { instructions: Vec::new(), values: FxHashMap::default(), operands, rows };
        if let Some(var) = incoming {
            let instruction = compiler.add(Action::Incoming, &[]);
            compiler.values.insert(var, instruction);
        }
        compiler
    }

    pub(super) fn member(
        &mut self,
        member: &Member,
        operands: &[Operand],
        result: Var,
        layout: &Layout,
    ) {
        let instruction = match *member {
            Member::Map(function) => {
                let operands: SmallVec<[usize; 3]> =
                    operands.iter().map(|operand| self.operand(operand)).collect();
                self.add(Action::Apply(function), &operands)
            }
            Member::Reduce { reducer, .. } => {
                let (rows, init) = (self.operand(&operands[0]), self.load(&operands[1], 0));
                let unfolded =
                    self.add(Action::Unfold { size: operands[0].window().scalar.size() }, &[rows]);
                self.add(
                    Action::Reduce { reducer, size: layout.scalar.size() },
                    &[rows, unfolded, init],
                )
            }
        };
        self.values.insert(result, instruction);
    }

    pub(super) fn store(&mut self, var: Var, side_result: usize) {
        self.add(Action::Store(side_result), &[self.values[&var]]);
    }

    /// The instructions, and how many registers they use.
    pub(super) fn finish(self) -> (Vec<Instruction>, usize) {
        let mut instructions = join_chains(self.instructions);
        let registers = assign_registers(&mut instructions);
        (instructions, registers)
    }

    fn add(&mut self, action: Action, operands: &[usize]) -> usize {
        self.instructions.push(Instruction { action, operands: operands.into(), target: 0 });
        self.instructions.len() - 1
    }

    fn operand(&mut self, operand: &Operand) -> usize {
        let window = operand.window();
        match self.values.get(&operand.var) {
            Some(&instruction) if window.is_whole() => instruction,
            Some(&instruction) => {
                self.add(Action::Spread { size: window.scalar.size() }, &[instruction])
            }
            None => self.load(operand, window.count() / self.rows),
        }
    }

    fn load(&mut self, operand: &Operand, scale: usize) -> usize {
        let window = operand.window();
        self.operands.push(Operand::dense(operand.var, None));
        self.add(
            Action::Load {
                operand: self.operands.len() - 1,
                reader: window.reader(),
                offset: window.offset,
                scale,
            },
            &[],
        )
    }
}

/// Reuses each register after the last instruction that reads it, and returns how many there are.
fn assign_registers(instructions: &mut [Instruction]) -> usize {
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
            if last_reader[producer] == index && !producers[..position].contains(&producer) {
                free.push(instructions[producer].target);
            }
        }
    }
    count
}
