//! The work that compiled code hands back to the engine: kernels, long copies, and ops that have no code of their own.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value as Register};
use ir::{OpId, Type};
use kernels::copy::to_strided;
use kernels::simd::Level;
use smallvec::SmallVec;

use super::emitter::Emitter;
use super::mapping::step_function;
use super::memory::{Emitted, Held};
use crate::fast::builder::plan_op;
use crate::fast::frame::{self, allocate};
use crate::fast::hot::captured;
use crate::fast::kernel::Kernel;
use crate::fast::lower::Typed;
use crate::fast::operand::Window;
use crate::fast::plan::Plan;
use crate::fast::registers::Function;
use crate::runtime::process::Process;
use crate::{Layout, Result, Value};

pub(super) const MOST_WINDOWS: usize = 32;

pub(super) struct Step {
    task: Task,
    pub(super) reads: Vec<Window>,
    pub(super) writes: Vec<Window>,
}

pub(super) enum Task {
    /// Looks for a timeout or an interrupt.
    Poll,
    /// On dense operands, or single elements that stand for all.
    Map(Function),
    /// Between two dense windows.
    Move,
    Copy,
    /// Brings a dense window into the cache.
    Warm,
    /// One that never declines.
    Kernel(Box<Kernel>),
    /// On dense operands, which it gets as tensors.
    Plan(Box<Plan>),
}

impl Step {
    /// Most steps are functions of a few elements, where the way there is much of the cost.
    #[inline(always)]
    pub(super) fn take<'a>(
        &self,
        process: &mut Process,
        read: impl Fn(usize) -> &'a [u8],
        mut writes: impl Iterator<Item = &'a mut [u8]>,
    ) -> Result<()> {
        match (&self.task, writes.next()) {
            (Task::Map(function), Some(out)) => function.run(read, out),
            (Task::Move, Some(out)) => out.copy_from_slice(read(0)),
            (_, None) => return self.take_other(process, &read, &mut []),
            (_, Some(out)) if self.writes.len() == 1 => {
                return self.take_other(process, &read, &mut [out]);
            }
            (_, first) => {
                let mut all: SmallVec<[_; 4]> = first.into_iter().chain(writes).collect();
                return self.take_other(process, &read, &mut all);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn take_other<'a>(
        &self,
        process: &mut Process,
        read: &impl Fn(usize) -> &'a [u8],
        writes: &mut [&mut [u8]],
    ) -> Result<()> {
        let view = |index: usize| self.reads[index].view(read(index));
        match &self.task {
            Task::Poll => return process.poll(),
            Task::Map(_) | Task::Move => unreachable!("these have a result"),
            Task::Warm => kernels::tile::warm(read(0)),
            Task::Copy => {
                let Window { scalar, offset, strides, .. } = &self.writes[0];
                to_strided(Level::best(), scalar.size(), view(0), writes[0], *offset, strides)
            }
            Task::Kernel(kernel) => {
                let ran = match self.reads.len() {
                    2 => kernel.run(&[view(0), view(1)], writes, None),
                    count => kernel.run(
                        &(0..count).map(view).collect::<SmallVec<[_; 4]>>(),
                        writes,
                        None,
                    ),
                };
                assert!(ran, "only a kernel that never declines becomes a step");
            }
            Task::Plan(plan) => return self.run_plan(plan, process, read, writes),
        }
        Ok(())
    }

    fn run_plan<'a>(
        &self,
        plan: &Plan,
        process: &mut Process,
        read: impl Fn(usize) -> &'a [u8],
        writes: &mut [&mut [u8]],
    ) -> Result<()> {
        let argument = |(index, window): (usize, &Window)| {
            let mut tensor = allocate(process, &window.layout())?;
            tensor.bytes_mut().copy_from_slice(read(index));
            Ok(Value::from(tensor))
        };
        let arguments = self.reads.iter().enumerate().map(argument).collect::<Result<_>>()?;
        for (result, out) in frame::run(plan, process, arguments)?.iter().zip(writes) {
            out.copy_from_slice(result.tensor().bytes());
        }
        Ok(())
    }
}

impl Emitter<'_> {
    /// Emits the call, whose value says whether the run goes on. All windows are in memory.
    pub(super) fn step(&mut self, task: Task, reads: &[Held], writes: &[Held]) -> Option<Register> {
        if reads.len() + writes.len() > MOST_WINDOWS {
            return None;
        }
        let (addresses, mut windows) =
            (self.builder.ins().stack_addr(I64, self.step_addresses, 0), Vec::new());
        for (held, slot) in reads.iter().chain(writes).zip(0..) {
            let (address, window) = self.span(held)?;
            self.builder.ins().store(MemFlagsData::trusted(), address, addresses, 8 * slot);
            windows.push(window);
        }
        let writes = windows.split_off(reads.len());
        self.step_work += writes.iter().map(|window| 4 * window.count()).sum::<usize>();
        let index = self.builder.ins().iconst(I64, self.needs.steps.len() as i64);
        self.needs.steps.push(Step { task, reads: windows, writes });
        let function = self.builder.ins().iconst(I64, step_function() as i64);
        let arguments = [self.host, index, addresses];
        let call = self.builder.ins().call_indirect(self.step_signature, function, &arguments);
        Some(self.builder.inst_results(call)[0])
    }

    /// Leaves the op to its kernel, which reads the operands where they lie, or else to a plan that holds it alone.
    pub(super) fn escape(&mut self, id: OpId, operands: &[Held], results: &[Layout]) -> Emitted {
        let module = self.module;
        let operand_types: SmallVec<[&Type; 2]> =
            module[id].operand_values().map(|value| module.type_of(value)).collect();
        let result_types: SmallVec<[&Type; 2]> =
            module[id].results.iter().map(|&value| module.type_of(value)).collect();
        let typed = Typed {
            id,
            op: module.op(id),
            operand_types: &operand_types,
            result_types: &result_types,
        };
        let (task, reads) = match typed.kernel(module).filter(Kernel::never_declines) {
            Some(kernel) => {
                let reads = operands.iter().map(|operand| self.in_memory(operand));
                (Task::Kernel(kernel.into()), reads.collect::<Option<_>>()?)
            }
            None => self.planned(id, operands)?,
        };
        let writes: Vec<Held> =
            results.iter().map(|it| self.allocate(it)).collect::<Option<_>>()?;
        self.step(task, &reads, &writes)?;
        Some(writes)
    }

    fn planned(&mut self, id: OpId, operands: &[Held]) -> Option<(Task, Vec<Held>)> {
        let captured = captured(self.module, id);
        let captures = captured.iter().map(|value| self.values.get(value).cloned());
        let inputs = [operands, &captures.collect::<Option<Vec<_>>>()?].concat();
        let values: Vec<_> = self.module[id].operand_values().chain(captured).collect();
        let mut reads = Vec::new();
        for (input, &value) in inputs.iter().zip(&values) {
            let layout = self.layout_of(value).filter(|it| *it == input.window.layout())?;
            self.buffers.admit(&layout)?;
            reads.push(self.dense(input)?);
        }
        Some((Task::Plan(plan_op(self.module, id, &values).into()), reads))
    }
}
