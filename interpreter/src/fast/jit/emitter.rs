//! Walks the ops of regions and callees, and has the code of each written.

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    AbiParam, Block, InstBuilder, SigRef, Signature, StackSlot, StackSlotData, StackSlotKind,
    Value, types,
};
use cranelift_frontend::{FunctionBuilder, Variable};
use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::indexing::IndexingOp;
use dialect::ops::linalg::LinalgOp;
use dialect::ops::sharding::ShardingOp;
use dialect::verify::VerifiedModule;
use ir::limits::with_stack;
use ir::{OpId, RegionId, ValueId};
use rustc_hash::FxHashMap;

use super::guesses::{Guess, Guesses};
use super::memory::{Buffers, Emitted, Held, MOST_SMALL};
use super::program::Port;
use super::steps::{MOST_WINDOWS, Step};
use crate::Layout;
use crate::custom_call::noise_of;
use crate::fast::builder::{is_runnable, plain_layout};
use crate::fast::hot::work_of;
use crate::fast::registers::Function;

/// Past this many instructions or ops, compiling would take more than about a tenth of a second.
const MOST_SIZE: usize = 60_000;
const MOST_CALL_DEPTH: usize = 16;
/// On more elements than this, an op in a loop is faster with its kernel than with plain loops of our own.
pub(super) const MOST_LOOPED: usize = 512;
/// A loop that makes larger tensors gains more from fusion than from being compiled.
const MOST_BYTES_IN_LOOP: usize = 8 << 10;

/// What the code needs beside itself.
#[derive(Default)]
pub(super) struct Needs {
    pub(super) ports: Vec<Port>,
    pub(super) steps: Vec<Step>,
    pub(super) scratch_bytes: usize,
    pub(super) call_depth: usize,
}

pub(super) struct Emitter<'a> {
    pub(super) module: &'a VerifiedModule,
    pub(super) builder: FunctionBuilder<'a>,
    pub(super) needs: Needs,
    pub(super) values: FxHashMap<ValueId, Held>,
    pub(super) buffers: Buffers,
    pub(super) guesses: Guesses<'a>,
    /// The function's parameters.
    pub(super) host: Value,
    pub(super) port_addresses: Value,
    pub(super) scratch: Value,
    /// Where the addresses for a step are put.
    pub(super) step_addresses: StackSlot,
    pub(super) step_signature: SigRef,
    pub(super) exit: Block,
    /// The work that is left until the next poll, and what the steps so far add to the count of instructions.
    pub(super) fuel: Variable,
    pub(super) step_work: usize,
    /// Whether the op that is being emitted has so few elements that it is written without loops.
    pub(super) unrolls: bool,
    root: OpId,
    call_stack: Vec<OpId>,
    ops_seen: usize,
}

impl<'a> Emitter<'a> {
    pub(super) fn new(
        module: &'a VerifiedModule,
        root: OpId,
        mut builder: FunctionBuilder<'a>,
        retracted: &'a [Guess],
    ) -> Emitter<'a> {
        builder.func.signature.params = vec![AbiParam::new(I64); 3];
        let step_signature = builder.import_signature(Signature {
            returns: vec![AbiParam::new(types::I8)],
            ..builder.func.signature.clone()
        });
        let slot = StackSlotData::new(StackSlotKind::ExplicitSlot, 8 * MOST_WINDOWS as u32, 3);
        let step_addresses = builder.create_sized_stack_slot(slot);
        let (entry, exit) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(entry);
        builder.switch_to_block(entry);
        let [host, port_addresses, scratch] = [0, 1, 2].map(|at| builder.block_params(entry)[at]);
        let (fuel, empty) = (builder.declare_var(I64), builder.ins().iconst(I64, 0));
        builder.def_var(fuel, empty);
        let is_loop = matches!(module.op(root), Op::Control(ControlOp::While));
        let most_bytes = if is_loop { MOST_BYTES_IN_LOOP } else { usize::MAX };
        Emitter {
            module,
            builder,
            needs: Needs::default(),
            values: FxHashMap::default(),
            buffers: Buffers::new(most_bytes),
            guesses: Guesses::without(retracted),
            host,
            port_addresses,
            scratch,
            step_addresses,
            step_signature,
            exit,
            fuel,
            step_work: 0,
            unrolls: false,
            root,
            call_stack: Vec::new(),
            ops_seen: 0,
        }
    }

    pub(super) fn layout_of(&self, value: ValueId) -> Option<Layout> {
        plain_layout(self.module.type_of(value))
    }

    /// How much has been written so far.
    fn size(&self) -> usize {
        self.builder.func.dfg.num_insts().max(self.ops_seen)
    }

    /// Whether there is still room to write loops out.
    pub(super) fn may_grow(&self) -> bool {
        self.size() < MOST_SIZE / 8
    }

    /// Emits something with its counted loops written out, or not.
    pub(super) fn unrolling<T>(&mut self, is_wanted: bool, emit: impl FnOnce(&mut Self) -> T) -> T {
        let unrolls = is_wanted && self.may_grow();
        let outer = std::mem::replace(&mut self.unrolls, unrolls);
        let emitted = emit(self);
        self.unrolls = outer;
        emitted
    }

    pub(super) fn constant_of(&mut self, value: ValueId) -> Option<Held> {
        match self.module.op(self.module.definer(value)?) {
            Op::Elementwise(ElementwiseOp::Constant(elements)) => {
                self.literal(elements, &self.layout_of(value)?)
            }
            _ => None,
        }
    }

    /// Emits the ops of a region, and returns what its terminator would.
    pub(super) fn inline(&mut self, region: RegionId, arguments: &[Held]) -> Emitted {
        let module = self.module;
        let block = module.entry_block(region).filter(|_| is_runnable(module, region))?;
        let (&terminator, ops) = block.ops.split_last()?;
        self.values.extend(block.arguments.iter().copied().zip(arguments.iter().cloned()));
        for &id in ops {
            let operands = self.operands(id)?;
            let results = with_stack(|| self.op(id, &operands))?;
            self.values.extend(module[id].results.iter().copied().zip(results));
        }
        self.operands(terminator)
    }

    fn operands(&self, id: OpId) -> Emitted {
        self.module[id].operand_values().map(|value| self.values.get(&value).cloned()).collect()
    }

    pub(super) fn op(&mut self, id: OpId, operands: &[Held]) -> Emitted {
        self.ops_seen += 1;
        if self.size() > MOST_SIZE || self.module.needs_refining(id) {
            return None;
        }
        let results = self.module[id].results.iter().map(|&result| self.layout_of(result));
        let results: Vec<Layout> = results.collect::<Option<_>>()?;
        let work = work_of(self.module, id);
        let may_loop = work <= MOST_LOOPED || id == self.root;
        let held = self
            .unrolling(work <= MOST_SMALL, |this| this.dispatch(id, operands, &results, may_loop));
        held?.iter().map(|held| self.settled(held)).collect()
    }

    fn dispatch(
        &mut self,
        id: OpId,
        operands: &[Held],
        results: &[Layout],
        may_loop: bool,
    ) -> Emitted {
        let one = |held: Option<Held>| Some(vec![held?]);
        let is_passed_on = || operands.iter().map(|it| it.window.layout()).eq(results.to_vec());
        match self.module.op(id) {
            Op::Function(FunctionOp::Call { callee })
            | Op::Control(ControlOp::Composite { decomposition: callee }) => {
                self.call(*callee, operands)
            }
            Op::Control(ControlOp::While) => self.while_loop(id, operands),
            Op::Control(ControlOp::If | ControlOp::Case) => self.branch(id, &operands[0]),
            Op::Sharding(ShardingOp::Identity) | Op::Control(ControlOp::OptimizationBarrier)
                if is_passed_on() =>
            {
                Some(operands.to_vec())
            }
            Op::Control(ControlOp::CustomCall(call)) if operands.len() == 1 && is_passed_on() => {
                match noise_of(call).and_then(|noise| Function::noise(noise, results[0].scalar)) {
                    Some(noise) => one(self.map(None, noise, operands, results[0].scalar)),
                    None => self.escape(id, operands, results),
                }
            }
            Op::Elementwise(op) => one(self.elementwise(id, op, operands, &results[0])),
            Op::Layout(op) => one(self.layout(id, op, operands, &results[0])),
            Op::Linalg(LinalgOp::DotGeneral(dot)) => one(self.dot(id, dot, operands, &results[0])),
            Op::Indexing(IndexingOp::Gather(op)) if may_loop && !op.slice_sizes.contains(&0) => {
                one(self.gather(op, operands, &results[0]))
            }
            Op::Indexing(IndexingOp::Scatter(op)) => self.scatter(id, op, operands),
            Op::Reduction(op) if may_loop => self.reduction(id, op, operands, results),
            _ => self.escape(id, operands, results),
        }
    }

    fn call(&mut self, callee: OpId, arguments: &[Held]) -> Emitted {
        if self.call_stack.len() == MOST_CALL_DEPTH || self.call_stack.contains(&callee) {
            return None;
        }
        self.call_stack.push(callee);
        self.needs.call_depth = self.needs.call_depth.max(self.call_stack.len());
        let results = self.inline(self.module[callee].regions[0], arguments);
        self.call_stack.pop();
        results
    }
}
