//! Our run once more, in which each result is judged and then gives way to the back end's.
//!
//! It runs on a thread of its own, and asks the calling thread for each batch when it gets there.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use interpreter::{Executable, ObservedOp, OpObserver, Result, Settings, Tensor, Value, Values};
use ir::diagnostic::Finding;
use ir::{OpId, RegionId, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};
use spec::rule;

use super::bounds::{Method, Slack};
use super::cursor::{Cursor, Position};
use super::execution::Execution;
use super::measure::Measure;
use super::plan::{Fixed, MOST_STEPS, Plan, lock};
use super::shown::Shown;
use super::{Backend, Checked, Step, Suspect};
use crate::{Baseline, Profile, Verdict};

impl Plan {
    /// Without a profile an op is held to `ieee`, and is in doubt if another built-in one explains it.
    pub fn check(
        self,
        executable: &Executable,
        baseline: &Baseline,
        settings: &Settings,
        profile: Option<&Profile>,
        backend: &mut Backend,
    ) -> Checked {
        let (plan, (requests, asked), (answers, answered)) = (Arc::new(self), channel(), channel());
        let state = State {
            plan: plan.clone(),
            profile: profile.cloned(),
            cursor: Cursor::new(executable.shared_module()),
            fixed: Fixed::of(baseline),
            entry: baseline.function,
            link: (requests, answered),
            batch: None,
            tally: Tally::default(),
        };
        let replay = move || {
            let observer = Arc::new(Replay(Mutex::new(state)));
            let op_observer: Option<Arc<dyn OpObserver>> = Some(observer.clone());
            // Most of the time is spent waiting for the back end.
            let settings =
                Settings { op_observer, sanitize: true, timeout: None, ..settings.unobserved() };
            let interruption = baseline.replay(executable, &settings).err();
            let tally = std::mem::take(&mut lock(&observer.0).tally);
            Checked { interruption, ..tally.finish() }
        };
        std::thread::scope(|scope| match std::thread::Builder::new().spawn_scoped(scope, replay) {
            Ok(thread) => {
                for batch in asked {
                    let program = (executable.module(), baseline.function);
                    let _ = answers.send(Shown::by(backend, program, &plan, &plan.batches[batch]));
                }
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
            Err(error) => {
                let refusal = stopped(format!("cannot start a thread: {error}"));
                Checked { interruption: Some(refusal), ..Checked::default() }
            }
        })
    }
}

fn stopped(message: String) -> Finding {
    Finding::cannot_judge(rule::locate::unseen, message)
}

struct Replay(Mutex<State>);

struct State {
    plan: Arc<Plan>,
    profile: Option<Profile>,
    cursor: Cursor,
    fixed: Fixed,
    entry: OpId,
    link: (Sender<usize>, Receiver<Result<Shown>>),
    batch: Option<(usize, Shown)>,
    tally: Tally,
}

#[derive(Default)]
struct Tally {
    checked: Checked,
    executions: usize,
    /// How often each op that has run was judged.
    judged: FxHashMap<OpId, usize>,
    /// The place of each among the suspects.
    suspects: FxHashMap<OpId, usize>,
    open: FxHashSet<OpId>,
    kept_bytes: usize,
}

impl Tally {
    fn finish(mut self) -> Checked {
        self.checked.suspects.iter_mut().for_each(|it| it.executions = self.judged[&it.op]);
        let unseen = self.judged.iter().filter(|(_, count)| **count == 0).map(|(&op, _)| op);
        let mut unseen = Vec::from_iter(unseen);
        unseen.sort_unstable();
        Checked { unseen, open: self.open.into_iter().collect(), ..self.checked }
    }
}

impl OpObserver for Replay {
    fn before(&self, op: &ObservedOp) -> Result<()> {
        lock(&self.0).cursor.before(op.id);
        Ok(())
    }

    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let mut state = lock(&self.0);
        state.tally.executions += 1;
        if state.tally.executions > 4 * state.plan.executions + MOST_STEPS {
            let message = "with the back end's values, a loop goes on far longer than in our run";
            return Err(stopped(message.to_owned()));
        }
        match state.cursor.after() && !state.fixed.note(op, results) {
            true => state.visit(op, results),
            false => Ok(()),
        }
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
    /// Makes the batch that holds `position` the present one.
    fn advance(&mut self, position: &Position) -> Result<()> {
        let (present, batches) = (self.batch.as_ref().map(|(index, _)| *index), &self.plan.batches);
        let index = batches.partition_point(|batch| batch.end < *position).min(batches.len() - 1);
        if present < Some(index) {
            self.batch = None;
            let answer = self.link.0.send(index).ok().and_then(|()| self.link.1.recv().ok());
            let shown = answer.ok_or_else(|| stopped("the back end is gone".to_owned()))?;
            self.batch = Some((index, shown?));
        }
        Ok(())
    }

    fn visit(&mut self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let (module, position) = (op.module, self.cursor.position(op.id));
        let has_elements = results.iter().filter_map(Value::as_tensor).any(|it| !it.is_empty());
        let is_judged = Method::is_judged(module, op.id) && has_elements;
        if is_judged || Method::hides_ops(module, op.id) {
            self.tally.judged.entry(op.id).or_default();
        }
        self.advance(&position)?;
        let Some((_, shown)) = &mut self.batch else { return Ok(()) };
        if !shown.has_reached(&self.cursor)? {
            return Ok(());
        }
        let mut shown = |id: ValueId, ours: &Value| -> Result<Option<Tensor>> {
            let tensor = shown.get(self.cursor.site(id), &self.cursor)?;
            Ok(tensor.filter(|it| ours.as_tensor().is_some_and(|ours| ours.shape() == it.shape())))
        };
        let own = module[op.id].results.iter().zip(&*results);
        let given = own.map(|(&id, ours)| shown(id, ours)).collect::<Result<Vec<_>>>()?;

        if is_judged && let Some(given) = given.iter().cloned().collect::<Option<Vec<_>>>() {
            let (mut operands, mut is_loose) = (Values::from(op.operands), Vec::new());
            for (id, operand) in module[op.id].operand_values().zip(&mut operands) {
                let is_fixed = operand.as_tensor().is_none_or(|tensor| self.fixed.holds(tensor));
                is_loose.push(!is_fixed && !is_input(module, self.entry, id));
                // Ours is dropped only if it differs, so that no second copy is held.
                if !is_fixed
                    && let Some(tensor) = shown(id, operand)?
                    && operand.as_tensor() != Some(&tensor)
                {
                    *operand = tensor.into();
                }
            }
            if let Some(execution) = Execution::new(op, operands, is_loose, results, given) {
                self.judge(&execution, &position)?;
            }
        }
        for (result, given) in results.iter_mut().zip(given) {
            if let Some(given) = given.filter(|given| result.as_tensor() != Some(given)) {
                *result = given.into();
            }
        }
        Ok(())
    }

    fn judge(&mut self, execution: &Execution, position: &Position) -> Result<()> {
        let (op, ieee) = (execution.op.id, Profile::default());
        let profile = self.profile.as_ref().unwrap_or(&ieee);
        let mut measure = Measure::of(execution, profile, Slack::None)?;
        if measure.verdict != Verdict::Pass {
            measure = Measure::of(execution, profile, Slack::Rounding)?;
        }
        let (tally, trips) = (&mut self.tally, Vec::from_iter(self.cursor.trips().map(|it| it.1)));
        *tally.judged.entry(op).or_default() += 1;
        tally.checked.judged += 1;
        tally.open.extend(execution.is_open().then_some(op));
        let Measure { verdict, share, ulps, .. } = measure;
        if tally.checked.steps.len() < MOST_STEPS {
            let drift = self.plan.drift(position, &execution.given[0]);
            tally.checked.steps.push(Step {
                op,
                trips: trips.clone(),
                verdict,
                share,
                ulps,
                drift,
            });
        }
        if verdict == Verdict::Pass {
            return Ok(());
        }

        let suspects = &mut tally.checked.suspects;
        let place = *tally.suspects.entry(op).or_insert(suspects.len());
        let misses = 1 + suspects.get(place).map_or(0, |earlier| earlier.misses);
        let rank = suspects.get_mut(place).map(|earlier| {
            earlier.misses = misses;
            (earlier.is_gross, earlier.fault.verdict)
        });
        if rank == Some((true, Verdict::Wrong)) {
            return Ok(());
        }
        let is_gross = Measure::of(execution, profile, Slack::Wide)?.verdict != Verdict::Pass;
        if rank >= Some((is_gross, verdict)) {
            return Ok(());
        }
        let fault = measure.into_fault(execution, self.profile.is_none())?;
        let tensors = execution.operands.iter().filter_map(Value::as_tensor);
        let bytes: usize =
            tensors.filter(|it| !self.fixed.holds(it)).map(|it| it.bytes().len()).sum();
        let has_room = tally.kept_bytes < self.plan.batch_bytes;
        tally.kept_bytes += if has_room && rank.is_none() { bytes } else { 0 };
        let had_room = suspects.get(place).is_some_and(|earlier| earlier.operands.is_some());
        let operands = (has_room || had_room).then(|| execution.operands.clone());
        let suspect = Suspect { op, trips, fault, is_gross, executions: 0, misses, operands };
        match suspects.get_mut(place) {
            Some(earlier) => *earlier = suspect,
            None => suspects.push(suspect),
        }
        Ok(())
    }
}

/// The value is an input or a constant, at most laid out anew, so that no back end has a finer one.
fn is_input(module: &VerifiedModule, entry: OpId, mut value: ValueId) -> bool {
    while let Some(op) = module.definer(value) {
        match (module.op(op), &module[op].operands[..]) {
            (Op::Layout(_), [only]) => value = only.value,
            (Op::Elementwise(ElementwiseOp::Constant(_)) | Op::Control(ControlOp::Infeed), _) => {
                return true;
            }
            _ => return false,
        }
    }
    module.entry_block(module[entry].regions[0]).is_some_and(|body| body.arguments.contains(&value))
}
