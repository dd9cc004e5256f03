//! `--dump-dir`: the values inside a run, each in a file, and an index that says where each was computed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arrays::save_npy;
use dialect::ops::Op;
use dialect::ops::control::ControlOp;
use interpreter::{ObservedOp, OpObserver, Result, Value};
use ir::diagnostic::Finding;
use ir::{OpId, RegionId, Type};
use regex_lite::Regex;
use spec::rule;

use super::csv_index::{self, text_cell};
use super::lock;
use super::options::Options;
use super::outputs::{create_folder, stale_files};
use crate::Module;

pub(super) const STEM: &str = "value_";
const COLUMNS: [&str; 8] = ["file", "op", "result", "type", "line", "location", "trip", "process"];

/// All runs of the command share it, so that none writes over the values of another.
pub(super) struct Dump {
    folder: PathBuf,
    patterns: Vec<Regex>,
    rows: Mutex<Vec<[String; COLUMNS.len()]>>,
    has_started: AtomicBool,
}

impl Dump {
    pub(super) fn new(options: &Options) -> Option<Dump> {
        let folder = options.dump_dir.clone()?;
        Some(Dump {
            folder,
            patterns: options.dump.clone(),
            rows: Mutex::default(),
            has_started: false.into(),
        })
    }

    /// The observer of one run.
    pub(super) fn start(self: &Arc<Dump>, module: &Module) -> Result<Arc<dyn OpObserver>> {
        create_folder(&self.folder)?;
        self.has_started.store(true, Relaxed);
        // If the run is cut short, an earlier index must not stay to describe the new files.
        self.write_index()?;
        Ok(Arc::new(Dumper { dump: self.clone(), module: module.clone(), state: Mutex::default() }))
    }

    pub(super) fn write_index(&self) -> Result<()> {
        let rows = lock(&self.rows);
        let heading = COLUMNS.map(str::to_owned);
        csv_index::write(&self.folder, std::iter::once(heading).chain(rows.iter().cloned()))
    }

    /// For the end of the command: a pattern that picked nothing, or files that an earlier run left.
    pub(super) fn warnings(&self) -> impl Iterator<Item = Finding> {
        let count = lock(&self.rows).len();
        let is_in_vain = count == 0 && !self.patterns.is_empty();
        let in_vain = is_in_vain.then(|| {
            Finding::notice(rule::file::dump, "`--dump` matches no op that gave a tensor")
                .help("it searches an op's name, such as `stablehlo.add`, and its source location")
        });
        let warnings = in_vain.into_iter().chain(stale_files(&self.folder, &[(STEM, count)]));
        warnings.filter(|_| self.has_started.load(Relaxed))
    }
}

struct Dumper {
    dump: Arc<Dump>,
    module: Module,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// `None` for an op that is not picked.
    places: HashMap<OpId, Option<Place>>,
    /// For each process, the loops that it is in, the outermost first.
    loops: HashMap<usize, Vec<Loop>>,
}

/// Cells of the index.
struct Place {
    op: String,
    line: String,
    location: String,
}

struct Loop {
    body: RegionId,
    trip: usize,
}

impl Dumper {
    fn place_if_picked(&self, id: OpId) -> Option<Place> {
        let module = self.module.verified();
        let subject =
            self.module.diagnostic(Finding::notice(rule::file::dump, "").in_op(module, id));
        let (name, location) = (&*module[id].name, subject.origin());
        let is_picked = match &self.dump.patterns[..] {
            [] => !name.ends_with(".constant"),
            patterns => patterns.iter().any(|pattern| {
                pattern.is_match(name) || location.is_some_and(|text| pattern.is_match(text))
            }),
        };
        is_picked.then(|| Place {
            op: text_cell(name),
            line: subject.position().map(|position| position.line.to_string()).unwrap_or_default(),
            location: text_cell(location.unwrap_or_default()),
        })
    }
}

fn is_loop(op: &ObservedOp) -> bool {
    matches!(op.op, Op::Control(ControlOp::While))
}

impl OpObserver for Dumper {
    fn before(&self, op: &ObservedOp) -> Result<()> {
        if is_loop(op) {
            let body = self.module.verified()[op.id].regions[1];
            lock(&self.state).loops.entry(op.process).or_default().push(Loop { body, trip: 0 });
        }
        Ok(())
    }

    fn leave(&self, process: usize, region: RegionId, _: &[Value]) -> Result<()> {
        let mut state = lock(&self.state);
        let innermost = state.loops.get_mut(&process).and_then(|loops| loops.last_mut());
        if let Some(innermost) = innermost.filter(|innermost| innermost.body == region) {
            innermost.trip += 1;
        }
        Ok(())
    }

    fn after(&self, op: &ObservedOp, results: &mut [Value]) -> Result<()> {
        let State { places, loops } = &mut *lock(&self.state);
        let loops = loops.entry(op.process).or_default();
        if is_loop(op) {
            loops.pop();
        }
        let Some(place) = places.entry(op.id).or_insert_with(|| self.place_if_picked(op.id)) else {
            return Ok(());
        };
        let trips: Vec<String> = loops.iter().map(|inside| inside.trip.to_string()).collect();
        let types = op.result_types.iter().flat_map(|ty| Type::leaves(ty));
        let mut rows = lock(&self.dump.rows);
        for (position, (value, ty)) in results.iter().flat_map(Value::leaves).zip(types).enumerate()
        {
            let Some(tensor) = value.as_tensor() else { continue };
            let file = format!("{STEM}{}.npy", rows.len());
            save_npy(tensor, &self.dump.folder.join(&file))?;
            rows.push([
                file,
                place.op.clone(),
                position.to_string(),
                text_cell(&value.run_time_type(ty).to_string()),
                place.line.clone(),
                place.location.clone(),
                trips.join(" "),
                op.process.to_string(),
            ]);
        }
        Ok(())
    }
}
