//! The state of a run that both engines share: budgets, feeds and notices.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use dialect::verify::VerifiedModule;
use ir::diagnostic::Finding;
use ir::limits::{Limit, MAX_CALL_DEPTH, with_stack};
use ir::{OpId, RegionId};
use spec::rule;

use crate::grid::Member;
use crate::{Engine, Executable, Feeds, Result, Settings, Values, fast, reference};

/// Reading the clock costs more than a scalar op.
const POLLS_PER_CLOCK_READ: u32 = 64;

/// What all processes of one run share.
pub(crate) struct Run<'a> {
    pub(crate) executable: &'a Executable,
    pub(crate) settings: &'a Settings,
    deadline: Option<Instant>,
    /// The first notice of each op, in the order of the ops, whichever process met it.
    notices: Mutex<BTreeMap<OpId, Finding>>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(executable: &'a Executable, settings: &'a Settings) -> Run<'a> {
        let deadline = settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Run { executable, settings, deadline, notices: Mutex::default() }
    }

    pub(crate) fn notice(&self, op: OpId, notice: impl FnOnce() -> Finding) {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        notices.entry(op).or_insert_with(|| notice().in_op(self.executable.module(), op));
    }

    pub(crate) fn into_notices(self) -> impl Iterator<Item = Finding> {
        self.notices.into_inner().unwrap_or_else(PoisonError::into_inner).into_values()
    }

    /// Fails if one op may not allocate this much.
    pub(crate) fn check_memory(&self, bytes: usize) -> Result<()> {
        match self.settings.max_memory {
            Some(most) if bytes > most => {
                let message =
                    format!("this needs {bytes} bytes of memory, past the limit of {most}");
                Err(Finding::cannot_judge(rule::limit::memory, message))
            }
            _ => Ok(()),
        }
    }
}

/// One thread of control.
pub(crate) struct Process<'a> {
    pub(crate) run: &'a Run<'a>,
    pub(crate) feeds: Feeds<'a>,
    pub(crate) member: Member,
    pub(crate) call_depth: usize,
    /// The run is observed, and this is not the inside of a scalar body.
    pub(crate) is_observed: bool,
    /// How often an `rng` has run, so that each gets other numbers.
    pub(crate) rng_executions: u64,
    polls: u32,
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
            is_observed: run.settings.op_observer.is_some(),
            rng_executions: 0,
            polls: 0,
            nested_time: Duration::ZERO,
        }
    }

    pub(crate) fn module(&self) -> &'a VerifiedModule {
        self.run.executable.module()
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
        with_stack(|| match self.run.settings.engine {
            _ if self.is_observed => crate::observed::run_isolated(self, region, arguments),
            Engine::Fast => fast::run_isolated(self, region, arguments),
            Engine::Reference => reference::run_isolated(self, region, arguments),
        })
    }

    /// Runs the work of one op, and gives its time to the statistics if any are kept.
    #[inline]
    pub(crate) fn timed<T>(
        &mut self,
        op: OpId,
        is_fused: bool,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Run { settings, executable, .. } = self.run;
        let start = settings
            .statistics
            .as_ref()
            .map(|kept| (kept, std::mem::take(&mut self.nested_time), Instant::now()));
        let outcome = work(self);
        if let Some((statistics, outer, start)) = start {
            statistics.record(
                executable,
                op,
                is_fused,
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
        if self.polls.is_multiple_of(POLLS_PER_CLOCK_READ) { self.poll_now() } else { Ok(()) }
    }

    pub(crate) fn poll_now(&self) -> Result<()> {
        let Run { settings, deadline, .. } = self.run;
        if settings.interrupt.is_raised() {
            return Err(Finding::cannot_judge(rule::run::interrupted, "the run was interrupted"));
        }
        match (deadline, settings.timeout) {
            (Some(deadline), Some(timeout)) if Instant::now() > *deadline => {
                Err(Finding::cannot_judge(
                    rule::limit::timeout,
                    format!("the run went past its timeout of {timeout:?}"),
                ))
            }
            _ => Ok(()),
        }
    }
}
