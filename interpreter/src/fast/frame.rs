//! Runs a plan. Results come from the read-write pool, and return to it when their last user has run.

use ir::OpId;
use ir::limits::{MAX_CALL_DEPTH, with_stack};
use kernels::copy::to_dense;
use kernels::simd::Level;
use kernels::view::View;
use smallvec::SmallVec;

use super::hot::{NODE_TIME, Site};
use super::jit::Program;
use super::movement::Movement;
use super::operand::{Operand, Var};
use super::plan::{Carry, Node, Plan, Routine, Work};
use super::{dynamic, kernel};
use crate::runtime::context::{Evaluator, Regions, execute};
use crate::runtime::process::Process;
use crate::runtime::statistics::Manner;
use crate::{Layout, Result, Tensor, Value, Values};

struct Frame<'p> {
    plan: &'p Plan,
    vars: Vec<Value>,
}

pub(super) fn run(plan: &Plan, process: &mut Process, arguments: Values) -> Result<Values> {
    let mut frame = Frame { plan, vars: vec![Value::Token; plan.vars] };
    plan.constants.iter().for_each(|(var, value)| frame.vars[var.0] = value.clone());
    frame.call(plan.routines.len() - 1, process, arguments)
}

#[inline]
pub(super) fn allocate(process: &Process, layout: &Layout) -> Result<Tensor> {
    Ok(Tensor::from_pool(&process.run.pool, layout.scalar, &layout.shape))
}

/// New tensors, which `fill` has written.
fn filled<'a>(
    process: &Process,
    layouts: impl IntoIterator<Item = &'a Layout>,
    fill: impl FnOnce(&mut [&mut [u8]]),
) -> Result<Values> {
    let mut tensors: SmallVec<[Tensor; 4]> =
        layouts.into_iter().map(|layout| allocate(process, layout)).collect::<Result<_>>()?;
    fill(&mut tensors.iter_mut().map(Tensor::bytes_mut).collect::<SmallVec<[_; 4]>>());
    Ok(tensors.into_iter().map(Value::Tensor).collect())
}

/// The tensor, or a copy if anything else can still see it.
pub(super) fn exclusive(process: &Process, tensor: Tensor) -> Result<Tensor> {
    if tensor.is_exclusive() {
        return Ok(tensor);
    }
    let mut copy =
        allocate(process, &Layout { scalar: tensor.scalar(), shape: tensor.shape().into() })?;
    copy.bytes_mut().copy_from_slice(tensor.bytes());
    Ok(copy)
}

impl<'p> Frame<'p> {
    fn call(&mut self, routine: usize, process: &mut Process, arguments: Values) -> Result<Values> {
        let routine = &self.plan.routines[routine];
        self.store(&routine.arguments, arguments);
        self.nodes(routine, process)?;
        let results = self.values(&routine.results, process)?;
        self.free(&routine.dying);
        Ok(results)
    }

    fn nodes(&mut self, routine: &Routine, process: &mut Process) -> Result<()> {
        self.free(&routine.unused);
        for node in &routine.nodes {
            let outcome = process.poll().and_then(|()| {
                process.timed(node.id, manner(node), |process| self.node(node, process))
            });
            outcome.map_err(|fault| fault.in_op(process.module(), node.id))?;
            self.free(&node.dying);
        }
        Ok(())
    }

    #[inline]
    fn store(&mut self, vars: &[Var], values: impl IntoIterator<Item = Value>) {
        vars.iter().zip(values).for_each(|(var, value)| self.vars[var.0] = value);
    }

    #[inline]
    fn free(&mut self, vars: &[Var]) {
        vars.iter().for_each(|var| self.vars[var.0] = Value::Token);
    }

    #[inline]
    fn bytes(&self, operand: &Operand) -> &[u8] {
        self.vars[operand.var.0].as_tensor().map_or(&[], Tensor::bytes)
    }

    fn views<'a>(&'a self, operands: &'a [Operand]) -> SmallVec<[View<'a>; 4]> {
        operands.iter().map(|operand| operand.window().view(self.bytes(operand))).collect()
    }

    /// An operand as a value of its own: moved or shared if it shows its whole variable, else copied.
    fn value(&mut self, operand: &Operand, process: &Process) -> Result<Value> {
        if let Some(window) = operand.window.as_deref().filter(|window| !window.is_whole()) {
            let mut copy = allocate(process, &window.layout())?;
            to_dense(
                Level::best(),
                window.scalar.size(),
                window.view(self.bytes(operand)),
                copy.bytes_mut(),
            );
            return Ok(copy.into());
        }
        let place = &mut self.vars[operand.var.0];
        Ok(
            match (
                if operand.is_last_use {
                    std::mem::replace(place, Value::Token)
                } else {
                    place.clone()
                },
                &operand.window,
            ) {
                (Value::Tensor(tensor), Some(window))
                    if tensor.scalar() != window.scalar
                        || !tensor.shape().iter().eq(&window.shape) =>
                {
                    tensor.reinterpreted(window.scalar, &window.shape).into()
                }
                (value, _) => value,
            },
        )
    }

    fn values(&mut self, operands: &[Operand], process: &Process) -> Result<Values> {
        operands.iter().map(|operand| self.value(operand, process)).collect()
    }

    /// An operand that may be written: in place if it dies here.
    fn writable(&mut self, operand: &Operand, process: &Process) -> Result<Tensor> {
        exclusive(process, self.value(operand, process)?.into_tensor())
    }

    fn node(&mut self, node: &Node, process: &mut Process) -> Result<()> {
        let inputs = || {
            node.operands
                .iter()
                .map(|operand| self.bytes(operand))
                .collect::<SmallVec<[&[u8]; 8]>>()
        };
        let result = match &node.work {
            Work::Fused(fusion) if fusion.side_results.is_empty() => {
                let mut result = allocate(process, &fusion.result)?;
                fusion.run(&inputs(), &mut [result.bytes_mut()]);
                result
            }
            Work::Fused(fusion) => {
                let layouts = [&fusion.result].into_iter().chain(&fusion.side_results);
                let results = filled(process, layouts, |outs| fusion.run(&inputs(), outs))?;
                self.store(&node.results, results);
                return Ok(());
            }
            Work::FusedProduct(kernel, fusion) => {
                let (mut result, inputs) = (allocate(process, &fusion.result)?, inputs());
                let epilogue =
                    |first: usize, run: &mut [u8]| fusion.run_after_product(&inputs, first, run);
                let ran = kernel.run(
                    &self.views(&node.operands[..2]),
                    &mut [result.bytes_mut()],
                    Some(&epilogue),
                );
                assert!(ran, "a kernel that takes an epilogue never declines");
                result
            }
            Work::Move(movement, layout) => {
                let mut result = match movement {
                    Movement::UpdateSlice => self.writable(&node.operands[0], process)?,
                    _ => allocate(process, layout)?,
                };
                movement.run(
                    &node.operands,
                    |operand| self.bytes(operand),
                    layout,
                    result.bytes_mut(),
                );
                result
            }
            Work::Fold(fold) => {
                let results = filled(process, &fold.results, |outs| {
                    fold.run(&self.views(&node.operands), outs)
                })?;
                self.store(&node.results, results);
                return Ok(());
            }
            Work::Kernel(kernel) => return self.run_kernel(kernel, node, process),
            Work::While(carry) => return with_stack(|| self.repeat(node, carry, process)),
            Work::Branch(passed) => return with_stack(|| self.branch(node, passed, process)),
            Work::Reference => {
                let operands = self.values(&node.operands, process)?;
                return self.reference(node, operands, process);
            }
            Work::Member(..) => unreachable!("scheduling has fused every member"),
        };
        self.vars[node.results[0].0] = result.into();
        Ok(())
    }

    fn run_kernel(
        &mut self,
        kernel: &kernel::Kernel,
        node: &Node,
        process: &mut Process,
    ) -> Result<()> {
        let updated = kernel.in_place_operand();
        let mut results: SmallVec<[Tensor; 1]> = match updated {
            Some(operand) => SmallVec::from_buf([self.writable(&node.operands[operand], process)?]),
            None => kernel
                .results()
                .iter()
                .map(|layout| allocate(process, layout))
                .collect::<Result<_>>()?,
        };
        let mut outs: SmallVec<[&mut [u8]; 2]> =
            results.iter_mut().map(Tensor::bytes_mut).collect();
        let ran = kernel.run(&self.views(&node.operands), &mut outs, None);
        drop(outs);
        if ran {
            self.store(&node.results, results.into_iter().map(Value::Tensor));
            return Ok(());
        }
        let operand = |(position, operand)| match updated == Some(position) {
            true => Ok(results.swap_remove(0).into()),
            false => self.value(operand, process),
        };
        let operands = node.operands.iter().enumerate().map(operand).collect::<Result<_>>()?;
        self.reference(node, operands, process)
    }

    fn reference(&mut self, node: &Node, operands: Values, process: &mut Process) -> Result<()> {
        let time = |site: &Site| site.reference_time;
        if let Some((site, program)) = self.compiled(node, process, time) {
            return self.run_compiled(node, site, program, operands, process);
        }
        let mut scope = Scope { frame: self, node, outer_depth: process.call_depth };
        process.call_depth += node.call_depth;
        let results = execute(process, &mut scope, node.id, operands);
        process.call_depth -= node.call_depth;
        self.store(&node.results, results?);
        Ok(())
    }

    fn run_compiled(
        &mut self,
        node: &Node,
        site: &Site,
        program: &Program,
        mut inputs: Values,
        process: &mut Process,
    ) -> Result<()> {
        process.manner = Manner::Compiled;
        inputs.extend(self.values(&site.captures, process)?);
        self.store(&node.results, program.run(process, inputs)?);
        Ok(())
    }

    /// The node's machine code, if it has any by now. Otherwise it is about to take so much `time` more.
    #[inline]
    fn compiled(
        &self,
        node: &Node,
        process: &Process,
        time: impl Fn(&Site) -> usize,
    ) -> Option<(&'p Site, &'p Program)> {
        let site = self.plan.routines[*node.regions.first()?].site.as_deref()?;
        let program = site.program(process.module(), time(site))?;
        let depth = process.call_depth + node.call_depth + program.call_depth();
        (depth <= MAX_CALL_DEPTH).then_some((site, program))
    }

    fn branch(&mut self, node: &Node, passed: &[Vec<usize>], process: &mut Process) -> Result<()> {
        let (selector, last) =
            (self.value(&node.operands[0], process)?.into_tensor(), passed.len() - 1);
        let index = match selector.scalar().is_boolean() {
            true => usize::from(!selector.is_true()),
            false => usize::try_from(selector.integer(0)).map_or(last, |index| index.min(last)),
        };
        let arguments =
            passed[index].iter().map(|&position| self.value(&node.operands[position], process));
        let arguments = arguments.collect::<Result<_>>()?;
        self.free(&node.dying);
        let results = self.call(node.regions[index], process, arguments)?;
        self.store(&node.results, results);
        Ok(())
    }

    fn repeat(&mut self, node: &Node, carry: &Carry, process: &mut Process) -> Result<()> {
        let [cond, body] = [0, 1].map(|index| &self.plan.routines[node.regions[index]]);
        let mut passing = self.values(&node.operands, process)?;
        self.store(&body.arguments, passing.drain(..));
        let mut polls = process.polls;
        loop {
            // There is a poll for each node, those of inner loops too.
            let nodes = process.polls.wrapping_sub(std::mem::replace(&mut polls, process.polls));
            let trip_time = (nodes as usize).saturating_mul(NODE_TIME);
            if let Some((site, program)) = self.compiled(node, process, |_| trip_time) {
                let take = |var: &Var| std::mem::replace(&mut self.vars[var.0], Value::Token);
                let state = body.arguments.iter().map(take).collect();
                return self.run_compiled(node, site, program, state, process);
            }
            process.poll()?;
            self.nodes(cond, process)?;
            let more = &cond.results[0];
            let goes_on = self.bytes(more)[more.window.as_ref().map_or(0, |it| it.offset)] != 0;
            self.free(&cond.dying);
            if !goes_on {
                break;
            }
            self.nodes(body, process)?;
            for &position in &carry.read {
                passing.push(self.value(&body.results[position], process)?);
            }
            self.free(&carry.dying);
            carry.moved.iter().for_each(|(result, state)| self.vars.swap(result.0, state.0));
            for (&position, value) in carry.read.iter().zip(passing.drain(..)) {
                self.vars[body.arguments[position].0] = value;
            }
        }
        body.arguments
            .iter()
            .zip(&node.results)
            .for_each(|(state, result)| self.vars.swap(state.0, result.0));
        Ok(())
    }
}

fn manner(node: &Node) -> Manner {
    if matches!(node.work, Work::Fused(_) | Work::FusedProduct(..)) {
        Manner::Fused
    } else {
        Manner::Alone
    }
}

/// Runs the planned regions of an op that the reference engine evaluates.
struct Scope<'a, 'p> {
    frame: &'a mut Frame<'p>,
    node: &'a Node,
    /// The nodes of a region count their inlined calls from the start of the plan.
    outer_depth: usize,
}

impl Regions for Scope<'_, '_> {
    fn run(
        &mut self,
        process: &mut Process,
        _: OpId,
        index: usize,
        arguments: Values,
    ) -> Result<Values> {
        let depth = std::mem::replace(&mut process.call_depth, self.outer_depth);
        let results = self.frame.call(self.node.regions[index], process, arguments);
        process.call_depth = depth;
        results
    }

    fn evaluator(&self, is_dynamic: bool) -> Evaluator {
        if is_dynamic { dynamic::evaluate } else { dynamic::fall_back }
    }
}
