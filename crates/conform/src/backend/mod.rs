//! A back end: what is given a case, and leaves its results in a folder.

mod command;
mod jobs;
mod log;
mod process;
mod rewrite;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;

use arrays::save_npy;
use interpreter::Tensor;
use judge::Slot;

pub use command::{Command, EXIT, READY};

use super::Result;
use super::suite::Case;
use command::{Caller, absolute, never_loaded, never_ready};
use process::Streams;

#[derive(Clone, Debug)]
pub struct Backend {
    pub kind: Kind,
    pub timeout: Duration,
    /// What it is allowed, if the user has said.
    pub profile: Option<judge::Profile>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// It runs a program on its inputs, and writes the results.
    Command(Command),
    /// It turns a program into another, which we run.
    Rewrite(Command),
    /// Our own command that hosts a PJRT plugin.
    Plugin(Command),
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            Kind::Command(command) | Kind::Plugin(command) => f.write_str(&command.words.join(" ")),
            Kind::Rewrite(command) => write!(f, "the pass {}", command.words.join(" ")),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exit(i32),
    /// By a signal; or, while it was kept alive, in any way.
    Died(ExitStatus),
    TimedOut,
    /// A pass gave a program that may be right, and that we cannot run.
    Unrunnable,
}

pub struct Answer {
    pub ending: Ending,
    pub log: String,
    pub time: Duration,
    /// The program that a pass gave. Empty for other back ends.
    pub rewritten: String,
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
pub struct Worker {
    pub backend: Backend,
    caller: Caller,
}

impl Worker {
    pub fn new(backend: &Backend) -> Worker {
        Worker { backend: backend.clone(), caller: Caller::new(backend.timeout) }
    }

    /// An error means that the back end could not even be started.
    pub fn call(&mut self, case: &Case, output: &Path) -> Result<Answer> {
        match &self.backend.kind {
            Kind::Command(command) if command.keep_alive => {
                self.caller.ask(command, &arguments(case, output), never_ready)
            }
            Kind::Plugin(host) => self.caller.ask(host, &arguments(case, output), never_loaded),
            Kind::Command(command) => {
                self.caller.run(command, &arguments(case, output), Streams::Closed)
            }
            Kind::Rewrite(pass) => rewrite::call(&mut self.caller, pass, case, output),
        }
    }
}

/// Writes what a back end leaves in its folder.
pub fn save_outputs(results: &[Tensor], outfeed: &[Tensor], to: &Path) -> Result<()> {
    results.iter().chain(outfeed).enumerate().try_for_each(|(position, tensor)| {
        save_npy(tensor, &to.join(format!("{}.npy", Slot::at(position, results.len()))))
    })
}

fn arguments(case: &Case, output: &Path) -> Vec<OsString> {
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
