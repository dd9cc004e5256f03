//! Judges a back end by one case, for a report.

use std::collections::BTreeSet;

use dialect::mapping::while_unchanged;
use dialect::verify::VerifiedModule;
use ir::OpId;

use super::Result;
use super::backend::Worker;
use super::locate::{Blame, locate_in_case};
use super::oracle::{Oracle, Runnable};
use super::report::{Cell, Culprit, Record};
use super::suite::{Case, Description};
use super::verdict::{self, Status};

/// A report shows no more of a program than this.
const MAX_SHOWN_PROGRAM: usize = 16 << 10;

/// With `locates`, a program of several ops whose results are wrong is run further, to name the ops at fault.
pub fn run(case: &Case, worker: &mut Worker, locates: bool) -> Result<Record> {
    while_unchanged(case.files(), || record(case, worker, locates))
}

fn record(case: &Case, worker: &mut Worker, locates: bool) -> Result<Record> {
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
        culprits: None,
        reason: verdict.reason,
        log: String::new(),
        program: String::new(),
        rewritten: String::new(),
    };
    if record.status == Status::Pass {
        return Ok(record);
    }
    record.log = verdict.answer.log;
    record.rewritten = shortened(verdict.answer.rewritten);
    let text = std::fs::read_to_string(&case.program).ok();
    record.program = shortened(text.or_else(|| Some(module?.to_string())).unwrap_or_default());
    if let (Ok(oracle), [_, ..]) = (&oracle, &verdict.given[..]) {
        record.culprits = match record.only_op() {
            Some(op) => Some(vec![op]),
            None if record.status != Status::Wrong => None,
            None => Some(if locates { culprits(oracle, worker) } else { Vec::new() }),
        };
    }
    Ok(record)
}

/// The verdict stands even if the search fails.
fn culprits(oracle: &Oracle, worker: &mut Worker) -> Vec<Culprit> {
    let Ok(located) = locate_in_case(oracle, worker) else { return Vec::new() };
    let module = oracle.program.module.verified();
    let cell = |blame: &&Blame| {
        let op = blame.finding.op.as_ref()?;
        // A copy that is like several ops of the program has no id there.
        let is_like = |&id: &OpId| (&module[id].name, module[id].span) == (&op.name, op.span);
        cell(module, op.id.or_else(|| module.walk(module.root()).find(is_like))?)
    };
    let wrong = located.groups().into_iter().filter(|it| it[0].verdict == judge::Verdict::Wrong);
    let culprits = wrong.map(|group| Culprit::from_iter(group.iter().filter_map(cell)));
    culprits.filter(|culprit| !culprit.is_empty()).collect()
}

fn shortened(mut text: String) -> String {
    if text.len() > MAX_SHOWN_PROGRAM {
        text.truncate(text.floor_char_boundary(MAX_SHOWN_PROGRAM));
        text.push_str("\n...");
    }
    text
}

/// The one op that a case names, at its types; otherwise each op of the program.
fn cells(description: &Description, program: Option<&Runnable>) -> Vec<Cell> {
    if let ([op], [_, ..]) = (&description.ops[..], &description.types[..]) {
        return description.types.iter().map(|ty| (op.clone(), ty.clone())).collect();
    }
    let Some(module) = program.map(|program| program.module.verified()) else { return Vec::new() };
    let is_tested = |(name, _): &Cell| match &description.ops[..] {
        [only] => only == name,
        _ => !(name.starts_with("func.") || name.ends_with("return")),
    };
    let cells = module.walk(module.root()).filter_map(|id| cell(module, id)).filter(is_tested);
    cells.collect::<BTreeSet<_>>().into_iter().collect()
}

/// An op at the type that it works on.
fn cell(module: &VerifiedModule, id: OpId) -> Option<Cell> {
    let op = &module[id];
    let name = op.name.strip_prefix("stablehlo.").unwrap_or(&op.name);
    // The first operand of these is a condition, and the result of most predicates says nothing.
    let skipped = usize::from(matches!(name, "select" | "if" | "case"));
    let mut values = op.operand_values().skip(skipped).chain(op.results.iter().copied());
    let element = values.find_map(|value| module.type_of(value).element()?.storage())?;
    Some((name.to_owned(), element.to_string()))
}
