//! A command that is started for each case, or kept alive.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use ir::diagnostic::Finding;
use spec::rule;

use super::process::{Process, Streams};
use super::{Answer, Ending};
use crate::Result;

const SERVE_FLAG: &str = "--serve";
pub const READY: &str = "conform: ready";
pub const EXIT: &str = "conform: exit ";
/// A process that is kept alive has at least this long to start, which counts against no case.
const START_UP: Duration = Duration::from_secs(120);

#[derive(Clone, Debug)]
pub struct Command {
    /// The program and its first arguments; never empty.
    pub words: Vec<String>,
    pub keep_alive: bool,
}

/// Makes one call after another of the same command. An error means that it could not even be started.
pub(super) struct Caller {
    pub(super) timeout: Duration,
    alive: Option<Process>,
    has_served: bool,
}

impl Caller {
    pub(super) fn new(timeout: Duration) -> Caller {
        Caller { timeout, alive: None, has_served: false }
    }

    /// In a process of its own.
    pub(super) fn run(
        &self,
        command: &Command,
        arguments: &[OsString],
        streams: Streams,
    ) -> Result<Answer> {
        Ok(start(command, arguments, streams)?.answer(self.timeout, |_| None))
    }

    /// In the process that is kept alive. `never_started` words the error of one that does not get ready.
    pub(super) fn ask(
        &mut self,
        command: &Command,
        arguments: &[OsString],
        never_started: fn(&Answer) -> Finding,
    ) -> Result<Answer> {
        let mut process = match self.alive.take().and_then(Process::if_running) {
            Some(process) => process,
            None => {
                let mut process = start(command, &[SERVE_FLAG.into()], Streams::Requests)?;
                let limit = self.timeout.max(START_UP);
                let answer = process.answer(limit, |line| line.ends_with(READY).then_some(0));
                match answer.ending {
                    Ending::Exit(_) => process,
                    // A restart that fails costs one case, not the whole run.
                    _ if self.has_served => return Ok(answer),
                    _ => return Err(never_started(&answer)),
                }
            }
        };
        self.has_served = true;
        process.send(arguments);
        let reply = |line: &str| line.rsplit_once(EXIT)?.1.parse().ok();
        let answer = process.answer(self.timeout, reply);
        // After a crash that it survived, its state cannot be trusted either.
        self.alive = matches!(answer.ending, Ending::Exit(0..=3)).then_some(process);
        Ok(answer)
    }
}

/// An absolute path cannot be taken for a flag.
pub(super) fn absolute(path: &Path) -> OsString {
    std::path::absolute(path).unwrap_or(path.into()).into()
}

fn start(command: &Command, arguments: &[OsString], streams: Streams) -> Result<Process> {
    Process::start(&command.words, arguments, streams).map_err(|error| {
        let message = format!("cannot start `{}`: {error}", command.words[0]);
        Finding::bad_data(rule::conform::backend, message)
            .help("the command is split into words, and no shell sees it")
    })
}

pub(super) fn never_ready(answer: &Answer) -> Finding {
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

pub(super) fn never_loaded(answer: &Answer) -> Finding {
    let last_words = answer.last_words().unwrap_or("it said nothing");
    let message = match answer.ending {
        Ending::TimedOut => {
            format!("the plugin did not start within {:.0?}: {last_words}", answer.time)
        }
        _ => format!("the plugin did not start: {last_words}"),
    };
    Finding::bad_data(rule::conform::backend, message)
}
