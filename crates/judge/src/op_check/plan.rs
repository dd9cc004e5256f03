//! Goes through our own run, and splits its values into batches that fit in memory.
//!
//! Each batch is another program to the back end, and may round differently. So a batch holds the operands of its ops
//! too, except those that are the program's own inputs or weights.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use interpreter::{Executable, ObservedOp, OpObserver, Result, Settings, Sizes, Tensor, Value};
use ir::{Element, OpId, RegionId, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::bounds::Method;
use super::cursor::{Cursor, Path, Position, Site, hash};
use super::numbers::sample;
use crate::evidence::Elements;
use crate::{Baseline, tensors_of};

/// So many executions are listed one by one.
pub(super) const MOST_STEPS: usize = 100_000;
/// A larger constant is a weight, which the back end need not hand back.
const LARGEST_SHOWN_CONSTANT: usize = 4096;
/// A tensor holds a few bytes in itself, where they have no lasting address.
const LARGEST_SHOWN_INPUT: usize = 64;
const DRIFT_SAMPLE: usize = 64;

#[derive(Default)]
pub(super) struct Batch {
    pub(super) sites: FxHashSet<Site>,
    /// The branches and loop bodies that its values are in.
    pub(super) regions: FxHashSet<(RegionId, Path)>,
    pub(super) trips: FxHashMap<OpId, Range<usize>>,
    /// That of its last op.
    pub(super) end: Position,
    bytes: usize,
}

#[derive(Default)]
pub struct Plan {
    pub(super) batches: Vec<Batch>,
    pub(super) batch_bytes: usize,
    pub(super) executions: usize,
    /// Of each dynamic value in a branch or a loop; `None` if it has several.
    pub(super) shapes: FxHashMap<ValueId, Option<Sizes>>,
    /// A few numbers of each step's first result, by the hash of its position.
    samples: FxHashMap<u64, Box<[f64]>>,
}

impl Plan {
    pub fn new(
        executable: &Executable,
        baseline: &Baseline,
        settings: &Settings,
        batch_bytes: usize,
    ) -> Result<Plan> {
        let plan = Plan { batches: vec![Batch::default()], batch_bytes, ..Plan::default() };
        let (cursor, fixed) = (Cursor::new(executable.shared_module()), Fixed::of(baseline));
        let survey = Arc::new(Survey(Mutex::new(State { plan, cursor, fixed })));
        let op_observer: Option<Arc<dyn OpObserver>> = Some(survey.clone());
        let watched = Settings { op_observer, sanitize: false, ..settings.unobserved() };
        baseline.replay(executable, &watched)?;
        Ok(std::mem::take(&mut lock(&survey.0).plan))
    }

    /// How often the back end will run.
    pub fn runs(&self) -> usize {
        self.batches.len()
    }

    /// The relative L2 distance between what the back end gave at a position and what our own run had there.
    pub(super) fn drift(&self, position: &Position, given: &Tensor) -> f64 {
        let Some(ours) = self.samples.get(&hash(position)) else { return f64::NAN };
        let pairs = ours.iter().zip(sample_of(given)).filter(|(ours, _)| ours.is_finite());
        let (error, norm) = pairs.fold((0.0, 0.0), |(error, norm): (f64, f64), (ours, given)| {
            (error.hypot(given - ours), norm.hypot(*ours))
        });
        if error == 0.0 { 0.0 } else { error / norm }
    }
}

fn sample_of(tensor: &Tensor) -> Box<[f64]> {
    let numbers = Elements::of(tensor);
    sample(numbers.len(), DRIFT_SAMPLE).map(|at| numbers.get(at)).collect()
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The inputs and weights. They are known by their memory, wherever calls and loops have passed them.
pub(super) struct Fixed {
    /// Holding a tensor keeps its address from being used again.
    tensors: FxHashMap<usize, Tensor>,
    constants: FxHashSet<OpId>,
}

impl Fixed {
    pub(super) fn of(baseline: &Baseline) -> Fixed {
        let inputs = tensors_of(&baseline.arguments).into_iter();
        let large = inputs.filter(|tensor| tensor.bytes().len() > LARGEST_SHOWN_INPUT);
        let tensors = large.map(|tensor| (tensor.bytes().as_ptr().addr(), tensor));
        Fixed { tensors: tensors.collect(), constants: FxHashSet::default() }
    }

    pub(super) fn holds(&self, tensor: &Tensor) -> bool {
        let held = self.tensors.get(&tensor.bytes().as_ptr().addr());
        held.is_some_and(|held| held.bytes().len() == tensor.bytes().len())
    }

    /// Whether the op gives a weight, which is then noted.
    pub(super) fn note(&mut self, op: &ObservedOp, results: &[Value]) -> bool {
        let (Op::Elementwise(ElementwiseOp::Constant(_)), [Value::Tensor(tensor)]) =
            (op.op, results)
        else {
            return false;
        };
        let is_weight = tensor.bytes().len() > LARGEST_SHOWN_CONSTANT;
        if is_weight && self.constants.insert(op.id) {
            self.tensors.insert(tensor.bytes().as_ptr().addr(), tensor.clone());
        }
        is_weight
    }
}

struct State {
    plan: Plan,
    cursor: Cursor,
    fixed: Fixed,
}

struct Survey(Mutex<State>);

impl OpObserver for Survey {
    fn before(&self, op: &ObservedOp) -> Result<()> {
        lock(&self.0).cursor.before(op.id);
        Ok(())
    }

    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let mut state = lock(&self.0);
        state.plan.executions += 1;
        if state.cursor.after() && !state.fixed.note(op, results) {
            state.add(op, results);
        }
        Ok(())
    }

    fn enter(&self, _: usize, region: RegionId, _: &[Value]) -> Result<()> {
        lock(&self.0).cursor.enter(region);
        Ok(())
    }

    fn leave(&self, _: usize, _: RegionId, _: &[Value]) -> Result<()> {
        lock(&self.0).cursor.leave();
        Ok(())
    }
}

impl State {
    fn add(&mut self, op: &ObservedOp, results: &[Value]) {
        let State { plan, cursor, fixed } = self;
        let (module, is_judged) = (op.module, Method::is_judged(op.module, op.id));
        // The results of a call or a branch are those of ops in it.
        if !is_judged && matches!(op.op, Op::Function(_)) {
            return;
        }
        let operands = module[op.id].operand_values().zip(op.operands).filter(|_| is_judged);
        let operands = operands.map(|(id, value)| (id, value, false));
        let own = module[op.id].results.iter().zip(results).map(|(&id, value)| (id, value, true));
        let mut values = Vec::new();
        for (id, value, is_result) in operands.chain(own) {
            let (Some(tensor), Some(ty)) = (value.as_tensor(), module.type_of(id).as_tensor())
            else {
                continue;
            };
            let is_known = fixed.holds(tensor) && !(is_result && is_judged);
            if is_known || tensor.is_empty() || ty.element == Element::Index {
                continue;
            }
            if !ty.shape.is_static() && cursor.conditional().next().is_some() {
                let shape = Sizes::from_slice(tensor.shape());
                let seen = plan.shapes.entry(id).or_insert_with(|| Some(shape.clone()));
                seen.take_if(|seen| *seen != shape || ty.element.as_scalar().is_none());
            }
            values.push((cursor.site(id), tensor.bytes().len(), is_result));
        }

        let cost = |batch: &Batch| -> usize {
            let new = values.iter().filter(|(site, _, own)| *own || !batch.sites.contains(site));
            new.map(|(_, bytes, _)| bytes).sum()
        };
        let is_full =
            |batch: &Batch| batch.bytes > 0 && batch.bytes + cost(batch) > plan.batch_bytes;
        if plan.batches.last().is_some_and(is_full) {
            plan.batches.push(Batch::default());
        }
        let batch = plan.batches.last_mut().expect("a plan has a batch");
        batch.bytes += cost(batch);
        batch.sites.extend(values.iter().map(|&(site, ..)| site));
        batch.regions.extend(cursor.conditional().map(|frame| (frame.region, frame.path)));
        for (holder, trip) in cursor.trips() {
            let trips = batch.trips.entry(holder).or_insert(trip..trip);
            *trips = trips.start.min(trip)..trips.end.max(trip + 1);
        }
        batch.end = cursor.position(op.id);
        if let Some(Value::Tensor(first)) = results.first()
            && plan.samples.len() < MOST_STEPS
            && is_judged
        {
            plan.samples.insert(hash(&batch.end), sample_of(first));
        }
    }
}
