//! Judges a back end by many cases, in parallel.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dialect::mapping::while_unchanged;
use ir::OpId;

use super::Result;
use super::backend::{Backend, Worker};
use super::oracle::{Oracle, Runnable};
use super::report::{Cell, Record};
use super::suite::{Case, Description};
use super::verdict::{self, Status};

/// A report shows no more of a program than this.
const MAX_SHOWN_PROGRAM: usize = 16 << 10;

/// The records in the order of their names. `progress` sees each as it is made.
pub fn run(
    cases: &[Case],
    backend: &Backend,
    jobs: usize,
    progress: &(dyn Fn(&Record) + Sync),
) -> Result<Vec<Record>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut worker = Worker::new(backend);
        let claimed = std::iter::from_fn(|| cases.get(next.fetch_add(1, Relaxed)));
        let records = claimed.map(|case| {
            while_unchanged(case.files(), || record(case, &mut worker)).inspect(progress)
        });
        records.collect::<Result<Vec<_>>>().inspect_err(|_| next.store(cases.len(), Relaxed))
    };
    let shares: Result<Vec<_>> = std::thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..jobs.min(cases.len())).map_while(start).collect();
        let joined = helpers.into_iter().map(|helper| helper.join().expect("a panic ends us"));
        std::iter::once(work()).chain(joined).collect()
    });
    let mut records: Vec<Record> = shares?.into_iter().flatten().collect();
    records.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(records)
}

fn record(case: &Case, worker: &mut Worker) -> Result<Record> {
    let program = Runnable::of_case(case);
    let module = program.as_ref().ok().map(|program| program.module.clone());
    let cells = cells(&case.description, program.as_ref().ok());
    let oracle = program.and_then(|program| Oracle::of_case(program, case, worker.backend.timeout));
    let verdict = verdict::judge(case, oracle.as_ref(), worker)?;
    let mut record = Record {
        name: case.name.clone(),
        about: case.description.about.clone(),
        status: verdict.status,
        seconds: verdict.answer.time.as_secs_f64(),
        is_single_op: case.description.ops.len() == 1,
        cells,
        reason: verdict.reason,
        log: String::new(),
        program: String::new(),
    };
    if record.status != Status::Pass {
        record.log = verdict.answer.log;
        let text = std::fs::read_to_string(&case.program).ok();
        record.program = shortened(text.or_else(|| Some(module?.to_string())).unwrap_or_default());
    }
    Ok(record)
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_SHOWN_PROGRAM {
        text.truncate(text.floor_char_boundary(MAX_SHOWN_PROGRAM));
        text.push_str("\n...");
    }
    text
}

/// The one op that a case names, at its types; otherwise each op of the program, at the type that it works on.
fn cells(description: &Description, program: Option<&Runnable>) -> Vec<Cell> {
    if let ([op], [_, ..]) = (&description.ops[..], &description.types[..]) {
        return description.types.iter().map(|ty| (op.clone(), ty.clone())).collect();
    }
    let Some(module) = program.map(|program| program.module.verified()) else { return Vec::new() };
    let cell = |id: OpId| {
        let op = &module[id];
        let name = op.name.strip_prefix("stablehlo.").unwrap_or(&op.name);
        let is_tested = match &description.ops[..] {
            [only] => only == name,
            _ => !(name.starts_with("func.") || name.ends_with("return")),
        };
        // The first operand of these is a condition, and the result of most predicates says nothing.
        let skipped = usize::from(matches!(name, "select" | "if" | "case"));
        let mut values = op.operand_values().skip(skipped).chain(op.results.iter().copied());
        let element = values.find_map(|value| module.type_of(value).element()?.storage())?;
        is_tested.then(|| (name.to_owned(), element.to_string()))
    };
    module.walk(module.root()).filter_map(cell).collect::<BTreeSet<_>>().into_iter().collect()
}
