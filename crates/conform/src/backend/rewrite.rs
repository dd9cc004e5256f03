//! A pass as a back end: it rewrites the program, and we run what it gives.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use arrays::AtomicFile;
use ir::diagnostic::{Finding, Kind};
use program::{Program, Source};

use super::command::{Caller, Command, absolute, never_ready};
use super::process::Streams;
use super::{Answer, Ending, save_outputs};
use crate::Result;
use crate::oracle::{Oracle, Runnable};
use crate::scratch::Scratch;
use crate::suite::{Case, unreadable};

pub(super) fn call(
    caller: &mut Caller,
    pass: &Command,
    case: &Case,
    output: &Path,
) -> Result<Answer> {
    let folder = Scratch::new()?;
    let (before, after) = (as_text(&case.program, &folder)?, folder.path().join("after.mlir"));
    let mut answer = if pass.keep_alive {
        caller.ask(pass, &[absolute(&before), "-o".into(), absolute(&after)], never_ready)?
    } else {
        let input = File::open(&before).map_err(|error| unreadable(&before, &error))?;
        let output = File::create(&after).map_err(|error| AtomicFile::failure(&after, &error))?;
        caller.run(pass, &[], Streams::Files { input, output })?
    };
    if answer.ending != Ending::Exit(0) {
        return Ok(answer);
    }
    // A pass that wrote no file has given an empty program.
    let source = Source::new("the rewritten program", fs::read(&after).unwrap_or_default());
    answer.rewritten = source.text().to_owned();
    match Runnable::parse(source).and_then(|it| Oracle::of_case(it, case, caller.timeout)) {
        Ok(oracle) => save_outputs(&oracle.arrays.results, &oracle.arrays.outfeed, output)?,
        Err(fault) => answer.blame(&fault),
    }
    Ok(answer)
}

/// Few passes read portable artifacts, and none reads JAX's exports. What we cannot read either goes as it is.
fn as_text(program: &Path, folder: &Scratch) -> Result<PathBuf> {
    let is_binary = program.extension().is_some_and(|extension| extension != "mlir");
    let read = is_binary.then(|| Source::open(program).and_then(Program::parse));
    let Some(Ok(module)) = read else { return Ok(program.to_owned()) };
    let path = folder.path().join("before.mlir");
    fs::write(&path, module.to_string()).map_err(|error| AtomicFile::failure(&path, &error))?;
    Ok(path)
}

impl Answer {
    /// Ends as `stablehlo-interp` would have on the rewritten program.
    fn blame(&mut self, fault: &Finding) {
        let (ending, what) = match fault.kind {
            Kind::CannotJudge => (Ending::Unrunnable, "we cannot run the rewritten program"),
            Kind::BadData => (Ending::Exit(2), "the rewritten program does not fit the case"),
            _ => (Ending::Exit(1), "the rewritten program is at fault"),
        };
        self.ending = ending;
        self.log = format!("{}\n{what}: {}", self.log, fault.message).trim().to_owned();
    }
}
