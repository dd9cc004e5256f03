//! Without a stated tolerance: runs variants of the program until each tensor's verdict is clear.

use std::time::Duration;

use interpreter::{Result, Settings, Tensor};
use ir::diagnostic::{Finding, Kind};
use spec::rule;

use crate::evidence::{Assessment, GAIN, Outcome, Source};
use crate::model::{Model, Provenance, Variant};
use crate::{Profile, Reason, Run, Slot, Subject, Trial, Verdict, steering};

/// Fewer runs show no noise at all, and with this many no right element is far past its reach.
const LEAST_RUNS: u32 = 2;
pub(crate) const PLAIN_RUNS: u32 = 4;
/// While a pass is close, further noise is cheaper than the other variants.
const CLOSE_RUNS: u32 = 12;
pub(crate) const MOST_RUNS: u32 = 24;
const LOUD_RUNS: u32 = 16;
const QUIET_RUNS: u32 = 3;
const PROBE_GAIN: f32 = 64.0;
/// With the variants that have no noise, and those that look into stability.
pub(crate) const MOST_IN_ALL: u32 = MOST_RUNS + LOUD_RUNS + QUIET_RUNS + 7;
/// Noise can keep a loop from converging, so such a run is ended after this many times our own, or this long.
const PATIENCE: (u32, Duration) = (100, Duration::from_secs(10));

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Aim {
    Verdict,
    /// Whether a profile that nobody has named explains a failure.
    Explanation,
    /// A fault is known already.
    Figures,
}

struct Inquiry<'a> {
    trial: &'a Trial<'a>,
    model: &'a Model<'a>,
    /// With the position of its output, and its latest outcome.
    tensors: Vec<(usize, Assessment<'a>, Outcome)>,
    noisy_runs: u32,
    /// Of the noisy runs, those that ended in a fault or with other shapes.
    lost_runs: u32,
    has_timed_out: bool,
}

/// The outcome for each of the outputs at `positions`. In a second chance, under a profile that nobody has named, the
/// error must also look like that profile's.
pub(crate) fn assess(
    trial: &Trial,
    positions: &[usize],
    profile: &Profile,
    is_second_chance: bool,
) -> Result<Vec<Outcome>> {
    let model = Model::new(trial.subject.executable.module(), trial.subject.function, profile);
    match steering::assess(trial, &model, positions, profile)? {
        Some(outcomes) => Ok(outcomes),
        None => by_sampling(
            trial,
            &model,
            positions,
            if is_second_chance { Aim::Explanation } else { Aim::Verdict },
        ),
    }
}

/// The settings, with an end for a run that may have none.
pub(crate) fn patient(subject: &Subject, settings: &Settings) -> Settings {
    let patience = (subject.time * PATIENCE.0).max(PATIENCE.1);
    Settings {
        timeout: Some(settings.timeout.map_or(patience, |timeout| timeout.min(patience))),
        ..settings.clone()
    }
}

/// The run ended at the timeout of `patient`, and not at the user's.
pub(crate) fn is_own_timeout(subject: &Subject, fault: &Finding) -> bool {
    fault.rule == rule::limit::timeout
        && patient(subject, subject.settings).timeout != subject.settings.timeout
}

pub(crate) fn by_sampling(
    trial: &Trial,
    model: &Model,
    positions: &[usize],
    aim: Aim,
) -> Result<Vec<Outcome>> {
    let is_second_chance = aim == Aim::Explanation;
    let mut inquiry = Inquiry {
        trial,
        model,
        tensors: Vec::new(),
        noisy_runs: 0,
        lost_runs: 0,
        has_timed_out: false,
    };
    inquiry.pursue(positions, aim)?;
    let has_too_little = inquiry.lost_runs * 2 > inquiry.noisy_runs;
    let outcome = |(_, assessment, outcome): &(usize, Assessment, Outcome)| match outcome.verdict {
        Verdict::Wrong if has_too_little && assessment.provenance().is_inexact => {
            Outcome { verdict: Verdict::Open, reason: Reason::Unstable, ..*outcome }
        }
        Verdict::Pass | Verdict::Open if is_second_chance && !assessment.is_explained() => {
            Outcome { verdict: Verdict::Open, reason: Reason::Unstable, ..*outcome }
        }
        _ => *outcome,
    };
    Ok(inquiry.tensors.iter().map(outcome).collect())
}

impl<'a> Inquiry<'a> {
    fn pursue(&mut self, positions: &[usize], aim: Aim) -> Result<()> {
        let is_second_chance = aim == Aim::Explanation;
        let is_inexact = positions.iter().any(|&position| self.provenance(position).is_inexact);
        let centres = if is_inexact { self.run(Variant::Unrounded)? } else { None };
        for &position in positions {
            let (ours, theirs) = self.trial.pair(position);
            let provenance = self.provenance(position);
            let centre = centres
                .as_ref()
                .filter(|_| provenance.is_inexact)
                .map_or(ours, |centres| &centres[position]);
            let mut assessment = Assessment::new(ours, theirs, centre.clone(), provenance);
            let outcome = assessment.conclude();
            self.tensors.push((position, assessment, outcome));
        }
        // One step of a narrow type is large, and only noise shows whether such steps lean one way.
        let least = if centres.is_some() { LEAST_RUNS } else { 0 };
        drop(centres);
        self.sample_while(LEAST_RUNS, |runs, outcome| {
            runs < least || outcome.verdict != Verdict::Pass
        })?;
        if self.tensors.iter().any(|(.., outcome)| outcome.has_unmoved)
            && !self.has_timed_out
            && let Some(outputs) =
                self.run(Variant::Noisy { seed: !seed(MOST_RUNS), gain: PROBE_GAIN })?
        {
            self.absorb(&outputs, Source::Probe, |outcome| outcome.has_unmoved);
        }
        self.sample_while(CLOSE_RUNS, |_, outcome| {
            outcome.verdict != Verdict::Pass && outcome.is_close
        })?;
        if !self.all_pass() && aim != Aim::Figures {
            self.try_alternatives()?;
            let is_final =
                |outcome: &Outcome| outcome.verdict == Verdict::Wrong && outcome.is_plain;
            self.sample_while(PLAIN_RUNS, |_, outcome| outcome.verdict != Verdict::Pass)?;
            if is_second_chance && self.tensors.iter().any(|(.., outcome)| is_final(outcome)) {
                return Ok(());
            }
            self.sample_while(MOST_RUNS, |_, outcome| {
                outcome.verdict != Verdict::Pass && !outcome.is_plain
            })?;
            self.look_for_rare_flips()?;
        }
        if is_second_chance
            && self.tensors.iter().any(|(_, assessment, _)| !assessment.is_explained())
        {
            self.sample_while(CLOSE_RUNS, |_, _| true)?;
        }
        self.look_into_stability()
    }

    fn provenance(&self, position: usize) -> Provenance {
        let unknown = Provenance {
            is_inexact: true,
            is_rounded: true,
            is_computed: true,
            is_decided: true,
            ..Provenance::default()
        };
        match self.trial.subject.outputs[position].slot {
            Slot::Result(index) => self.model.flow.results.get(index).copied().unwrap_or(unknown),
            Slot::Outfeed(_) => self.model.flow.outfeed,
        }
    }

    fn all_pass(&self) -> bool {
        self.tensors.iter().all(|(.., outcome)| outcome.verdict == Verdict::Pass)
    }

    /// The outputs of a variant, unless it is the program itself, ends in a fault, or gives other shapes.
    fn run(&mut self, variant: Variant) -> Result<Option<Vec<Tensor>>> {
        let subject = self.trial.subject;
        let Some((executable, settings)) = self.model.variant(variant, &self.trial.quiet)? else {
            return Ok(None);
        };
        let settings =
            if self.model.flow.has_inexact_loop { patient(subject, &settings) } else { settings };
        match self.trial.run(&executable, &settings) {
            Ok(Run { outputs, .. }) => Ok(subject.is_like(&outputs).then_some(outputs)),
            Err(fault) if self.model.flow.has_inexact_loop && is_own_timeout(subject, &fault) => {
                self.has_timed_out = true;
                Ok(None)
            }
            Err(fault) if fault.kind == Kind::CannotJudge => Err(fault),
            Err(_) => Ok(None),
        }
    }

    fn absorb(&mut self, outputs: &[Tensor], source: Source, is_wanted: impl Fn(&Outcome) -> bool) {
        for (position, assessment, outcome) in
            self.tensors.iter_mut().filter(|(.., outcome)| is_wanted(outcome))
        {
            assessment.absorb(&outputs[*position], source);
            if source != Source::Noise || self.noisy_runs - self.lost_runs >= LEAST_RUNS {
                *outcome = assessment.conclude();
            }
        }
    }

    /// Adds noisy runs, up to `most` in all, while some tensor that noise can move wants another.
    fn sample_while(&mut self, most: u32, wants: impl Fn(u32, &Outcome) -> bool) -> Result<()> {
        let is_wanted = |inquiry: &Self| {
            inquiry.tensors.iter().any(|(_, assessment, outcome)| {
                assessment.provenance().is_inexact && wants(inquiry.noisy_runs, outcome)
            })
        };
        while self.noisy_runs < most && !self.has_timed_out && is_wanted(self) {
            let runs = self.noisy_runs;
            self.noisy_runs += 1;
            match self.run(Variant::Noisy { seed: seed(runs), gain: GAIN as f32 })? {
                Some(outputs) => self.absorb(&outputs, Source::Noise, |outcome| {
                    outcome.verdict != Verdict::Pass || wants(runs, outcome)
                }),
                None => self.lost_runs += 1,
            }
        }
        if self.has_timed_out && self.noisy_runs < PLAIN_RUNS {
            self.lost_runs = self.noisy_runs;
        }
        Ok(())
    }

    fn try_alternatives(&mut self) -> Result<()> {
        for (position, assessment, outcome) in
            self.tensors.iter_mut().filter(|(.., outcome)| outcome.verdict != Verdict::Pass)
        {
            if let Some(mask) = self.trial.openness(*position)? {
                assessment.note_open(mask);
                *outcome = assessment.conclude();
            }
        }
        for variant in [Variant::Flushed, Variant::InOrder, Variant::RoundTerms, Variant::Double] {
            let can_show = |provenance: Provenance| {
                if variant == Variant::Flushed {
                    provenance.is_computed
                } else {
                    provenance.is_inexact
                }
            };
            let is_wanted = self.tensors.iter().any(|(_, assessment, outcome)| {
                outcome.verdict != Verdict::Pass && can_show(assessment.provenance())
            });
            if is_wanted && let Some(outputs) = self.run(variant)? {
                self.absorb(&outputs, Source::Alternative, |outcome| {
                    outcome.verdict != Verdict::Pass
                });
            }
        }
        Ok(())
    }

    /// Among very many near ties, a back end flips one that no run has flipped.
    fn look_for_rare_flips(&mut self) -> Result<()> {
        let wants = |outcome: &Outcome| {
            outcome.verdict != Verdict::Pass
                && outcome.is_few
                && outcome.reason != Reason::OpenBehaviour
        };
        for run in 0..LOUD_RUNS {
            if self.has_timed_out
                || !self.tensors.iter().any(|(_, assessment, outcome)| {
                    assessment.provenance().is_decided && wants(outcome)
                })
            {
                break;
            }
            if let Some(outputs) =
                self.run(Variant::Noisy { seed: seed(MOST_RUNS + run), gain: 2.0 * GAIN as f32 })?
            {
                self.absorb(&outputs, Source::LoudNoise, wants);
            }
        }
        Ok(())
    }

    /// An allowance that would pass nonsense passes nothing, and the reach of chaos fails nothing.
    fn look_into_stability(&mut self) -> Result<()> {
        if !self.tensors.iter().any(|(_, assessment, _)| assessment.is_vague()) {
            return Ok(());
        }
        self.sample_while(2 * QUIET_RUNS, |_, _| true)?;
        let quiet =
            (0..QUIET_RUNS).map(|run| self.run(Variant::Noisy { seed: !seed(run), gain: 1.0 }));
        let (quiet, precise) =
            (quiet.collect::<Result<Option<Vec<_>>>>()?, self.run(Variant::Double)?);
        for (position, assessment, outcome) in
            self.tensors.iter_mut().filter(|(_, assessment, _)| assessment.is_vague())
        {
            match &quiet {
                Some(quiet) => {
                    let quiet = Vec::from_iter(quiet.iter().map(|run| &run[*position]));
                    assessment
                        .look_into_stability(&quiet, precise.as_ref().map(|run| &run[*position]));
                }
                None => assessment.is_unstable = Some(true),
            }
            *outcome = assessment.conclude();
        }
        Ok(())
    }
}

pub(crate) fn seed(run: u32) -> u32 {
    interpreter::Random::new(run.into()).word() as u32
}
