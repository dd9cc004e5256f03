//! A back end: a command that is started for each case, or kept alive.

mod log;
mod process;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use ir::diagnostic::Finding;
use spec::rule;

use super::Result;
use super::suite::Case;
use process::Process;

const SERVE_FLAG: &str = "--serve";
const READY: &str = "conform: ready";
const EXIT: &str = "conform: exit ";
/// A process that is kept alive has at least this long to start, which counts against no case.
const START_UP: Duration = Duration::from_secs(120);

#[derive(Clone, Debug)]
pub struct Backend {
    /// The program and its first arguments; never empty.
    pub words: Vec<String>,
    pub keep_alive: bool,
    pub timeout: Duration,
    /// What it is allowed, if the user has said.
    pub profile: Option<judge::Profile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(i32),
    /// By a signal; or, while it was kept alive, in any way.
    Died(ExitStatus),
    TimedOut,
}

pub struct Answer {
    pub ending: Ending,
    pub log: String,
    pub time: Duration,
}

impl Answer {
    pub(crate) fn last_words(&self) -> Option<&str> {
        log::last_words(&self.log)
    }

    /// About `most` lines of the log, from its start and its end.
    pub(crate) fn excerpt(&self, most: usize) -> Vec<String> {
        log::excerpt(&self.log, most)
    }
}

/// Runs cases on a back end, one at a time.
pub struct Worker<'a> {
    pub backend: &'a Backend,
    alive: Option<Process>,
    has_served: bool,
}

impl<'a> Worker<'a> {
    pub fn new(backend: &'a Backend) -> Worker<'a> {
        Worker { backend, alive: None, has_served: false }
    }

    /// An error means that the back end could not even be started.
    pub fn call(&mut self, case: &Case, output: &Path) -> Result<Answer> {
        let arguments = arguments(case, output);
        if !self.backend.keep_alive {
            let mut process = self.start(&arguments)?;
            return Ok(process.answer(self.backend.timeout, |_| None));
        }
        let mut process = match self.alive.take().and_then(Process::if_running) {
            Some(process) => process,
            None => {
                let mut process = self.start(&[SERVE_FLAG.into()])?;
                let limit = self.backend.timeout.max(START_UP);
                let answer = process.answer(limit, |line| line.ends_with(READY).then_some(0));
                match answer.ending {
                    Ending::Exit(_) => process,
                    // A restart that fails costs one case, not the whole run.
                    _ if self.has_served => return Ok(answer),
                    _ => return Err(never_ready(&answer)),
                }
            }
        };
        self.has_served = true;
        process.send(&arguments);
        let reply = |line: &str| line.rsplit_once(EXIT)?.1.parse().ok();
        let answer = process.answer(self.backend.timeout, reply);
        // After a crash that it survived, its state cannot be trusted either.
        self.alive = matches!(answer.ending, Ending::Exit(0..=3)).then_some(process);
        Ok(answer)
    }

    fn start(&self, arguments: &[OsString]) -> Result<Process> {
        Process::start(self.backend, arguments).map_err(|error| {
            let message = format!("cannot start `{}`: {error}", self.backend.words[0]);
            Finding::bad_data(rule::conform::backend, message)
                .help("the command is split into words, and no shell sees it")
        })
    }
}

fn never_ready(answer: &Answer) -> Finding {
    let fate = match answer.ending {
        Ending::TimedOut => format!("within {:.0?}", answer.time),
        _ => "before it ended".to_owned(),
    };
    let last_words = answer.last_words().unwrap_or("nothing");
    let message = format!(
        "started with `{SERVE_FLAG}`, the back end never said `{READY}` {fate}; it last said: {last_words}"
    );
    Finding::bad_data(rule::conform::backend, message)
        .help("`--keep-alive` needs a back end that speaks the protocol in docs/conformance.md")
}

fn arguments(case: &Case, output: &Path) -> Vec<OsString> {
    // An absolute path cannot be taken for a flag.
    let absolute = |path: &Path| OsString::from(std::path::absolute(path).unwrap_or(path.into()));
    let flagged = |flag: &str, paths: &[PathBuf]| -> Vec<OsString> {
        paths.iter().flat_map(|path| [flag.into(), absolute(path)]).collect()
    };
    [
        vec![absolute(&case.program)],
        flagged("--input", &case.arrays.inputs),
        flagged("--infeed", &case.arrays.infeed),
        flagged("--output-dir", &[output.to_owned()]),
    ]
    .concat()
}
