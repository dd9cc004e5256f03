//! One process of a back end, which never outlives its time limit or us.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use arrays::{Cleanup, Resource};
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::log::{KEPT_BYTES, Log};
use super::{Answer, Ending};

const POLL: Duration = Duration::from_millis(20);
/// After a process has ended, a child that left its group may hold the pipe open. We read on until the pipe has been
/// silent for the first of these times, or for the second in all.
const SILENCE: Duration = Duration::from_millis(200);
const LAST_READING: Duration = Duration::from_millis(500);

/// Finds an exit code in a line.
type Reply = fn(&str) -> Option<i32>;

/// What a process has as its standard input and output.
pub(super) enum Streams {
    Closed,
    Files {
        input: File,
        output: File,
    },
    /// It is kept alive, and replies to each line that it is sent.
    Requests,
}

/// Dropping it kills the process and all that it started.
pub(super) struct Process {
    child: Arc<Mutex<Box<dyn ChildWrapper>>>,
    kill: Option<Cleanup>,
    requests: Sender<String>,
    lines: Receiver<String>,
    serves: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Process {
    pub(super) fn start(
        words: &[String],
        arguments: &[OsString],
        streams: Streams,
    ) -> io::Result<Process> {
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).args(arguments).stderr(writer.try_clone()?);
        let serves = matches!(streams, Streams::Requests);
        match streams {
            Streams::Closed => command.stdin(Stdio::null()).stdout(Stdio::null()),
            Streams::Files { input, output } => command.stdin(input).stdout(output),
            // One pipe for both streams keeps a case's messages in front of its reply.
            Streams::Requests => command.stdin(Stdio::piped()).stdout(writer),
        };
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);

        let lines = read_lines(reader)?;
        let (child, kill) = Cleanup::register(Resource::Process, || {
            let child = Arc::new(Mutex::new(command.spawn()?));
            Ok((child.clone(), move || {
                let mut child = lock(&child);
                // The first fails only if the whole group has ended. The second is for a leader that left it.
                let _ = (child.start_kill(), child.inner_mut().start_kill());
            }))
        })?;
        let (input, (requests, pending)) = (lock(&child).stdin().take(), channel::<String>());
        let process = Process { child, kill: Some(kill), requests, lines, serves };
        if let Some(mut input) = input {
            // A process that reads nothing must still meet its time limit.
            std::thread::Builder::new().spawn(move || {
                pending.iter().try_for_each(|line| input.write_all(line.as_bytes()))
            })?;
        }
        Ok(process)
    }

    /// Of the process itself, whatever the rest of its group does.
    fn exit_status(&self) -> Option<ExitStatus> {
        lock(&self.child).inner_mut().try_wait().ok().flatten()
    }

    pub(super) fn if_running(self) -> Option<Process> {
        self.exit_status().is_none().then_some(self)
    }

    pub(super) fn send(&self, arguments: &[OsString]) {
        let words: Vec<_> = arguments.iter().map(|word| word.to_string_lossy()).collect();
        // A process that has died is found out while we wait for its reply.
        let _ = self.requests.send(format!("{}\n", serde_json::json!(words)));
    }

    /// Waits until there is a reply, the process ends, or the time is up.
    pub(super) fn answer(&mut self, limit: Duration, reply: Reply) -> Answer {
        let (start, mut log) = (Instant::now(), Log::default());
        let (ending, time) = loop {
            let line = self.lines.recv_timeout(POLL);
            let time = start.elapsed();
            if let Some(code) = line.as_deref().ok().and_then(reply) {
                break (Ending::Exit(code), time);
            }
            let is_drained = line == Err(RecvTimeoutError::Disconnected);
            line.into_iter().for_each(|line| log.push(line));
            if let Some(status) = self.exit_status() {
                let code = self.end(&mut log, reply).or(status.code().filter(|_| !self.serves));
                break (code.map_or(Ending::Died(status), Ending::Exit), time);
            }
            if time > limit {
                self.end(&mut log, |_| None);
                break (Ending::TimedOut, time);
            }
            if is_drained {
                std::thread::sleep(Duration::from_millis(1));
            }
        };
        Answer { ending, log: log.into_text(), time, rewritten: String::new() }
    }

    /// Kills the group, and reads what is still in the pipe, up to a reply.
    fn end(&mut self, log: &mut Log, reply: Reply) -> Option<i32> {
        self.kill = None;
        let start = Instant::now();
        loop {
            let left = LAST_READING.checked_sub(start.elapsed())?;
            let line = self.lines.recv_timeout(left.min(SILENCE)).ok()?;
            match reply(&line) {
                Some(code) => return Some(code),
                None => log.push(line),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill = None;
        let _ = lock(&self.child).inner_mut().wait();
    }
}

fn read_lines(pipe: io::PipeReader) -> io::Result<Receiver<String>> {
    let (sender, lines) = sync_channel(64);
    std::thread::Builder::new().spawn(move || {
        let (mut reader, mut line) = (BufReader::new(pipe), Vec::new());
        while let Ok(1..) = reader.by_ref().take(KEPT_BYTES as u64).read_until(b'\n', &mut line)
            && sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
        {
            line.clear();
        }
    })?;
    Ok(lines)
}
