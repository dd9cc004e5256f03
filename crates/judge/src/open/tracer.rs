//! Keeps a mask for each live value that has open elements, through calls, branches, loops and processes.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dialect::ops::Op;
use dialect::ops::check::CheckOp;
use dialect::ops::collective::CollectiveOp;
use dialect::ops::control::ControlOp;
use dialect::ops::function::FunctionOp;
use dialect::ops::interop::InteropOp;
use dialect::ops::sharding::ShardingOp;
use dialect::verify::VerifiedModule;
use interpreter::{
    CustomCalls, Executable, ObservedOp, OpObserver, OpenElements, Result, Settings, Tensor, Value,
};
use ir::diagnostic::Finding;
use ir::{OpId, RegionId, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::mask::{Mark, Mask, worst};
use super::rules::Flow;
use super::shards;

pub(super) struct Tracer {
    module: Arc<VerifiedModule>,
    calls: CustomCalls,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    processes: Vec<Process>,
    /// A notice for each op that has met open behaviour, and its place among them.
    sources: Vec<Finding>,
    numbers: FxHashMap<(OpId, interpreter::Freedom), usize>,
    /// The worst mark that any op has given.
    worst: Mark,
    /// What the devices of each manual computation have returned, put together.
    assembled: FxHashMap<OpId, Vec<Mask>>,
}

#[derive(Default)]
struct Process {
    /// One for each call.
    scopes: Vec<FxHashMap<ValueId, Mask>>,
    running: Vec<Running>,
    /// For each region that it is in, the op that runs the region, and whether the region has a scope of its own.
    regions: Vec<(Option<Place>, bool)>,
    /// Set once it is open which feeds and transfers have run.
    effects: Mark,
    results: Vec<Mask>,
    outfeed: Vec<Mask>,
}

/// A process, and a place among its running ops.
type Place = (usize, usize);

struct Running {
    id: OpId,
    operands: Vec<Mask>,
    /// What the op's region last returned; at first, its operands.
    carried: Vec<Mask>,
    /// What all its results depend on: the choice of a branch, the number of trips.
    control: Mark,
}

/// How values pass through an op's regions.
enum Passage<'m> {
    Call,
    Branch,
    Loop,
    Manual(&'m dialect::ops::sharding::Manual),
    /// Everything may depend on everything.
    Unknown,
}

fn passage(op: &Op) -> Passage<'_> {
    match op {
        Op::Function(_)
        | Op::Control(ControlOp::Composite { .. } | ControlOp::AsyncStart)
        | Op::Sharding(ShardingOp::Computation)
        | Op::Interop(InteropOp::Assuming) => Passage::Call,
        Op::Control(ControlOp::If | ControlOp::Case) => Passage::Branch,
        Op::Control(ControlOp::While) => Passage::Loop,
        Op::Sharding(ShardingOp::Manual(manual)) => Passage::Manual(manual),
        _ => Passage::Unknown,
    }
}

impl Process {
    fn mask(&self, value: ValueId) -> Mask {
        self.scopes.last().and_then(|scope| scope.get(&value)).cloned().unwrap_or(Mask::DETERMINED)
    }

    fn store(&mut self, values: &[ValueId], masks: impl IntoIterator<Item = Mask>) {
        let scope = self.scopes.last_mut().expect("an op runs inside a function");
        for (&value, mask) in values.iter().zip(masks) {
            match mask.is_open() {
                true => scope.insert(value, mask),
                false => scope.remove(&value),
            };
        }
    }
}

impl State {
    fn process(&mut self, process: usize) -> &mut Process {
        self.processes.resize_with(self.processes.len().max(process + 1), Process::default);
        &mut self.processes[process]
    }

    /// The op that runs `region` on `process`. One of process 0 does so for the grid that it has started.
    fn holder(
        &mut self,
        module: &VerifiedModule,
        process: usize,
        region: RegionId,
    ) -> Option<Place> {
        if let Some(last) = self.process(process).running.len().checked_sub(1) {
            return Some((process, last));
        }
        let starts_it = |running: &Running| match module.op(running.id) {
            Op::Check(CheckOp::RunParallel(_)) => true,
            Op::Sharding(_) => module[running.id].regions.contains(&region),
            _ => false,
        };
        self.processes[0].running.iter().position(starts_it).map(|place| (0, place))
    }

    fn mark(&mut self, op: &ObservedOp, open: &OpenElements) -> Mark {
        let next = self.sources.len();
        let source =
            *self.numbers.entry((op.id, open.freedom)).or_insert(next.min(Mark::MAX_SOURCE));
        if source == next {
            self.sources.push(open.notice().in_op(op.module, op.id));
        }
        let mark = Mark::new(open.freedom, source);
        self.worst = self.worst.max(mark.computed());
        mark
    }

    /// Notes that `mark` decides whether, or how often, the regions of the process's innermost op run.
    fn control(&mut self, module: &VerifiedModule, process: usize, mark: Mark) {
        let (process, mark) = (self.process(process), mark.computed());
        if let Some(running) = process.running.last_mut().filter(|running| mark > running.control) {
            running.control = mark;
            if has_effects(module, running.id) {
                process.effects = process.effects.max(mark);
            }
        }
    }
}

fn has_effects(module: &VerifiedModule, id: OpId) -> bool {
    let (mut pending, mut seen) = (vec![id], FxHashSet::default());
    while let Some(outer) = pending.pop() {
        for inner in module.walk(outer) {
            match module.op(inner) {
                Op::Control(ControlOp::Infeed | ControlOp::Outfeed) | Op::Collective(_) => {
                    return true;
                }
                Op::Function(FunctionOp::Call { callee })
                | Op::Control(ControlOp::Composite { decomposition: callee }) => {
                    pending.extend(seen.insert(*callee).then_some(*callee))
                }
                _ => {}
            }
        }
    }
    false
}

fn of_tensors(masks: &[Mask], values: &[Value]) -> Vec<Mask> {
    let leaves = masks
        .iter()
        .zip(values)
        .flat_map(|(mask, value)| mask.leaves(value).into_iter().zip(value.leaves()));
    leaves.filter(|(_, leaf)| leaf.as_tensor().is_some()).map(|(mask, _)| mask).collect()
}

impl Tracer {
    pub(super) fn new(executable: &Executable, settings: &Settings) -> Tracer {
        let (module, calls) = (executable.shared_module(), settings.custom_calls.clone());
        Tracer { module, calls, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The marks of each output, none if it is determined, and the notice of each source.
    pub(super) fn finish(&self, outputs: &[Tensor]) -> (Vec<Vec<Mark>>, Vec<Finding>) {
        let State { processes, sources, worst, .. } = std::mem::take(&mut *self.state());
        let mut masks: Vec<Mask> = processes
            .into_iter()
            .flat_map(|process| [process.results, process.outfeed].concat())
            .collect();
        if masks.len() != outputs.len() {
            // Inside `run_parallel`, what is sent to the host is no output.
            masks = vec![Mask::Uniform(worst); outputs.len()];
        }
        let marks = |(mask, output): (&Mask, &Tensor)| {
            (0..if mask.is_open() { output.len() } else { 0 }).map(|at| mask.at(at)).collect()
        };
        (masks.iter().zip(outputs).map(marks).collect(), sources)
    }

    /// The masks of the results of an op that has run regions, or that packs or unpacks values.
    fn passed_on(&self, op: &ObservedOp, running: &Running, count: usize) -> Option<Vec<Mask>> {
        let controlled = |mask: &Mask| mask.join(&Mask::Uniform(running.control));
        Some(match (op.op, passage(op.op)) {
            (Op::Control(ControlOp::AsyncStart | ControlOp::Tuple), _) => {
                vec![Mask::Parts(running.carried.iter().cloned().collect())]
            }
            (Op::Control(ControlOp::AsyncDone), _) => vec![running.operands[0].part(0)],
            (Op::Control(ControlOp::GetTupleElement { index }), _) => {
                vec![running.operands[0].part(*index)]
            }
            (Op::Check(CheckOp::RunParallel(_)), _) => {
                vec![Mask::Uniform(self.state().worst); count]
            }
            (_, Passage::Call | Passage::Branch) => {
                running.carried.iter().map(controlled).collect()
            }
            (_, Passage::Loop) => {
                let body = self.module.entry_block(self.module[op.id].regions[1])?;
                let returned = self.module[*body.ops.last()?].operand_values();
                let is_constant =
                    returned.zip(&body.arguments).map(|(value, &argument)| value == argument);
                let result = |(mask, is_constant): (&Mask, bool)| {
                    if is_constant { mask.clone() } else { controlled(mask) }
                };
                running.carried.iter().zip(is_constant).map(result).collect()
            }
            (_, Passage::Manual(_)) => {
                let mut state = self.state();
                // While other processes run the same op, they may still need what this one gave.
                let is_alone = state.processes[1..].iter().all(|other| other.scopes.is_empty())
                    && op.process == 0;
                let assembled = if is_alone {
                    state.assembled.remove(&op.id)
                } else {
                    state.assembled.get(&op.id).cloned()
                };
                assembled.unwrap_or(vec![Mask::DETERMINED; count])
            }
            (_, Passage::Unknown) => return None,
        })
    }

    /// The masks of the results of any other op, with tuples flattened.
    fn computed(&self, op: &ObservedOp, running: &Running, results: &[Value]) -> Result<Vec<Mask>> {
        let mut state = self.state();
        let process = state.process(op.process);
        let is_effect = matches!(
            op.op,
            Op::Collective(_) | Op::Control(ControlOp::Infeed | ControlOp::Outfeed)
        );
        let effects = if is_effect { process.effects } else { Mark::DETERMINED };
        let inner = self.module.children(op.id).flat_map(|inner| self.module.walk(inner));
        let captured = inner.flat_map(|inner| self.module[inner].operand_values());
        let captured = captured.map(|value| process.mask(value).worst().computed()).max();
        let masks =
            running.operands.iter().zip(op.operands).flat_map(|(mask, value)| mask.leaves(value));
        let masks: Vec<Mask> = masks.map(|mask| mask.join(&Mask::Uniform(effects))).collect();

        let to_host = matches!(op.op, Op::Collective(CollectiveOp::Send(send)) if send.with_host);
        if to_host || matches!(op.op, Op::Control(ControlOp::Outfeed)) {
            // A grid that an op starts shares the feeds of the process that started it.
            let owner = process.regions[0].0.map_or(op.process, |(owner, _)| owner);
            state.processes[owner].outfeed.extend(of_tensors(&masks, op.operands));
        }
        // A collective waits for other processes, which need the state.
        drop(state);

        let operands = op.operands.iter().flat_map(Value::leaves).collect();
        let results = results.iter().flat_map(Value::leaves).collect();
        let masks = Flow { op, calls: &self.calls, operands, masks, results }.follow()?;
        let all = Mask::Uniform(running.control.max(effects).max(captured.unwrap_or_default()));
        Ok(masks.iter().map(|mask| mask.join(&all)).collect())
    }
}

impl OpObserver for Tracer {
    fn before(&self, op: &ObservedOp) -> Result<()> {
        let mut state = self.state();
        let process = state.process(op.process);
        let operands: Vec<Mask> =
            self.module[op.id].operand_values().map(|value| process.mask(value)).collect();
        let choice = matches!(passage(op.op), Passage::Branch).then(|| worst(&operands));
        let control = Mark::DETERMINED;
        process.running.push(Running { id: op.id, carried: operands.clone(), operands, control });
        state.control(&self.module, op.process, choice.unwrap_or_default());
        Ok(())
    }

    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let running =
            self.state().process(op.process).running.pop().expect("`before` has seen the op");
        let masks = match self.passed_on(op, &running, results.len()) {
            Some(masks) => masks,
            None => {
                let (mut leaves, mut state) = (self.computed(op, &running, results)?, self.state());
                for open in op.open {
                    let leaf = results.iter().flat_map(Value::leaves).nth(open.result);
                    let (shape, mark) = (
                        leaf.and_then(Value::as_tensor).map_or(&[][..], Tensor::shape),
                        state.mark(op, open),
                    );
                    let found =
                        Mask::tabulate(
                            shape,
                            |at| if open.mask[at] { mark } else { Mark::DETERMINED },
                        );
                    leaves[open.result] = leaves[open.result].join(&found);
                }
                let mut leaves = leaves.into_iter();
                results.iter().map(|result| Mask::assemble(result, &mut leaves)).collect()
            }
        };
        let mut state = self.state();
        let process = state.process(op.process);
        process.store(&self.module[op.id].results, masks);
        process.store(op.dying, std::iter::repeat(Mask::DETERMINED));
        Ok(())
    }

    fn enter(&self, process: usize, region: RegionId, arguments: &[Value]) -> Result<()> {
        let (module, mut state) = (&*self.module, self.state());
        let holder = state.holder(module, process, region);
        let (mut masks, mut has_scope, mut effects) = (Vec::new(), true, Mark::DETERMINED);
        if let Some((owner, place)) = holder {
            effects = state.processes[owner].effects;
            let running = &mut state.processes[owner].running[place];
            has_scope = owner != process || !module[running.id].regions.contains(&region);
            masks = match passage(module.op(running.id)) {
                Passage::Call | Passage::Branch | Passage::Loop => running.carried.clone(),
                Passage::Manual(manual) => {
                    shards::cut(manual, &running.operands, process, arguments)
                }
                Passage::Unknown => {
                    running.control = running.control.max(worst(&running.operands).computed());
                    vec![Mask::Uniform(running.control); arguments.len()]
                }
            };
        }
        let process = state.process(process);
        process.effects = process.effects.max(effects);
        process.regions.push((holder, has_scope));
        process.scopes.extend(has_scope.then(FxHashMap::default));
        process.store(module.entry_block(region).map_or(&[], |block| &block.arguments), masks);
        Ok(())
    }

    fn leave(&self, process: usize, region: RegionId, returned: &[Value]) -> Result<()> {
        let (module, mut state) = (&*self.module, self.state());
        let terminator = module.entry_block(region).and_then(|block| block.ops.last());
        let own = state.process(process);
        let values = terminator.into_iter().flat_map(|&id| module[id].operand_values());
        let masks: Vec<Mask> = values.map(|value| own.mask(value)).collect();
        let (holder, has_scope) = own.regions.pop().expect("`enter` has seen the region");
        own.scopes.truncate(own.scopes.len() - usize::from(has_scope));
        let Some((owner, place)) = holder else {
            own.results = of_tensors(&masks, returned);
            return Ok(());
        };
        let effects = own.effects;
        let owner = &mut state.processes[owner];
        owner.effects = owner.effects.max(effects);
        let running = &mut owner.running[place];
        let id = running.id;
        match passage(module.op(id)) {
            Passage::Loop if module[id].regions[0] == region => {
                state.control(module, process, worst(&masks))
            }
            Passage::Call | Passage::Branch | Passage::Loop => running.carried = masks,
            Passage::Manual(manual) => {
                let wholes = state
                    .assembled
                    .entry(id)
                    .or_insert_with(|| vec![Mask::DETERMINED; masks.len()]);
                shards::place(manual, (&masks, returned), process, wholes);
            }
            Passage::Unknown => running.control = running.control.max(worst(&masks).computed()),
        }
        Ok(())
    }
}
