//! A back end's process: started for each case or kept alive, and never outliving its time limit or us.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

use ir::diagnostic::Finding;
use spec::rule;

use super::Result;
use super::leftovers::Group;
use super::suite::Case;

const SERVE_FLAG: &str = "--serve";
const READY: &str = "conform: ready";
const EXIT: &str = "conform: exit ";
/// A process that is kept alive has at least this long to start, which counts against no case.
const START_UP: Duration = Duration::from_secs(120);
/// How much is kept of what a back end says about one case.
const MAX_LOG_BYTES: usize = 8 << 10;
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub struct Backend {
    /// The program and its first arguments; never empty.
    pub words: Vec<String>,
    pub keep_alive: bool,
    pub timeout: Duration,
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
    let last_words = answer.log.lines().last().unwrap_or("nothing");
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

/// Dropping it kills the process and all that it started.
struct Process {
    child: Child,
    group: Option<Group>,
    requests: Sender<String>,
    lines: Receiver<String>,
    serves: bool,
}

impl Process {
    fn start(backend: &Backend, arguments: &[OsString]) -> io::Result<Process> {
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(&backend.words[0]);
        command.args(&backend.words[1..]).args(arguments).stderr(writer.try_clone()?);
        // One pipe for both streams keeps a case's messages in front of its reply.
        match backend.keep_alive {
            true => command.stdin(Stdio::piped()).stdout(writer),
            false => command.stdin(Stdio::null()).stdout(Stdio::null()),
        };
        let (sender, lines) = sync_channel(64);
        std::thread::Builder::new().spawn(move || {
            let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
            while let Ok(1..) =
                reader.by_ref().take(MAX_LOG_BYTES as u64).read_until(b'\n', &mut line)
                && sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        let (mut child, group) = Group::spawn(&mut command)?;
        let (requests, pending) = channel::<String>();
        if let Some(mut input) = child.stdin.take() {
            // A process that reads nothing must still meet its time limit.
            std::thread::Builder::new().spawn(move || {
                pending.iter().try_for_each(|line| input.write_all(line.as_bytes()))
            })?;
        }
        Ok(Process { child, group: Some(group), requests, lines, serves: backend.keep_alive })
    }

    fn if_running(mut self) -> Option<Process> {
        matches!(self.child.try_wait(), Ok(None)).then_some(self)
    }

    fn send(&self, arguments: &[OsString]) {
        let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
        // A process that has died is found out while we wait for its reply.
        let _ = self.requests.send(format!("{}\n", serde_json::json!(words)));
    }

    /// Waits until `reply` finds an exit code in a line, the process ends, or the time is up.
    fn answer(&mut self, limit: Duration, reply: fn(&str) -> Option<i32>) -> Answer {
        let (start, mut log) = (Instant::now(), String::new());
        let mut note = |line: String| {
            if log.len() < MAX_LOG_BYTES {
                log.extend([&line, "\n"]);
            }
        };
        let ending = loop {
            let line = self.lines.recv_timeout(POLL);
            if let Some(code) = line.as_deref().ok().and_then(reply) {
                break Ending::Exit(code);
            }
            let is_drained = line == Err(RecvTimeoutError::Disconnected);
            line.into_iter().for_each(&mut note);
            if let Ok(Some(status)) = self.child.try_wait() {
                // Its children may hold the pipe open.
                self.group = None;
                let rest = std::iter::from_fn(|| self.lines.recv_timeout(10 * POLL).ok());
                let mut rest = rest.take(MAX_LOG_BYTES);
                let replied = rest.find_map(|line| reply(&line).ok_or_else(|| note(line)).ok());
                let code = replied.or(status.code().filter(|_| !self.serves));
                break code.map_or(Ending::Died(status), Ending::Exit);
            }
            if start.elapsed() > limit {
                break Ending::TimedOut;
            }
            if is_drained {
                std::thread::sleep(Duration::from_millis(1));
            }
        };
        Answer { ending, log: log.trim().to_owned(), time: start.elapsed() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.group = None;
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
