//! For a fault that no single shown op has: the fewest ops that keep it, when nothing among them is shown.

use ir::OpId;
use ir::diagnostic::{Finding, Kind, counted};
use judge::{Criteria, Verdict};
use spec::{Rule, rule};

use super::blame::{Blame, about};
use super::piece::Piece;
use super::{Failure, Located, Locator};
use crate::Result;
use crate::verdict::Status;

const MOST_TRIALS: usize = 100;
/// Of a group up to this size, each op is tried without, and marked.
const SMALL_GROUP: usize = 16;

pub(super) enum Symptom<'a> {
    WrongOutputs,
    Failure(&'a Failure),
}

pub(super) struct Group {
    piece: Piece,
    /// How the back end fails it.
    evidence: String,
    /// `None` for wrong outputs.
    status: Option<Status>,
    /// It is one op, which fails as an output and yet is right op by op.
    keeps_its_bound: bool,
}

struct Search<'a, 'l> {
    locator: &'a mut Locator<'l>,
    symptom: &'a Symptom<'a>,
    group: Group,
    trials_left: usize,
}

impl Locator<'_> {
    pub(super) fn narrow(
        &mut self,
        piece: Piece,
        symptom: &Symptom,
        evidence: String,
    ) -> Result<Group> {
        let status = match symptom {
            Symptom::WrongOutputs => None,
            Symptom::Failure(failure) => Some(failure.status),
        };
        let group = Group { piece, evidence, status, keeps_its_bound: false };
        let mut search = Search { locator: self, symptom, group, trials_left: MOST_TRIALS };
        loop {
            search.trim()?;
            if !search.open()? {
                break;
            }
        }
        let mut group = search.group;
        if let (&[only], None) = (&group.piece.ops()[..], group.status)
            && group.piece.insides(only).is_empty()
        {
            let checked = self.check(&group.piece, usize::MAX, "judging the last op")?;
            group.keeps_its_bound =
                checked.suspects.is_empty() && checked.steps.iter().any(|step| step.op == only);
        }
        Ok(group)
    }
}

impl Search<'_, '_> {
    /// Goes on from the candidate, if it could be made and shows the symptom.
    fn adopt(&mut self, candidate: impl FnOnce(&Piece) -> Result<Piece>) -> Result<bool> {
        let (inquiry, ops) = (self.locator.inquiry, self.group.piece.ops().len());
        if self.trials_left == 0 {
            return Ok(false);
        }
        (inquiry.progress)(&format!("narrowing: {} left", counted(ops, "op")));
        let piece = match candidate(&self.group.piece) {
            Ok(piece) => piece,
            Err(fault) if fault.rule == rule::run::interrupted => return Err(fault),
            Err(_) => return Ok(false),
        };
        // The back end could fail on such an argument, and an innocent op would be named.
        if self.group.status.is_some()
            && self.group.piece.takes_only_data()
            && !piece.takes_only_data()
        {
            return Ok(false);
        }
        self.trials_left -= 1;
        let evidence = match (self.locator.outputs_of(&piece)?, self.symptom) {
            (Ok(given), Symptom::WrongOutputs) => {
                let criteria =
                    Criteria { profile: inquiry.criteria.profile.clone(), ..Criteria::default() };
                let tensors = self.locator.compare(&piece, &given, &criteria).map(|it| it.tensors);
                let wrong =
                    tensors.unwrap_or_default().into_iter().find(|it| it.verdict == Verdict::Wrong);
                wrong.and_then(|tensor| tensor.finding()).map(|finding| finding.message.clone())
            }
            (Err(failure), Symptom::Failure(first)) => {
                failure.is_like(first).then_some(failure.reason)
            }
            _ => None,
        };
        let Some(evidence) = evidence else { return Ok(false) };
        (self.group.piece, self.group.evidence) = (piece, evidence);
        Ok(true)
    }

    fn keep(&mut self, ops: &[OpId]) -> Result<bool> {
        let settings = self.locator.inquiry.settings;
        self.adopt(|piece| piece.keeping(ops, settings))
    }

    /// Drops ever shorter runs of ops from both ends, and then single ops from the middle.
    fn trim(&mut self) -> Result<()> {
        let mut length = usize::MAX;
        while let ops @ [_, _, ..] = &self.group.piece.ops()[..] {
            length = length.min(ops.len() / 2);
            if !(self.keep(&ops[..ops.len() - length])? || self.keep(&ops[length..])?) {
                if length == 1 {
                    break;
                }
                length = length.div_ceil(2);
            }
        }
        let count = self.group.piece.ops().len();
        for position in (1..count.saturating_sub(1)).rev().filter(|_| count <= 2 * SMALL_GROUP) {
            let mut ops = self.group.piece.ops();
            ops.remove(position);
            self.keep(&ops)?;
        }
        Ok(())
    }

    fn open(&mut self) -> Result<bool> {
        let settings = self.locator.inquiry.settings;
        for op in self.group.piece.ops() {
            for inside in self.group.piece.insides(op) {
                if self.adopt(|piece| piece.opened(op, inside, settings))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl Group {
    pub(super) fn blame(
        self,
        rule: &'static Rule,
        help: &str,
        program: &program::Program,
        located: &mut Located,
    ) -> Result<()> {
        let (module, mut ops) = (&self.piece.module, self.piece.ops());
        if ops.is_empty() {
            ops.extend(module.children(self.piece.baseline.function).next());
        }
        let what = match ops[..] {
            [only] => format!("`{}`", module[only].name),
            _ => format!("a group of {}", counted(ops.len(), "op")),
        };
        let (kind, verb) = match self.status {
            None => (Kind::Invalid, "gives wrong results for"),
            Some(Status::Unsupported) => (Kind::CannotJudge, "does not support"),
            Some(Status::Unjudged) => (Kind::CannotJudge, "cannot be judged on"),
            Some(Status::TimedOut) => (Kind::Invalid, "does not finish"),
            Some(Status::Crashed) => (Kind::Invalid, "crashes on"),
            Some(_) => (Kind::Invalid, "fails on"),
        };
        if self.keeps_its_bound {
            let message = format!(
                "cannot judge {what}, which keeps its bound and yet fails as an output: {}",
                self.evidence
            );
            let doubt = Finding::cannot_judge(rule::locate::doubt, message);
            located.blames.push(Blame::of_member(about(doubt, module, ops[0], program)));
            return Ok(());
        }
        let message = format!("the back end {verb} {what}: {}", self.evidence);
        let finding = Finding::new(kind, rule, message).help(help);
        located.case = Some(self.piece.case(format!("The back end {verb} {what}"))?);
        let each = ops.iter().map(|&op| about(finding.clone(), module, op, program));
        located.blames.extend(each.map(Blame::of_member));
        Ok(())
    }
}
