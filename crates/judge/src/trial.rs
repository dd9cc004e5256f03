//! One comparison from start to end: which method each tensor gets, and whether another profile explains a failure.

use std::cell::{Cell, OnceCell};

use interpreter::{Executable, Result, Settings, Tensor};
use ir::diagnostic::Finding;
use spec::rule;

use crate::evidence::{Elements, Figures, Outcome};
use crate::model::is_affected;
use crate::open::{self, Openness, Trace};
use crate::{
    Comparison, Criteria, Profile, Reason, Run, Subject, TensorComparison, Verdict, derived, stated,
};

pub(crate) struct Trial<'a> {
    pub(crate) subject: &'a Subject<'a>,
    pub(crate) theirs: &'a [Option<Tensor>],
    /// For further runs, of which nothing is to show.
    pub(crate) quiet: Settings,
    trace: OnceCell<Trace>,
    runs: Cell<usize>,
}

impl<'a> Trial<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>, theirs: &'a [Option<Tensor>]) -> Trial<'a> {
        let quiet = Settings { sanitize: false, ..subject.settings.unobserved() };
        Trial { subject, theirs, quiet, trace: OnceCell::new(), runs: Cell::new(0) }
    }

    /// The same tensors of the back end, held against another run.
    pub(crate) fn with_subject(&self, subject: &'a Subject<'a>) -> Trial<'a> {
        Trial::new(subject, self.theirs)
    }

    /// Our tensor and the back end's.
    pub(crate) fn pair(&self, position: usize) -> (&'a Tensor, &'a Tensor) {
        (
            &self.subject.outputs[position].ours,
            self.theirs[position].as_ref().expect("only what is given is judged"),
        )
    }

    pub(crate) fn run(&self, executable: &Executable, settings: &Settings) -> Result<Run> {
        let before = self.runs.replace(self.runs.get() + 1);
        self.subject.progress.iter().for_each(|progress| progress(before));
        (self.subject.replay)(executable, settings)
    }

    /// One for each element of an output, if any of them is open.
    pub(crate) fn openness(&self, position: usize) -> Result<Option<&[Openness]>> {
        Ok(self.trace()?.outputs.get(position).and_then(Option::as_deref))
    }

    fn trace(&self) -> Result<&Trace> {
        if let Some(trace) = self.trace.get() {
            return Ok(trace);
        }
        let executable = self.subject.executable;
        let trace = match open::guarded_loops(executable) {
            Some(guarded) if self.run(&guarded, &self.quiet).is_ok() => Trace::default(),
            _ => open::trace(&|settings| self.run(executable, settings), executable, &self.quiet)?,
        };
        Ok(self.trace.get_or_init(|| trace))
    }

    pub(crate) fn conduct(&self, criteria: &Criteria) -> Result<Comparison> {
        let given = (0..self.theirs.len()).filter(|&position| self.theirs[position].is_some());
        let (mut tensors, mut undecided) = (Vec::new(), Vec::new());
        for position in given {
            let (ours, theirs) = self.pair(position);
            let figures = Figures::between(ours, theirs);
            let least = criteria
                .least_correlation
                .filter(|_| ours.scalar().part().is_float() && figures.correlation.is_some());
            let outcome = match (criteria.tolerance, least) {
                _ if ours.bytes() == theirs.bytes() => Outcome::PASS,
                (None, None) => {
                    undecided.push(tensors.len());
                    Outcome::PASS
                }
                (tolerance, least) => stated::assess(self, position, &figures, tolerance, least)?,
            };
            tensors.push(self.describe(position, figures, &outcome));
        }
        if !undecided.is_empty() {
            self.derive(&mut tensors, &undecided, criteria.profile.as_ref())?;
        }
        let notices = self.notices(&tensors);
        Ok(Comparison { tensors, notices, runs: self.runs.get() })
    }

    fn describe(&self, position: usize, figures: Figures, outcome: &Outcome) -> TensorComparison {
        TensorComparison::new(
            position,
            self.subject.outputs[position].to_string(),
            self.pair(position),
            figures,
            outcome,
        )
    }

    fn derive(
        &self,
        tensors: &mut [TensorComparison],
        chosen: &[usize],
        profile: Option<&Profile>,
    ) -> Result<()> {
        let positions: Vec<usize> = chosen.iter().map(|&index| tensors[index].position).collect();
        let outcomes =
            derived::assess(self, &positions, profile.unwrap_or(&Profile::default()), false)?;
        let mut failed = Vec::new();
        for (&index, outcome) in chosen.iter().zip(&outcomes) {
            tensors[index] =
                self.describe(tensors[index].position, tensors[index].figures, outcome);
            if outcome.verdict == Verdict::Wrong
                || (outcome.verdict == Verdict::Open && outcome.reason == Reason::Borderline)
            {
                failed.push(index);
            }
        }
        if profile.is_some() || failed.is_empty() {
            return Ok(());
        }
        let positions: Vec<usize> = failed.iter().map(|&index| tensors[index].position).collect();
        if let Some(explaining) = self.explaining_profile(&positions)? {
            for index in failed {
                tensors[index].verdict = Verdict::Open;
                tensors[index].mismatch.iter_mut().for_each(|mismatch| {
                    (mismatch.reason, mismatch.profile) =
                        (Reason::Profile, Some(explaining.to_string()));
                });
            }
        }
        Ok(())
    }

    /// The built-in profile that allows least, among those under which none of these outputs is wrong.
    fn explaining_profile(&self, positions: &[usize]) -> Result<Option<Profile>> {
        let explains = |outcome: &Outcome| {
            outcome.verdict == Verdict::Pass
                || (outcome.verdict == Verdict::Open
                    && matches!(outcome.reason, Reason::NearTie | Reason::OpenBehaviour))
        };
        let (mut passing, mut doubtful) = (None, None);
        // From the widest on: an error that is too large for it is too large for all.
        for (tried, profile) in Vec::from_iter(Profile::built_in())
            .into_iter()
            .rev()
            .filter(|profile| is_affected(self.subject.executable.module(), profile))
            .enumerate()
        {
            let outcomes = derived::assess(self, positions, &profile, true)?;
            if outcomes.iter().all(|outcome| outcome.verdict == Verdict::Pass) {
                passing = Some(profile);
            } else if outcomes.iter().all(explains) {
                doubtful = doubtful.or(Some(profile));
            } else if tried == 0
                && outcomes.iter().any(|outcome| {
                    outcome.verdict == Verdict::Wrong && outcome.reason != Reason::Bias
                })
            {
                break;
            }
        }
        Ok(passing.or(doubtful))
    }

    fn notices(&self, tensors: &[TensorComparison]) -> Vec<Finding> {
        let is_explained =
            |tensor: &TensorComparison| tensor.free > 0 || tensor.verdict != Verdict::Pass;
        let trace = self.trace.get().filter(|_| tensors.iter().any(is_explained));
        let mut notices = trace.map_or(Vec::new(), |trace| trace.notices.clone());
        let is_all_nan = |tensor: &Tensor| {
            let elements = Elements::of(tensor);
            !tensor.is_empty() && (0..elements.len()).all(|at| elements.get(at).is_nan())
        };
        let blank = tensors.iter().filter(|tensor| {
            tensor.verdict == Verdict::Pass && is_all_nan(self.pair(tensor.position).0)
        });
        notices.extend(blank.map(|tensor| {
            Finding::notice(
                rule::expect::only_nan,
                format!(
                    "{} is nothing but NaN on both sides, so its match shows little",
                    tensor.name
                ),
            )
            .help("use inputs on which the program gives numbers")
        }));
        notices
    }
}
