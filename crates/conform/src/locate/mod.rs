//! Names the ops that a back end gets wrong in one program. `docs/locate.md` has the method.

mod alone;
mod blame;
mod html;
mod json;
mod narrow;
mod piece;
mod report;
mod runner;
mod spread;

use std::collections::{HashMap, HashSet};

use dialect::verify::VerifiedModule;
use interpreter::{Settings, Tensor};
use ir::OpId;
use ir::diagnostic::{Finding, counted};
use judge::op_check::{Checked, Plan, Results, Suspect};
use judge::{Baseline, Comparison, Criteria, Reason, Slot, Verdict, tensors_of};
use spec::rule;

pub use blame::Blame;
pub(crate) use piece::text;
pub use report::Located;
pub use runner::{Command, Failure, Outputs, Reply, Runner};
pub(crate) use spread::index;

use crate::Result;
use crate::backend::Worker;
use crate::oracle::Oracle;
use crate::suite::Arrays;
use crate::verdict::Status;
use alone::Alone;
use narrow::Symptom;
use piece::Piece;

/// The back end holds a batch too, so a larger one saves few runs at a high price.
const LARGEST_BATCH: usize = 1 << 30;

pub struct Inquiry<'a> {
    pub program: &'a program::Program,
    /// Our run of it.
    pub baseline: &'a Baseline,
    pub settings: &'a Settings,
    /// Its tolerance is for the outputs alone.
    pub criteria: &'a Criteria,
    /// Told what is going on.
    pub progress: &'a dyn Fn(&str),
}

struct Locator<'a> {
    inquiry: &'a Inquiry<'a>,
    runner: &'a mut dyn Runner,
    runs: usize,
}

pub fn locate(inquiry: &Inquiry, runner: &mut dyn Runner) -> Result<Located> {
    let whole = Piece::whole(inquiry.program.verified().clone(), inquiry.baseline);
    let (mut locator, mut located) =
        (Locator { inquiry, runner, runs: 0 }, Located::new(inquiry.program.clone()));
    (inquiry.progress)("running the program");
    match locator.outputs_of(&whole)? {
        Ok(outputs) => locator.look_inside(whole, &outputs, &mut located)?,
        Err(failure) => locator.trace_failure(whole, &failure, &mut located)?,
    }
    located.runs = locator.runs;
    Ok(located)
}

/// Against our own results, and without a case's tolerance, which says nothing of inner values.
pub(crate) fn locate_in_case(oracle: &Oracle, worker: &mut Worker) -> Result<Located> {
    let Arrays { results, outfeed, .. } = oracle.arrays.clone();
    let inquiry = Inquiry {
        program: &oracle.program.module,
        baseline: &oracle.baseline(results, outfeed),
        settings: &Settings { threads: 0, ..oracle.settings.clone() },
        criteria: &Criteria { profile: worker.backend.profile.clone(), ..Criteria::default() },
        progress: &|_| {},
    };
    locate(&inquiry, &mut Command::new(worker))
}

impl Locator<'_> {
    /// Runs `module`, which takes the inputs of `piece`.
    fn call(&mut self, module: &VerifiedModule, piece: &Piece) -> Result<Reply> {
        let Baseline { function, arguments, infeed, .. } = &piece.baseline;
        self.runs += 1;
        self.runner.run(&piece::text(module, *function)?, &tensors_of(arguments), infeed)
    }

    fn outputs_of(&mut self, piece: &Piece) -> Result<std::result::Result<Vec<Tensor>, Failure>> {
        let Baseline { expected, results, .. } = &piece.baseline;
        Ok(self.call(&piece.module, piece)?.and_then(|outputs| {
            let read = |(at, ours): (usize, &Tensor)| outputs(Slot::at(at, *results), &ours.ty());
            let given: Result<Vec<Tensor>> = expected.iter().enumerate().map(read).collect();
            given.map_err(|flaw| Failure::new(Status::Wrong, flaw.message.clone()))
        }))
    }

    fn compare(&self, piece: &Piece, given: &[Tensor], criteria: &Criteria) -> Result<Comparison> {
        piece.baseline.compare(&piece.executable, self.inquiry.settings, given, criteria)
    }

    fn check(&mut self, piece: &Piece, batch_bytes: usize, doing: &str) -> Result<Checked> {
        let Inquiry { settings, criteria, progress, .. } = *self.inquiry;
        let plan = Plan::new(&piece.executable, &piece.baseline, settings, batch_bytes)?;
        let (batches, mut batch) = (plan.runs(), 0);
        let mut backend = |module: &VerifiedModule| -> Result<Results> {
            batch += 1;
            progress(&format!("{doing}: batch {batch} of {batches}"));
            let unseen = |why: &str| {
                let message =
                    format!("the back end fails once it is to return inner values: {why}");
                Finding::cannot_judge(rule::locate::unseen, message)
            };
            let outputs = self.call(module, piece)?.map_err(|failure| unseen(&failure.reason))?;
            Ok(Box::new(move |position, ty| {
                outputs(Slot::Result(position), ty).map_err(|flaw| unseen(&flaw.message))
            }))
        };
        let profile = criteria.profile.as_ref();
        let checked =
            plan.check(&piece.executable, &piece.baseline, settings, profile, &mut backend);
        match &checked.interruption {
            Some(fault) if fault.rule == rule::run::interrupted => Err(fault.clone()),
            _ => Ok(checked),
        }
    }

    fn look_inside(&mut self, whole: Piece, given: &[Tensor], located: &mut Located) -> Result<()> {
        let Inquiry { settings, criteria, progress, .. } = *self.inquiry;
        let batch_bytes =
            settings.max_memory.map_or(LARGEST_BATCH, |most| LARGEST_BATCH.min(most / 4));
        let mut checked = self.check(&whole, batch_bytes, "judging each op")?;
        self.settle(&whole, &mut checked, located)?;

        if located.verdict() != Verdict::Wrong {
            progress("judging the outputs");
            located.outputs = Some(self.compare(&whole, given, criteria)?);
        }
        let outputs = located.outputs.as_ref().map(Comparison::verdict);
        let mut gaps = Vec::from_iter(checked.interruption.take().map(|mut fault| {
            fault.kind = ir::diagnostic::Kind::CannotJudge;
            if fault.rule == rule::locate::unseen {
                (fault.op, fault.span) = (None, None);
            }
            fault
        }));
        if let (Some(&first), true) = (checked.unseen.first(), gaps.is_empty()) {
            let message = format!(
                "cannot judge {}, whose values the back end cannot be made to return",
                counted(checked.unseen.len(), "op")
            );
            let gap = match outputs {
                Some(Verdict::Pass) => Finding::notice(rule::locate::unseen, message),
                _ => Finding::cannot_judge(rule::locate::unseen, message),
            };
            gaps.push(blame::about(gap, &whole.module, first, self.inquiry.program));
        }
        let is_each_op_right = gaps.is_empty() && located.blames.is_empty();
        located.notes.extend(gaps);

        let tensors = located.outputs.iter().flat_map(|outputs| &outputs.tensors);
        let in_doubt = tensors.filter(|tensor| {
            // Rounding that changes a tensor beyond recognition says nothing against ops that are each right.
            let reason = tensor.mismatch.as_ref().map(|mismatch| mismatch.reason);
            tensor.verdict == Verdict::Wrong
                || (is_each_op_right
                    && matches!(reason, Some(Reason::Borderline | Reason::Profile)))
        });
        let doubts = Vec::from_iter(in_doubt.filter_map(|tensor| tensor.finding()));
        let derived = Criteria { profile: criteria.profile.clone(), ..Criteria::default() };
        let is_past_rounding = outputs == Some(Verdict::Wrong)
            && (*criteria == derived
                || self.compare(&whole, given, &derived)?.verdict() == Verdict::Wrong);
        if is_past_rounding {
            let symptom = doubts.iter().find(|it| it.rule == rule::expect::mismatch);
            let symptom = symptom.map_or(String::new(), |finding| finding.message.clone());
            let group = self.narrow(whole, &Symptom::WrongOutputs, symptom)?;
            let help = match is_each_op_right {
                true => {
                    "each op is right when the back end returns its value, so the fault needs fusion, or lies between the ops"
                }
                false => "no op was found to be wrong by itself",
            };
            group.blame(rule::locate::group, help, self.inquiry.program, located)?;
        } else {
            let help =
                "no op is wrong, and rounding may explain this: the stated tolerance is too tight";
            located.notes.extend(doubts.into_iter().map(|note| {
                match note.rule == rule::expect::mismatch {
                    true => note.help(help),
                    false => note,
                }
            }));
        }
        (located.steps, located.judged) = (checked.steps, checked.judged);
        Ok(())
    }

    /// Has the back end compute each suspect by itself, where it can use no other operands than we give it.
    fn settle(
        &mut self,
        whole: &Piece,
        checked: &mut Checked,
        located: &mut Located,
    ) -> Result<()> {
        let (suspects, settings) = (std::mem::take(&mut checked.suspects), self.inquiry.settings);
        let (mut retried, mut again) = (HashMap::new(), Checked::default());
        if let Some(Alone { piece, copies }) = Alone::of(whole, &suspects, settings) {
            again = self.check(&piece, usize::MAX, "running the suspects alone")?;
            let judged: HashSet<OpId> = again.steps.iter().map(|step| step.op).collect();
            retried.extend(copies.into_iter().filter(|(_, copy)| judged.contains(copy)));
        }
        let faults: HashMap<_, _> = again.suspects.iter().map(|it| (it.op, &it.fault)).collect();
        let fault_alone = |suspect: &Suspect| retried.get(&suspect.op).map(|copy| faults.get(copy));
        let is_proven = |it: &&Suspect| {
            fault_alone(it).flatten().is_some_and(|it| it.verdict == Verdict::Wrong)
        };
        let name = |suspect: &Suspect| whole.module[suspect.op].name.as_str();
        let proven: HashSet<&str> = suspects.iter().filter(is_proven).map(name).collect();

        let mut verdicts = HashMap::new();
        for suspect in &suspects {
            let is_open = retried.get(&suspect.op).is_some_and(|copy| again.open.contains(copy));
            let (fault, doubt) = match fault_alone(suspect) {
                Some(Some(&fault)) => (fault, None),
                Some(None) if is_open || !suspect.is_gross => continue,
                Some(None) => (&suspect.fault, Some(blame::ONLY_IN_CONTEXT)),
                None if suspect.is_gross && proven.contains(name(suspect)) => {
                    (&suspect.fault, None)
                }
                None => (&suspect.fault, Some(blame::NOT_RETRIED)),
            };
            let blame = Blame::of_op(self.inquiry.program, &whole.module, suspect, fault, doubt);
            verdicts.insert(suspect.op, blame.verdict);
            located.blames.push(blame);
        }
        for step in checked.steps.iter_mut().filter(|step| step.verdict != Verdict::Pass) {
            step.verdict = verdicts.get(&step.op).copied().unwrap_or(Verdict::Pass);
        }
        if let Some(first) = suspects.iter().find(is_proven)
            && let Some(alone) = Alone::of(whole, std::slice::from_ref(first), settings)
        {
            located.case =
                Some(alone.piece.case(format!("`{}` on its real operands", name(first)))?);
        }
        Ok(())
    }

    fn trace_failure(
        &mut self,
        whole: Piece,
        failure: &Failure,
        located: &mut Located,
    ) -> Result<()> {
        if let Err(also) = self.outputs_of(&Piece::identity(self.inquiry.settings)?)?
            && also.is_like(failure)
        {
            let message =
                format!("the back end fails even on a program that has no op: {}", also.reason);
            return Err(match also.status {
                Status::Unsupported | Status::Unjudged => {
                    Finding::cannot_judge(rule::locate::failure, message)
                }
                _ => Finding::bad_data(rule::conform::backend, message),
            });
        }
        let group = self.narrow(whole, &Symptom::Failure(failure), failure.reason.clone())?;
        let help = "no op can be judged until the back end runs the program";
        group.blame(rule::locate::failure, help, self.inquiry.program, located)
    }
}
