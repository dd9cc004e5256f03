//! Walks a function into a plan: inlines its calls, plans its regions, and has each other op lowered.

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::sharding::ShardingOp;
use dialect::verify::VerifiedModule;
use ir::limits::with_stack;
use ir::{Block, OpId, RegionId, Type, ValueId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lower::Typed;
use super::operand::{Operand, Var};
use super::plan::{Carry, Node, Plan, Routine, Work};
use super::reductions::FoldKey;
use super::schedule::{VarState, schedule};
use crate::{Layout, Tensor, Value};

/// Calls that double at each level would otherwise make a plan exponential.
const MAX_INLINED_OPS: usize = 100_000;
const MAX_INLINED_DEPTH: usize = 16;

pub(super) type Operands = SmallVec<[Operand; 3]>;

pub(super) struct Builder<'m> {
    pub(super) module: &'m VerifiedModule,
    pub(super) values: FxHashMap<ValueId, Operand>,
    pub(super) vars: Vec<VarState>,
    pub(super) constants: Vec<(Var, Value)>,
    pub(super) routines: Vec<Routine>,
    /// Of the routine that is being built.
    nodes: Vec<Node>,
    /// The results of its folds.
    pub(super) folds: FxHashMap<FoldKey, Var>,
    /// The bodies that are being inlined, after the planned one.
    call_stack: Vec<RegionId>,
    inlined_ops: usize,
    inlined_depth: usize,
}

pub(super) fn plan(module: &VerifiedModule, region: RegionId) -> Plan {
    let mut builder = Builder::new(module);
    builder.call_stack.push(region);
    builder.region(region);
    builder.finish()
}

/// A plan for one op on the given types, if it has a kernel.
pub(super) fn plan_one(module: &VerifiedModule, op: &Typed) -> Option<Plan> {
    let mut builder = Builder::new(module);
    let operands: Operands = op.operand_types.iter().map(|ty| builder.fresh(ty)).collect();
    let results = builder.lower(op, &operands)?.into_vec();
    builder.close(Var(0), operands.iter().map(|operand| operand.var).collect(), results);
    Some(builder.finish())
}

/// A plan for one op as it is declared. `inputs` are its operands, and the outer values that its regions use.
#[cfg(feature = "jit")]
pub(super) fn plan_op(module: &VerifiedModule, id: OpId, inputs: &[ValueId]) -> Plan {
    let mut builder = Builder::new(module);
    let arguments: Operands = inputs.iter().map(|&it| builder.fresh(module.type_of(it))).collect();
    builder.values.extend(inputs.iter().copied().zip(arguments.iter().cloned()));
    let results = builder.op(id).into_vec();
    builder.close(Var(0), arguments.iter().map(|argument| argument.var).collect(), results);
    builder.finish()
}

/// The layout of a value that kernels can work on.
pub(super) fn plain_layout(ty: &Type) -> Option<Layout> {
    let tensor = ty
        .as_tensor()
        .filter(|tensor| tensor.element.as_scalar().is_some() && tensor.shape.is_static())?;
    Layout::of_tensor(tensor).ok().filter(|layout| layout.count() > 0)
}

impl<'m> Builder<'m> {
    fn new(module: &'m VerifiedModule) -> Builder<'m> {
        let (values, call_stack) = (FxHashMap::default(), Vec::new());
        Builder {
            module,
            values,
            vars: Vec::new(),
            constants: Vec::new(),
            routines: Vec::new(),
            nodes: Vec::new(),
            folds: FxHashMap::default(),
            call_stack,
            inlined_ops: 0,
            inlined_depth: 0,
        }
    }

    fn finish(self) -> Plan {
        Plan {
            routines: self.routines,
            vars: self.vars.len(),
            constants: self.constants,
            inlined_depth: self.inlined_depth,
        }
    }

    pub(super) fn var(&mut self) -> Var {
        self.vars.push(VarState::default());
        Var(self.vars.len() - 1)
    }

    pub(super) fn fresh(&mut self, ty: &Type) -> Operand {
        Operand::dense(self.var(), plain_layout(ty).as_ref())
    }

    pub(super) fn constant(&mut self, tensor: Tensor) -> Operand {
        let (var, layout) =
            (self.var(), Layout { scalar: tensor.scalar(), shape: tensor.shape().into() });
        self.vars[var.0].is_constant = true;
        self.constants.push((var, tensor.into()));
        Operand::dense(var, Some(&layout))
    }

    /// The value of a variable that is a constant.
    pub(super) fn known(&self, var: Var) -> Option<&Tensor> {
        self.constants[self.constants.binary_search_by_key(&var, |constant| constant.0).ok()?]
            .1
            .as_tensor()
    }

    pub(super) fn last_node(&self) -> Option<&Node> {
        self.nodes.last()
    }

    /// The node of the routine at hand whose first result this is.
    pub(super) fn producer(&self, var: Var) -> Option<&Node> {
        let at = self.nodes.binary_search_by_key(&Some(&var), |node| node.results.first());
        Some(&self.nodes[at.ok()?])
    }

    /// Adds a node that has a kernel, and returns its results.
    pub(super) fn add(
        &mut self,
        id: OpId,
        work: Work,
        operands: Vec<Operand>,
        layouts: &[Layout],
    ) -> Operands {
        let results: Operands =
            layouts.iter().map(|layout| Operand::dense(self.var(), Some(layout))).collect();
        self.push(id, work, operands, &results, SmallVec::new());
        results
    }

    pub(super) fn push(
        &mut self,
        id: OpId,
        work: Work,
        operands: Vec<Operand>,
        results: &[Operand],
        regions: SmallVec<[usize; 2]>,
    ) {
        for result in results {
            self.vars[result.var.0].bytes = result.window.as_ref().map_or(0, |it| it.var_bytes);
        }
        regions.iter().take(1).for_each(|&routine| self.add_site(id, routine));
        let captures =
            regions.iter().flat_map(|&region| &self.routines[region].captures).copied().collect();
        let (results, call_depth) = (
            results.iter().map(|result| result.var).collect(),
            self.call_stack.len().saturating_sub(1),
        );
        self.nodes.push(Node {
            id,
            work,
            operands,
            results,
            regions,
            captures,
            dying: SmallVec::new(),
            call_depth,
        });
    }

    fn block(&self, region: RegionId) -> &'m Block {
        self.module.entry_block(region).expect("a verified region has a block")
    }

    fn region(&mut self, region: RegionId) -> usize {
        let (module, first) = (self.module, Var(self.vars.len()));
        let arguments: Operands = self
            .block(region)
            .arguments
            .iter()
            .map(|&value| self.fresh(module.type_of(value)))
            .collect();
        self.routine(region, first, &arguments, true)
    }

    /// Variables from `first` on are the routine's own.
    pub(super) fn routine(
        &mut self,
        region: RegionId,
        first: Var,
        arguments: &[Operand],
        owns_arguments: bool,
    ) -> usize {
        let outer = (std::mem::take(&mut self.nodes), std::mem::take(&mut self.folds));
        let results = self.inline(region, arguments).into_vec();
        self.close(
            first,
            arguments.iter().filter(|_| owns_arguments).map(|argument| argument.var).collect(),
            results,
        );
        (self.nodes, self.folds) = outer;
        self.routines.len() - 1
    }

    fn close(&mut self, first: Var, arguments: Vec<Var>, results: Vec<Operand>) {
        let routine = Routine {
            arguments,
            nodes: std::mem::take(&mut self.nodes),
            results,
            ..Routine::default()
        };
        self.routines.push(schedule(routine, first, &mut self.vars));
    }

    /// Adds the ops of a region to the current routine, and returns what its terminator would.
    pub(super) fn inline(&mut self, region: RegionId, arguments: &[Operand]) -> Operands {
        let (module, block) = (self.module, self.block(region));
        self.values.extend(block.arguments.iter().copied().zip(arguments.iter().cloned()));
        let (&terminator, ops) = block.ops.split_last().expect("a verified block has a terminator");
        self.inlined_ops += if self.call_stack.len() > 1 { block.ops.len() } else { 0 };
        for &id in ops {
            let results = with_stack(|| self.op(id));
            self.values.extend(module[id].results.iter().copied().zip(results));
        }
        self.operands(terminator)
    }

    fn operands(&self, id: OpId) -> Operands {
        self.module[id].operand_values().map(|value| self.values[&value].clone()).collect()
    }

    fn op(&mut self, id: OpId) -> Operands {
        let (module, operands) = (self.module, self.operands(id));
        let operand_types: SmallVec<[&Type; 3]> =
            module[id].operand_values().map(|value| module.type_of(value)).collect();
        let result_types: SmallVec<[&Type; 3]> =
            module[id].results.iter().map(|&value| module.type_of(value)).collect();
        let typed = Typed {
            id,
            op: module.op(id),
            operand_types: &operand_types,
            result_types: &result_types,
        };
        let may_have_kernel = !module.needs_refining(id);
        let planned = match typed.op {
            Op::Function(FunctionOp::Call { callee })
            | Op::Control(ControlOp::Composite { decomposition: callee }) => {
                self.call(*callee, &operands)
            }
            Op::Control(ControlOp::While) => self.repeat(&typed, &operands),
            Op::Sharding(ShardingOp::Identity) if operand_types == result_types => {
                Some(operands.clone())
            }
            Op::Control(ControlOp::If | ControlOp::Case) => self.branch(&typed, &operands[0]),
            _ if !may_have_kernel => None,
            _ => self.lower(&typed, &operands),
        };
        planned.unwrap_or_else(|| {
            let kernel = typed.kernel(module).filter(|_| may_have_kernel);
            let regions = module[id]
                .regions
                .iter()
                .filter(|&&region| is_runnable(module, region))
                .map(|&region| self.region(region))
                .collect();
            let results: Operands = result_types.iter().map(|ty| self.fresh(ty)).collect();
            self.push(
                id,
                kernel.map_or(Work::Reference, |kernel| Work::Kernel(kernel.into())),
                operands.into_vec(),
                &results,
                regions,
            );
            results
        })
    }

    fn call(&mut self, callee: OpId, arguments: &[Operand]) -> Option<Operands> {
        let body = self.module[callee].regions[0];
        let is_affordable =
            self.inlined_ops < MAX_INLINED_OPS && self.call_stack.len() <= MAX_INLINED_DEPTH;
        if !is_affordable || self.call_stack.contains(&body) || !is_runnable(self.module, body) {
            return None;
        }
        self.inlined_depth = self.inlined_depth.max(self.call_stack.len());
        self.call_stack.push(body);
        let results = self.inline(body, arguments);
        self.call_stack.pop();
        Some(results)
    }

    /// A loop whose state has the same types everywhere, so that no trip needs a check.
    fn repeat(&mut self, op: &Typed, operands: &[Operand]) -> Option<Operands> {
        let module = self.module;
        let [cond, body] = module[op.id].regions[..] else { return None };
        let returned = |region| {
            Some(module[*self.block(region).ops.last()?].operand_values().collect::<Vec<_>>())
        };
        let lists = [
            &self.block(cond).arguments[..],
            &self.block(body).arguments,
            &returned(body)?,
            &module[op.id].results,
        ];
        if !lists.iter().all(|list| {
            list.iter().map(|&value| module.type_of(value)).eq(op.operand_types.iter().copied())
        }) {
            return None;
        }
        if let Some(trips) =
            self.unrolled_trips(op.id, operands).filter(|_| self.inlined_ops < MAX_INLINED_OPS)
        {
            return Some(
                (0..trips).fold(operands.into(), |state: Operands, _| self.inline(body, &state)),
            );
        }
        let first = Var(self.vars.len());
        let state: Operands = op.operand_types.iter().map(|ty| self.fresh(ty)).collect();
        let cond = self.routine(cond, Var(self.vars.len()), &state, false);
        self.routines[cond].captures.retain(|&var| var < first);
        let body = self.routine(body, first, &state, true);
        let results: Operands = op.result_types.iter().map(|ty| self.fresh(ty)).collect();
        self.push(
            op.id,
            Work::While(Box::new(Carry::of(&self.routines[body]))),
            operands.to_vec(),
            &results,
            SmallVec::from_buf([cond, body]),
        );
        Some(results)
    }
}

/// A function without a body is not, nor is the region of an op that was never verified.
pub(super) fn is_runnable(module: &VerifiedModule, region: RegionId) -> bool {
    let last = module.entry_block(region).and_then(|block| block.ops.last());
    last.is_some_and(|&last| {
        dialect::ops::definition(&module[last].name)
            .is_some_and(|definition| definition.is_terminator)
    })
}
