//! The steps of a fusion: made from its members, joined into chains, and given registers.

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

pub(super) struct Step {
    pub(super) action: Action,
    /// Registers; while the program is being made, the indices of earlier steps.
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
    steps: Vec<Step>,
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
            Compiler { steps: Vec::new(), values: FxHashMap::default(), operands, rows };
        if let Some(var) = incoming {
            let step = compiler.add(Action::Incoming, &[]);
            compiler.values.insert(var, step);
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
        let step = match *member {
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
        self.values.insert(result, step);
    }

    pub(super) fn store(&mut self, var: Var, side_result: usize) {
        self.add(Action::Store(side_result), &[self.values[&var]]);
    }

    /// The steps, and how many registers they use.
    pub(super) fn finish(self) -> (Vec<Step>, usize) {
        let mut steps = join_chains(self.steps);
        let registers = assign_registers(&mut steps);
        (steps, registers)
    }

    fn add(&mut self, action: Action, operands: &[usize]) -> usize {
        self.steps.push(Step { action, operands: operands.into(), target: 0 });
        self.steps.len() - 1
    }

    fn operand(&mut self, operand: &Operand) -> usize {
        let window = operand.window();
        match self.values.get(&operand.var) {
            Some(&step) if window.is_whole() => step,
            Some(&step) => self.add(Action::Spread { size: window.scalar.size() }, &[step]),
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

/// Reuses each register after the last step that reads it, and returns how many there are.
fn assign_registers(steps: &mut [Step]) -> usize {
    let mut last_reader = vec![0; steps.len()];
    for (index, step) in steps.iter().enumerate() {
        step.operands.iter().for_each(|&operand| last_reader[operand] = index);
    }
    let (mut free, mut count) = (Vec::new(), 0);
    for index in 0..steps.len() {
        steps[index].target = free.pop().unwrap_or(count);
        count = count.max(steps[index].target + 1);
        let producers = steps[index].operands.clone();
        for (position, &producer) in producers.iter().enumerate() {
            steps[index].operands[position] = steps[producer].target;
            if last_reader[producer] == index && !producers[..position].contains(&producer) {
                free.push(steps[producer].target);
            }
        }
    }
    count
}
