//! From the settings of a run to its budget, and from a spent budget to "cannot judge".

use std::sync::Arc;
use std::time::Instant;

use ir::diagnostic::Finding;
use kernels::budget::{self, Budget, Stop};
use scalar::{FloatMode, with_standard_mode};
use spec::rule;

use super::tensor::Pool;
use crate::{Result, Settings};

/// The time counts from now.
pub(super) fn budget(settings: &Settings, pool: &Arc<Pool>) -> Arc<Budget> {
    let idle = Arc::downgrade(pool);
    if settings.max_memory.is_some_and(|most| pool.idle_bytes() > most) {
        pool.free_idle();
    }
    Arc::new(Budget {
        deadline: settings.timeout.and_then(|timeout| Instant::now().checked_add(timeout)),
        interrupt: settings.interrupt.0.clone(),
        max_memory: settings.max_memory,
        account: pool.account.clone(),
        held_before: pool.account.held().saturating_sub(pool.idle_bytes()),
        reclaim: Some(Box::new(move || idle.upgrade().iter().for_each(|pool| pool.free_idle()))),
    })
}

pub(super) fn fault(stop: Stop, settings: &Settings) -> Finding {
    let (timeout, most) = (settings.timeout.unwrap_or_default(), settings.max_memory.unwrap_or(0));
    let (rule, message) = match stop {
        Stop::Interrupted => (rule::run::interrupted, "the run was interrupted".to_owned()),
        Stop::Timeout => {
            (rule::limit::timeout, format!("the run went past its timeout of {timeout:?}"))
        }
        Stop::PastLimit(bytes) => (
            rule::limit::memory,
            format!("the run needs {bytes} bytes of memory here, past the limit of {most}"),
        ),
        Stop::Refused(bytes) => (
            rule::limit::memory,
            format!("out of memory: an allocation of {bytes} bytes was refused"),
        ),
    };
    Finding::cannot_judge(rule, message)
}

/// Does the work around a run, such as converting its inputs or comparing its results, as a run's own is done: in
/// the standard floating-point mode, and within the limits of `settings`.
pub fn within_limits<T>(settings: &Settings, work: impl FnOnce() -> T) -> Result<T> {
    let budget = budget(settings, &Arc::default());
    with_standard_mode(|| budget::within(&budget, work)).map_err(|stop| fault(stop, settings))
}

/// Runs a user's callback from inside a run: in the floating-point mode that the user had, and outside the budget.
pub fn as_caller<T>(callback: impl FnOnce() -> T) -> T {
    FloatMode::callers().during(|| budget::suspended(callback))
}
