//! Decides when a loop, or an op that would run its body on the reference engine, has earned its machine code.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::indexing::IndexingOp;
use dialect::ops::reduction::ReductionOp;
use dialect::verify::VerifiedModule;
use ir::{OpId, ValueId};
use once_cell::race::OnceBox;

use super::branches::free_values;
use super::builder::{Builder, plain_layout};
use super::jit::{Program, Translation};
use super::operand::Operand;

/// About what a plan takes for a node on a few elements, in nanoseconds.
pub(super) const NODE_TIME: usize = 150;
/// And the reference engine for one run of a body.
const BODY_TIME: usize = 300;
/// Nothing is compiled faster than this.
const LEAST_COMPILING_TIME: usize = 300_000;

#[cfg(test)]
thread_local! {
    /// Everything that can be compiled is, before its first run.
    pub(super) static IS_EAGER: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// An op that may be compiled. That happens once it has taken as long as compiling will, so that at worst a run takes
/// twice as long as it had to.
pub(super) struct Site {
    id: OpId,
    /// The outer values that its regions use. They are the program's inputs after the operands.
    pub(super) captures: Vec<Operand>,
    /// Estimates in nanoseconds: of one run on the reference engine, of all runs so far, and of compiling.
    pub(super) reference_time: usize,
    spent: AtomicUsize,
    price: AtomicUsize,
    /// Holds `None` if the op cannot be compiled.
    program: OnceBox<Option<Program>>,
}

impl Site {
    /// The program, if there is one by now. Otherwise the caller is about to spend these `nanoseconds`.
    #[inline]
    pub(super) fn program(&self, module: &VerifiedModule, nanoseconds: usize) -> Option<&Program> {
        if let Some(program) = self.program.get() {
            return program.as_ref();
        }
        #[cfg(test)]
        let nanoseconds = if IS_EAGER.get() { usize::MAX } else { nanoseconds };
        let spent = self.spent.load(Relaxed).saturating_add(nanoseconds);
        self.spent.store(spent, Relaxed);
        if spent < self.price.load(Relaxed) { None } else { self.compile(module, spent) }
    }

    #[cold]
    fn compile(&self, module: &VerifiedModule, spent: usize) -> Option<&Program> {
        let translation = Translation::of(module, self.id);
        let price = translation.as_ref().map_or(0, Translation::compiling_time);
        if spent < price {
            self.price.store(price, Relaxed);
            return None;
        }
        self.program.get_or_init(|| Box::new(translation.and_then(Translation::compile))).as_ref()
    }
}

impl Builder<'_> {
    /// Gives the op a site, if it is of a kind that can be compiled. `routine` is that of its first region.
    pub(super) fn add_site(&mut self, id: OpId, routine: usize) {
        use ReductionOp::{Map, Reduce, ReduceWindow, SelectAndScatter, Sort};
        let is_compilable = matches!(
            self.module.op(id),
            Op::Control(ControlOp::While)
                | Op::Indexing(IndexingOp::Scatter(_))
                | Op::Reduction(Reduce(_) | ReduceWindow(_) | SelectAndScatter(_) | Sort(_) | Map)
        );
        if !cfg!(feature = "jit") || !is_compilable {
            return;
        }
        let captures = captured(self.module, id).into_iter().map(|value| &self.values[&value]);
        let captures: Vec<Operand> = captures.cloned().collect();
        let routine = &mut self.routines[routine];
        let vars = captures.iter().map(|capture| capture.var);
        routine.captures.extend(vars.filter(|var| !self.vars[var.0].is_constant));
        routine.site = Some(Box::new(Site {
            id,
            captures,
            reference_time: work_of(self.module, id).saturating_mul(BODY_TIME),
            spent: AtomicUsize::new(0),
            price: AtomicUsize::new(LEAST_COMPILING_TIME),
            program: OnceBox::new(),
        }));
    }
}

/// The outer values that the op's regions use, each once.
pub(super) fn captured(module: &VerifiedModule, id: OpId) -> Vec<ValueId> {
    let regions = module[id].regions.iter();
    let mut values: Vec<ValueId> = regions.flat_map(|&it| free_values(module, it)).collect();
    values.sort_unstable();
    values.dedup();
    values
}

/// About how many elements the op goes through one by one.
pub(super) fn work_of(module: &VerifiedModule, id: OpId) -> usize {
    let count = |value| plain_layout(module.type_of(value)).map_or(0, |layout| layout.count());
    let operand = |index: usize| count(module[id].operands[index].value);
    let result = || module[id].results.first().map_or(0, |&result| count(result));
    let times = |count, sizes: &[usize]| sizes.iter().copied().fold(count, usize::saturating_mul);
    match module.op(id) {
        Op::Indexing(IndexingOp::Scatter(scatter)) => operand(scatter.count + 1),
        Op::Reduction(ReductionOp::ReduceWindow(op)) => times(result(), &op.window.sizes),
        Op::Reduction(ReductionOp::SelectAndScatter(window)) => times(operand(1), &window.sizes),
        Op::Reduction(ReductionOp::Reduce(_) | ReductionOp::Sort(_)) => operand(0),
        _ => result(),
    }
}
