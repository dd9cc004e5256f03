//! Where the time and the memory of a run go.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use dialect::ops::Op;
use dialect::ops::elementwise::ElementwiseOp;
use dialect::verify::VerifiedModule;
use ir::{Name, OpId};

use super::process::Run;
use crate::Value;

/// Adds up over the runs whose settings hold it, and displays as a table.
#[derive(Default)]
pub struct Statistics(Mutex<Totals>);

/// How an op was run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Manner {
    Alone,
    /// With others fused into it.
    Fused,
    /// As machine code, with all that its regions hold.
    Compiled,
    /// By the reference engine, for want of a kernel in the fast one.
    Fallback,
}

#[derive(Default)]
struct Totals {
    /// By the op's name and manner: how often it ran, and for how long.
    ops: BTreeMap<(Name, Manner), (usize, Duration)>,
    read_only: usize,
    read_write: usize,
}

impl Statistics {
    /// `time` leaves out that of the ops in the op's regions and callees.
    pub(crate) fn record(&self, run: &Run, op: OpId, manner: Manner, time: Duration) {
        let mut totals = self.totals();
        let (count, total) =
            totals.ops.entry((run.loaded.module[op].name.clone(), manner)).or_default();
        (*count, *total) = (*count + 1, *total + time);
        totals.read_write = run.pool.peak();
    }

    pub(crate) fn record_inputs<'a>(
        &self,
        module: &VerifiedModule,
        arguments: impl Iterator<Item = &'a Value>,
    ) {
        let constants = module.walk(module.root()).filter_map(|op| match module.op(op) {
            Op::Elementwise(ElementwiseOp::Constant(elements)) => Some(elements.bytes()?.len()),
            _ => None,
        });
        let inputs = arguments
            .flat_map(Value::leaves)
            .filter_map(Value::as_tensor)
            .map(|tensor| tensor.bytes().len());
        self.totals().read_only = constants.chain(inputs).sum();
    }

    fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let totals = self.totals();
        let all: Duration = totals.ops.values().map(|&(_, time)| time).sum();
        let mut rows: Vec<_> = totals.ops.iter().collect();
        rows.sort_by_key(|(_, (_, time))| Reverse(*time));
        writeln!(f, "{:44}{:>10}{:>12}{:>8}", "op", "runs", "ms", "share")?;
        for ((name, manner), (count, time)) in rows {
            let label = match manner {
                Manner::Alone => name.to_string(),
                Manner::Fused => format!("{name} (fusion)"),
                Manner::Compiled => format!("{name} (compiled)"),
                Manner::Fallback => format!("{name} (fallback)"),
            };
            let share = 100.0 * time.div_duration_f64(all.max(Duration::from_nanos(1)));
            writeln!(f, "{label:44}{count:10}{:12.3}{share:7.1}%", time.as_secs_f64() * 1e3)?;
        }
        if totals.ops.keys().any(|(_, manner)| *manner == Manner::Fallback) {
            writeln!(
                f,
                "A fallback had no kernel in the fast engine, and ran on the reference engine."
            )?;
        }
        let mebibytes = |bytes: usize| bytes as f64 / f64::from(1 << 20);
        writeln!(f, "read-only pool (constants, inputs): {:.1} MiB", mebibytes(totals.read_only))?;
        write!(f, "read-write pool, at its peak: {:.1} MiB", mebibytes(totals.read_write))
    }
}
