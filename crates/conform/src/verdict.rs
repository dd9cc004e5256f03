//! Runs one case on a back end, and says what came of it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use interpreter::Tensor;
use ir::diagnostic::{Finding, counted};
use judge::{Comparison, Criteria, Profile, TensorComparison, Tolerance};
use spec::rule;

use super::Result;
use super::backend::{Answer, Ending, Worker};
use super::oracle::{Oracle, open_arrays};
use super::scratch::Scratch;
use super::suite::{Case, Description};

const UNSUPPORTED: i32 = 3;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Pass,
    Unsupported,
    /// We cannot tell whether the back end's answer is right.
    Unjudged,
    TimedOut,
    Crashed,
    Wrong,
}

impl Status {
    pub const ALL: [Status; 6] = [
        Status::Pass,
        Status::Wrong,
        Status::Crashed,
        Status::TimedOut,
        Status::Unsupported,
        Status::Unjudged,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Status::Pass => "pass",
            Status::Unsupported => "unsupported",
            Status::Unjudged => "unjudged",
            Status::TimedOut => "timed-out",
            Status::Crashed => "crashed",
            Status::Wrong => "wrong",
        }
    }

    pub fn from_name(name: &str) -> Option<Status> {
        Status::ALL.into_iter().find(|status| status.name() == name)
    }

    /// The back end is surely at fault.
    pub fn is_fault(self) -> bool {
        self >= Status::TimedOut
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

pub struct Verdict {
    pub status: Status,
    /// Why, in lines of which the first can stand alone. Empty for a pass.
    pub reason: String,
    pub answer: Answer,
    /// The back end's results, then its outfeed, if they could be read.
    pub given: Vec<Tensor>,
}

/// Our own run of a case, or why there is none. Only a back end that gives results is held against it.
type OwnRun<'a> = std::result::Result<&'a Oracle, &'a Finding>;

pub(super) fn judge(case: &Case, oracle: OwnRun, worker: &mut Worker) -> Result<Verdict> {
    let output = Scratch::new()?;
    let answer = worker.call(case, output.path())?;
    let (status, reason) = by_ending(&answer, case.description.exit.into(), worker.backend.timeout);
    let mut verdict = Verdict { status, reason, answer, given: Vec::new() };
    if status == Status::Pass
        && case.description.exit == 0
        && let Err(fault) =
            verdict.compare(case, oracle, output.path(), worker.backend.profile.as_ref())
    {
        verdict.set(Status::Unjudged, format!("we cannot judge this case: {}", fault.message));
    }
    Ok(verdict)
}

pub(crate) fn by_ending(answer: &Answer, expected: i32, timeout: Duration) -> (Status, String) {
    let last_words = answer.last_words().map_or(String::new(), |line| format!(": {line}"));
    match answer.ending {
        Ending::Exit(code) if code == expected => (Status::Pass, String::new()),
        Ending::Exit(UNSUPPORTED) => (Status::Unsupported, format!("exit 3{last_words}")),
        Ending::Exit(code @ 0..UNSUPPORTED) => {
            (Status::Wrong, format!("expected exit {expected}, got exit {code}{last_words}"))
        }
        Ending::Exit(code) => (Status::Crashed, format!("exit {code}{last_words}")),
        Ending::Died(status) => (Status::Crashed, format!("ended with {status}{last_words}")),
        Ending::Unrunnable => (Status::Unjudged, answer.last_words().unwrap_or_default().into()),
        Ending::TimedOut => (Status::TimedOut, format!("no answer within {timeout:?}{last_words}")),
    }
}

impl Verdict {
    fn set(&mut self, status: Status, reason: String) {
        (self.status, self.reason) = (status, reason);
    }

    fn compare(
        &mut self,
        case: &Case,
        oracle: OwnRun,
        output: &Path,
        profile: Option<&Profile>,
    ) -> Result<()> {
        let oracle = oracle.map_err(Finding::clone)?;
        let results = expected("result", &case.arrays.results, &oracle.arrays.results)?;
        let outfeed = expected("outfeed", &case.arrays.outfeed, &oracle.arrays.outfeed)?;
        for (stem, expected) in [("result", &results), ("outfeed", &outfeed)] {
            match given(output, stem, expected) {
                Ok(tensors) => self.given.extend(tensors),
                Err(flaw) => {
                    self.given.clear();
                    self.set(Status::Wrong, flaw);
                    return Ok(());
                }
            }
        }
        let criteria = Criteria {
            tolerance: tolerance(&case.description),
            profile: profile.cloned(),
            ..Criteria::default()
        };
        let (baseline, executable) =
            (oracle.baseline(results, outfeed), oracle.program.module.executable());
        let Comparison { mut tensors, notices, .. } =
            baseline.compare(executable, &oracle.settings, &self.given, &criteria)?;
        tensors.sort_by_key(|tensor| std::cmp::Reverse(tensor.verdict));
        let Some(worst) = tensors.first().filter(|worst| worst.verdict != judge::Verdict::Pass)
        else {
            return Ok(());
        };
        let is_wrong = worst.verdict == judge::Verdict::Wrong;
        let differences = tensors.iter().filter_map(TensorComparison::finding).map(|finding| {
            finding
                .help
                .iter()
                .fold(finding.message.clone(), |message, help| format!("{message}: {help}"))
        });
        let notes = notices.iter().map(|notice| format!("note: {}", notice.message));
        let reason = differences.chain(notes).collect::<Vec<_>>().join("\n");
        self.set(if is_wrong { Status::Wrong } else { Status::Unjudged }, reason);
        Ok(())
    }
}

pub fn tolerance(&Description { atol, rtol, .. }: &Description) -> Option<Tolerance> {
    let stated = Tolerance { atol: atol.unwrap_or(0.0), rtol: rtol.unwrap_or(0.0), ulp: 0 };
    atol.or(rtol).map(|_| stated)
}

/// What the case has stored, in the types of our own run; or that run's values, if it has stored nothing.
pub fn expected(stem: &str, stored: &[PathBuf], ours: &[Tensor]) -> Result<Vec<Tensor>> {
    let stored = open_arrays(stored)?;
    if stored.is_empty() {
        return Ok(ours.to_vec());
    }
    if stored.len() != ours.len() {
        let (held, count) = (counted(stored.len(), &format!("{stem} array")), ours.len());
        let message = format!("it holds {held}, and its program gives {count}");
        return Err(Finding::bad_data(rule::suite::form, message));
    }
    stored.iter().zip(ours).map(|(array, ours)| array.read(&ours.ty())).collect()
}

/// What the back end wrote. An error is the back end's.
fn given(folder: &Path, stem: &str, like: &[Tensor]) -> std::result::Result<Vec<Tensor>, String> {
    let path = |number: usize| folder.join(format!("{stem}_{number}.npy"));
    if let Some(name) = extra_file(folder, stem, like.len()) {
        return Err(format!("{name} is one file too many"));
    }
    let read = |(number, like): (usize, &Tensor)| {
        if !path(number).is_file() {
            return Err(format!("{stem}_{number}.npy was not written"));
        }
        let unusable = |flaw: Finding| flaw.message.replace(&format!("{}/", folder.display()), "");
        match &open_arrays(&[path(number)]).map_err(unusable)?[..] {
            [array] => array.read(&like.ty()).map_err(unusable),
            _ => Err(format!("{stem}_{number}.npy does not hold one array")),
        }
    };
    like.iter().enumerate().map(read).collect()
}

/// A file that is named like one of the first `count` arrays, and is none of them.
fn extra_file(folder: &Path, stem: &str, count: usize) -> Option<String> {
    let is_extra = |name: &String| {
        let rest = name.strip_prefix(stem).and_then(|rest| rest.strip_prefix('_'));
        let Some((number, "npy" | "npz")) = rest.and_then(|rest| rest.split_once('.')) else {
            return false;
        };
        number.parse().is_ok_and(|at: usize| at >= count || *name != format!("{stem}_{at}.npy"))
    };
    let entries = std::fs::read_dir(folder).ok()?.flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok()).filter(is_extra).min()
}
