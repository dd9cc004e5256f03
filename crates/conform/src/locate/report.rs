//! What `locate` found.

use std::fmt;

use ir::diagnostic::{Finding, Kind, counted};
use judge::op_check::Step;
use judge::{Comparison, Verdict};
use program::{Diagnostic, Program};

use super::Blame;
use crate::suite::Contents;

/// So many further ops are marked in one diagnostic.
const MOST_MARKED: usize = 5;

pub struct Located {
    pub(super) program: Program,
    /// In the order of the run.
    pub blames: Vec<Blame>,
    /// What could not be judged, beside those.
    pub(super) notes: Vec<Finding>,
    pub(super) steps: Vec<Step>,
    /// How many executions of ops were judged, and how often the back end ran.
    pub judged: usize,
    pub runs: usize,
    /// They are not judged once an op is wrong.
    pub(super) outputs: Option<Comparison>,
    /// The first wrong op or group, with its real operands.
    pub case: Option<Contents>,
}

impl Located {
    pub(super) fn new(program: Program) -> Located {
        let (blames, notes, steps) = Default::default();
        Located { program, blames, notes, steps, judged: 0, runs: 0, outputs: None, case: None }
    }

    pub fn verdict(&self) -> Verdict {
        let notes = self.notes.iter().map(|note| match note.kind {
            Kind::Invalid => Verdict::Wrong,
            Kind::CannotJudge => Verdict::Open,
            _ => Verdict::Pass,
        });
        self.blames.iter().map(|blame| blame.verdict).chain(notes).max().unwrap_or(Verdict::Pass)
    }

    pub(super) fn with_verdict(&self, verdict: Verdict) -> impl Iterator<Item = &Blame> {
        self.blames.iter().filter(move |blame| blame.verdict == verdict)
    }

    /// One for each op that is wrong.
    pub fn wrong(&self) -> Vec<Diagnostic> {
        let wrong = self.with_verdict(Verdict::Wrong);
        wrong.map(|blame| self.program.diagnostic(blame.finding.clone())).collect()
    }

    /// The ops that are wrong in the same way, or together; sure faults first.
    pub(crate) fn groups(&self) -> Vec<Vec<&Blame>> {
        let mut groups: Vec<Vec<&Blame>> = Vec::new();
        for blame in self.with_verdict(Verdict::Wrong).chain(self.with_verdict(Verdict::Open)) {
            let is_like = |first: &Blame| {
                (first.verdict, &first.likeness) == (blame.verdict, &blame.likeness)
            };
            match groups.iter_mut().find(|group| is_like(group[0])) {
                Some(group) => group.push(blame),
                None => groups.push(vec![blame]),
            }
        }
        groups
    }

    /// One for each group, and then the notes.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let findings = self.groups().into_iter().map(|group| of_group(&group));
        findings.chain(self.notes.iter().cloned()).map(|it| self.program.diagnostic(it)).collect()
    }
}

pub(super) fn of_group(group: &[&Blame]) -> Finding {
    let (mut finding, others) = (group[0].finding.clone(), &group[1..]);
    let label = match group[0].fault {
        Some(_) if !others.is_empty() => {
            finding.message +=
                &format!("; so it is with {} like it", counted(others.len(), "later op"));
            "and this one"
        }
        _ => "with this op",
    };
    for span in others.iter().take(MOST_MARKED).filter_map(|other| other.finding.span) {
        finding = finding.label(span, label);
    }
    finding
}

/// One line that sums it up.
impl fmt::Display for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |verdict| self.with_verdict(verdict).count();
        write!(
            f,
            "{} judged in {} of the back end: {} wrong, {} in doubt",
            counted(self.judged, "op"),
            counted(self.runs, "run"),
            count(Verdict::Wrong),
            count(Verdict::Open),
        )?;
        f.write_str(match self.outputs.as_ref().map(Comparison::verdict) {
            Some(Verdict::Pass) => "; the outputs pass",
            Some(Verdict::Open) => "; the outputs alone cannot be judged",
            Some(Verdict::Wrong) => "; the outputs are wrong",
            None => "",
        })
    }
}
