//! The state of a run that both engines share: budgets, feeds and notices.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_CALL_DEPTH, with_stack};
use ir::{OpId, RegionId};
use kernels::budget::{self, Budget, Stop};
use scalar::{FloatMode, with_standard_mode};
use spec::rule;

use super::executor::{Executor, Shortcut};
use super::handler::Dispatch;
use super::limits;
use super::loaded::LoadedModule;
use super::observer::Watch;
use super::statistics::Manner;
use super::tensor::Pool;
use crate::grid::Member;
use crate::{Feeds, Result, Settings, Tensor, Values};

/// Reading the clock costs more than a scalar op.
const POLLS_PER_CLOCK_READ: u32 = 64;

/// What all processes of one run share.
pub(crate) struct Run<'a> {
    pub(crate) loaded: &'a LoadedModule,
    pub(crate) executor: &'a dyn Executor,
    pub(crate) custom_call: Dispatch,
    pub(crate) settings: &'a Settings,
    pub(crate) pool: Arc<Pool>,
    budget: Arc<Budget>,
    callers_mode: FloatMode,
    /// The first notice of each op, in the order of the ops, whichever process met it.
    notices: Mutex<BTreeMap<OpId, Finding>>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        loaded: &'a LoadedModule,
        executor: &'a dyn Executor,
        custom_call: Dispatch,
        settings: &'a Settings,
    ) -> Run<'a> {
        let pool = loaded.pools.take();
        let (budget, callers_mode) = (limits::budget(settings, &pool), FloatMode::callers());
        Run {
            loaded,
            executor,
            custom_call,
            settings,
            pool,
            budget,
            callers_mode,
            notices: Mutex::default(),
        }
    }

    pub(crate) fn notice(&self, op: OpId, notice: impl FnOnce() -> Finding) {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        notices.entry(op).or_insert_with(|| notice().in_op(&self.loaded.module, op));
    }

    /// Hands over the notices. A run that ends late is no success.
    pub(crate) fn finish<T>(self, results: Result<T>, notices: &mut Vec<Finding>) -> Result<T> {
        let results = results.and_then(|results| self.check_time().map(|()| results));
        notices.extend(
            self.notices.into_inner().unwrap_or_else(PoisonError::into_inner).into_values(),
        );
        if results.is_ok() {
            self.loaded.pools.put_back(self.pool, self.settings.will_repeat);
        }
        results
    }

    fn check_time(&self) -> Result<()> {
        self.budget.check().map_err(|stop| limits::fault(stop, self.settings))
    }

    /// Fails, before an op does any work, if one of its tensors alone would be past the limit.
    pub(crate) fn check_memory(&self, bytes: usize) -> Result<()> {
        match self.settings.max_memory {
            Some(most) if bytes > most => Err(limits::fault(Stop::PastLimit(bytes), self.settings)),
            _ => Ok(()),
        }
    }
}

/// One thread of control.
pub(crate) struct Process<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) feeds: Feeds<'a>,
    pub(crate) member: Member<Tensor>,
    pub(crate) call_depth: usize,
    pub(crate) watch: Watch,
    /// How often an `rng` has run, so that each gets other numbers.
    pub(crate) rng_executions: u64,
    pub(crate) polls: u32,
    /// The innermost op that is running.
    op: Option<OpId>,
    /// How that op is being run.
    pub(crate) manner: Manner,
    /// The time of the ops that have run inside the op being timed.
    nested_time: Duration,
}

impl<'a> Process<'a> {
    pub(crate) fn new(run: &'a Run<'a>, feeds: Feeds<'a>) -> Process<'a> {
        Process {
            run,
            feeds,
            member: Member::alone(),
            call_depth: 0,
            watch: Watch::of(run.settings),
            rng_executions: 0,
            polls: 0,
            op: None,
            manner: Manner::Alone,
            nested_time: Duration::ZERO,
        }
    }

    pub(crate) fn module(&self) -> &'a VerifiedModule {
        &self.run.loaded.module
    }

    /// Does all that this process does, on the run's budget and threads, in the standard floating-point mode.
    pub(crate) fn perform(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<Values>,
    ) -> Result<Values> {
        let Run { settings, budget, callers_mode, .. } = self.run;
        let work = || kernels::parallel::with_threads(settings.threads, || work(self));
        let outcome = callers_mode.during(|| with_standard_mode(|| budget::within(budget, work)));
        outcome.unwrap_or_else(|stop| {
            let fault = limits::fault(stop, settings);
            Err(self.op.into_iter().fold(fault, |fault, op| fault.in_op(self.module(), op)))
        })
    }

    /// Runs a `func.func` on the chosen engine.
    pub(crate) fn call(&mut self, function: OpId, arguments: Values) -> Result<Values> {
        if self.call_depth > MAX_CALL_DEPTH {
            return Err(Limit::CallDepth.diagnostic());
        }
        self.call_depth += 1;
        let results = self.run_isolated(self.module()[function].regions[0], arguments);
        self.call_depth -= 1;
        results
    }

    /// Runs a region that uses no outer value on the chosen engine.
    pub(crate) fn run_isolated(&mut self, region: RegionId, arguments: Values) -> Result<Values> {
        if self.module().entry_block(region).is_none() {
            return Err(Finding::cannot_judge(
                rule::run::unsupported,
                "cannot run a function that has no body",
            ));
        }
        with_stack(|| self.run.executor.run_isolated(self, region, arguments))
    }

    pub(crate) fn shortcut(&self, work: &Shortcut, operands: &[Tensor]) -> Option<Vec<Tensor>> {
        self.run.executor.shortcut(self, work, operands)
    }

    /// Runs the work of one op, and gives its time to the statistics if any are kept.
    #[inline]
    pub(crate) fn timed<T>(
        &mut self,
        op: OpId,
        manner: Manner,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Run { settings, .. } = self.run;
        let start = settings
            .statistics
            .as_ref()
            .map(|kept| (kept, std::mem::take(&mut self.nested_time), Instant::now()));
        let outer_op = self.op.replace(op);
        let outer_manner = std::mem::replace(&mut self.manner, manner);
        let outcome = work(self);
        let manner = std::mem::replace(&mut self.manner, outer_manner);
        self.op = outer_op;
        if let Some((statistics, outer, start)) = start {
            statistics.record(
                self.run,
                op,
                manner,
                start.elapsed().saturating_sub(self.nested_time),
            );
            self.nested_time = outer + start.elapsed();
        }
        outcome
    }

    /// Fails once the run is out of time or has been interrupted. Engines call it for each op and region.
    #[inline]
    pub(crate) fn poll(&mut self) -> Result<()> {
        self.polls = self.polls.wrapping_add(1);
        if self.polls.is_multiple_of(POLLS_PER_CLOCK_READ) { self.run.check_time() } else { Ok(()) }
    }
}
