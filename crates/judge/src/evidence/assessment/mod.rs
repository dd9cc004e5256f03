//! An allowance for each element of one tensor, which grows as runs show how far that element can move.

mod stability;

use interpreter::Tensor;

use super::outcome::{Outcome, Tally, Worst};
use super::survey::{PeerNoise, Survey, WholeError};
use super::suspect::{APPROACHED, DEPENDS_ON_OPEN, EQUALLED, JUMPED, MOVED, Suspect};
use super::{Elements, Precision};
use crate::model::Provenance;
use crate::open::Openness;
use crate::{Reason, Verdict};

/// Noise is this many times as large as the rounding that it stands for. Then the reach of the runs is the allowance,
/// and a near tie that a back end can flip is flipped in some run.
pub(crate) const GAIN: f64 = 4.0;
/// What the last rounding of an inexact `f32` or `f64` is allowed.
const WIDE_LAST_ULPS: f64 = 2.0;
/// An element gets the noise of its peers only up to this many times its own reach.
const MOST_LENT: f64 = 16.0;
/// Up to this many times its allowance, an element is in doubt and not yet wrong.
const DOUBTFUL: f64 = 2.0;
/// The same after a decision: a run that flipped it too is only one sample of all that follows.
const DOUBTFUL_IF_DECIDED: f64 = 16.0;
/// No further run can explain an element so far past its allowance.
const HOPELESS: f64 = 64.0;
/// A move by this share of the tensor's usual magnitude is another branch or sign, and the values between are not right.
const JUMP: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Noise,
    /// Noise twice as large, to find rare flips.
    LoudNoise,
    /// Noise so large that it surely moves every element that rounding can. It shows which those are, and no more.
    Probe,
    /// A run without noise that a back end may follow.
    Alternative,
    Ours,
}

pub(crate) struct Assessment<'a> {
    theirs: &'a Tensor,
    /// What the noisy runs scatter around.
    centre: Tensor,
    provenance: Provenance,
    precision: Precision,
    /// What the last rounding of an inexact element is allowed.
    last_ulps: f64,
    suspects: Vec<Suspect>,
    survey: Survey,
    noisy_runs: usize,
    /// The largest share among the elements that are no suspects any more.
    cleared: Worst,
    has_cleared_by_noise: bool,
    is_zero_on_paper: bool,
    free: usize,
    /// Whether the noise is too wide to tell right from wrong, once that has been looked into.
    pub(crate) is_unstable: Option<bool>,
}

impl<'a> Assessment<'a> {
    pub(crate) fn new(
        ours: &Tensor,
        theirs: &'a Tensor,
        centre: Tensor,
        provenance: Provenance,
    ) -> Assessment<'a> {
        let (own, given, scalar) = (Elements::of(ours), Elements::of(theirs), ours.scalar());
        let (precision, is_narrow) = (Precision::of(scalar), scalar.part().bits() < 32);
        // A step of a narrow type is so large that it matters which way the steps go.
        let slack = |size: f64| if is_narrow { 0.0 } else { WIDE_LAST_ULPS * precision.ulp(size) };
        let mut assessment = Assessment {
            survey: Survey::new(&Elements::of(&centre), &own, &given, slack),
            theirs,
            centre,
            provenance,
            precision,
            last_ulps: if is_narrow { 1.0 } else { WIDE_LAST_ULPS },
            suspects: Vec::new(),
            noisy_runs: 0,
            cleared: (0.0, (0, 0.0, 0.0)),
            has_cleared_by_noise: false,
            is_zero_on_paper: false,
            free: 0,
            is_unstable: None,
        };
        let counts_signs = !provenance.is_rounded && scalar.part().is_float();
        own.for_each_run(&given, |start, numbers, differences| {
            for (at, (&number, &difference)) in (start..).zip(numbers.iter().zip(differences)) {
                if difference != 0.0
                    || (counts_signs
                        && number == 0.0
                        && number.to_bits() != given.get(at).to_bits())
                {
                    assessment.suspect(at, number, difference.abs());
                }
            }
        });
        if assessment.centre.bytes().as_ptr() != ours.bytes().as_ptr() {
            assessment.absorb(ours, Source::Ours);
        }
        assessment
    }

    #[inline]
    fn suspect(&mut self, at: usize, ours: f64, difference: f64) {
        let Provenance { is_wholly_inexact, is_computed, .. } = self.provenance;
        let allowed = if is_wholly_inexact && ours.is_finite() {
            self.last_rounding(ours.abs())
        } else {
            0.0
        };
        if 2.0 * difference <= allowed && difference > 0.0 {
            if difference > self.cleared.0 * allowed {
                self.cleared = (difference / allowed, (at, difference, allowed));
            }
        } else if !(is_computed
            && ours != 0.0
            && ours.abs() < self.precision.flushed
            && difference == ours.abs())
        {
            self.suspects.push(Suspect::new(at));
        }
    }

    #[inline]
    fn last_rounding(&self, size: f64) -> f64 {
        self.last_ulps * self.precision.ulp(size) + self.precision.flushed
    }

    pub(crate) fn provenance(&self) -> Provenance {
        self.provenance
    }

    pub(crate) fn absorb(&mut self, run: &Tensor, source: Source) {
        let (run, centre, theirs) =
            (Elements::of(run), Elements::of(&self.centre), Elements::of(self.theirs));
        let usual = self.survey.usual_move(&run, &centre);
        if matches!(source, Source::Noise | Source::Alternative) {
            self.survey.add(&run, &centre, source == Source::Noise);
        }
        self.noisy_runs += usize::from(source == Source::Noise);
        let mut suspects = std::mem::take(&mut self.suspects);
        for suspect in &mut suspects {
            let at = suspect.at();
            let (moved, gap) = (run.minus(&centre, at).abs(), run.minus(&theirs, at).abs());
            if !self.provenance.is_inexact {
                let is_same = gap == 0.0
                    && (self.provenance.is_rounded
                        || run.get(at).to_bits() == theirs.get(at).to_bits());
                suspect.flags |= if is_same { EQUALLED } else { 0 };
                continue;
            }
            if moved == 0.0 {
                continue;
            }
            if source == Source::Probe {
                suspect.flags |= if moved <= centre.size(at) && self.precision.ulp(1.0) > 0.0 {
                    MOVED
                } else {
                    0
                };
                continue;
            }
            suspect.flags |=
                MOVED | if gap <= self.last_rounding(run.size(at)) { EQUALLED } else { 0 };
            if moved.is_infinite()
                || (moved > JUMP * centre.size(at).max(self.survey.scale) && moved > 8.0 * usual)
            {
                let near = if moved.is_finite() {
                    (0.02 * moved).max(2.0 * usual)
                } else {
                    32.0 * self.last_rounding(run.size(at))
                };
                suspect.flags |= JUMPED | if gap <= near { APPROACHED } else { 0 };
                continue;
            }
            suspect.extend_to(match source {
                Source::LoudNoise if moved <= 4.0 * suspect.reach() => moved / 2.0,
                Source::Noise | Source::LoudNoise | Source::Probe => moved,
                Source::Alternative | Source::Ours => 1.5 * moved,
            });
        }
        self.suspects = suspects;
    }

    /// Takes one `Openness` for each element.
    pub(crate) fn note_open(&mut self, mask: &[Openness]) {
        let elements = Elements::of(self.theirs);
        let (openness, before) = (|at: usize| mask[elements.element(at)], self.suspects.len());
        self.survey.leave_out(|at| openness(at) != Openness::Determined);
        self.suspects.retain(|suspect| openness(suspect.at()) != Openness::Free);
        self.free = before - self.suspects.len();
        for suspect in self
            .suspects
            .iter_mut()
            .filter(|suspect| openness(suspect.at()) != Openness::Determined)
        {
            suspect.flags |= DEPENDS_ON_OPEN;
        }
    }

    /// The element's difference from the centre, and what it is allowed.
    #[inline]
    fn weigh(
        &self,
        suspect: &Suspect,
        [centre, theirs]: &[Elements; 2],
        peers: &PeerNoise,
    ) -> (f64, f64) {
        let (at, Provenance { is_inexact, is_wholly_inexact, is_picked, .. }) =
            (suspect.at(), self.provenance);
        let (size, is_integer) = (centre.size(at), self.precision.ulp(1.0) == 0.0);
        let last = if is_inexact && (is_wholly_inexact || suspect.has(MOVED)) {
            self.last_rounding(size)
        } else {
            0.0
        };
        let noise = match () {
            _ if self.is_unstable == Some(true) || (is_integer && is_picked) => 0.0,
            _ if is_integer => suspect.reach(),
            _ => {
                suspect.reach().max(peers.at(size).min(MOST_LENT * suspect.reach().max(last / 2.0)))
            }
        };
        (theirs.minus(centre, at).abs(), last + noise)
    }

    /// The verdict by the runs so far. It forgets the elements that have passed with room to spare.
    pub(crate) fn conclude(&mut self) -> Outcome {
        let (is_unstable, is_decided) =
            (self.is_unstable == Some(true), self.provenance.is_decided);
        let peers =
            if self.noisy_runs >= 2 { self.survey.peer_noise() } else { PeerNoise::default() };
        let may_clear =
            self.is_unstable.map_or_else(|| !self.is_vague(), |is_unstable| !is_unstable);
        let (mut tally, mut suspects) = (Tally::default(), std::mem::take(&mut self.suspects));
        let (mut cleared, tensors) = (self.cleared, [&self.centre, self.theirs].map(Elements::of));
        let mut has_cleared_by_noise = self.has_cleared_by_noise;
        suspects.retain(|suspect| {
            let (difference, allowed) = self.weigh(suspect, &tensors, &peers);
            let is_matched =
                suspect.has(if is_unstable { EQUALLED } else { EQUALLED | APPROACHED });
            let is_zero_of_other_sign = !self.provenance.is_rounded && difference == 0.0;
            let share = if difference == 0.0 && !is_zero_of_other_sign {
                0.0
            } else {
                (difference / allowed).min(f64::INFINITY)
            };
            let share = if is_matched && share > 0.5 { 0.0 } else { share };
            let figures = (share, (suspect.at(), difference, allowed));
            if share > 1.0 {
                let last = self.last_rounding(tensors[0].size(suspect.at()));
                let is_reciprocal =
                    self.provenance.is_divided && !self.provenance.is_inexact && difference <= last;
                let doubt =
                    self.doubt(suspect, share).or(is_reciprocal.then_some(Reason::Borderline));
                // Noise of a few ULPs leaves some inexact elements where they were, by chance.
                let is_far = difference > HOPELESS * allowed.max(last);
                tally.is_far |= is_far && doubt.is_none();
                tally.has_unmoved |= !is_far && allowed == 0.0;
                tally.add(doubt, figures);
                return true;
            }
            tally.passed = if share > tally.passed.0 { figures } else { tally.passed };
            let is_cleared = share == 0.0 || (share <= 0.5 && may_clear);
            cleared = if is_cleared && share > cleared.0 { figures } else { cleared };
            has_cleared_by_noise |= is_cleared && share > 0.0 && suspect.reach > 0;
            !is_cleared
        });
        (self.suspects, self.cleared, self.has_cleared_by_noise) =
            (suspects, cleared, has_cleared_by_noise);
        let is_whole_judged = self.noisy_runs >= 2 && self.provenance.is_inexact && !is_unstable;
        self.verdict(
            &tally,
            if is_whole_judged {
                self.survey.whole_error(is_decided)
            } else {
                WholeError::default()
            },
        )
    }

    /// Why an element past its allowance may be right all the same.
    fn doubt(&self, suspect: &Suspect, share: f64) -> Option<Reason> {
        let Provenance { is_decided, is_picked, .. } = self.provenance;
        let is_integer = self.precision.ulp(1.0) == 0.0;
        let is_index = is_picked && is_integer;
        match () {
            _ if suspect.has(DEPENDS_ON_OPEN) => Some(Reason::OpenBehaviour),
            _ if self.is_unstable == Some(true) && suspect.has(MOVED) => Some(Reason::Unstable),
            _ if suspect.has(JUMPED) || (is_index && suspect.has(MOVED)) => Some(Reason::NearTie),
            _ if share <= DOUBTFUL => Some(Reason::Borderline),
            _ if is_decided && !is_integer && share <= DOUBTFUL_IF_DECIDED => Some(Reason::NearTie),
            _ => None,
        }
    }

    fn verdict(&self, tally: &Tally, WholeError { norm, bias }: WholeError) -> Outcome {
        let Provenance { is_decided, is_inexact, .. } = self.provenance;
        let passed = if self.cleared.0 > tally.passed.0 { self.cleared } else { tally.passed };
        // Among many elements that follow a flipped decision, chance puts a few far from every run.
        let is_outnumbered =
            is_decided && tally.wrong.0 * 5 <= tally.after_flips && tally.wrong.1.0.is_finite();
        let worst = [tally.wrong.1, tally.doubtful.1, passed]
            .into_iter()
            .find(|worst| worst.0 > 0.0)
            .unwrap_or(passed);
        let (verdict, reason, shown) = match tally.doubt {
            _ if tally.wrong.0 > 0 && !is_outnumbered => {
                (Verdict::Wrong, Reason::Elements, tally.wrong.1)
            }
            _ if norm.of_failure > 1.0 => (Verdict::Wrong, Reason::Norm, worst),
            _ if bias.of_failure > 1.0 => (Verdict::Wrong, Reason::Bias, worst),
            Some(doubt) => (Verdict::Open, doubt, tally.doubtful.1),
            None if self.is_unstable == Some(true) && self.has_cleared_by_noise => {
                (Verdict::Open, Reason::Unstable, passed)
            }
            None if norm.of_pass.max(bias.of_pass) > 1.0 => {
                (Verdict::Open, Reason::Borderline, passed)
            }
            None => (Verdict::Pass, Reason::Elements, passed),
        };
        let is_hopeless = tally.is_far || norm.of_failure > 2.0;
        Outcome {
            verdict,
            reason,
            count: tally.wrong.0 + tally.doubtful.0,
            share: [worst.0, norm.of_pass, bias.of_pass].into_iter().fold(0.0, f64::max),
            furthest: (Elements::of(self.theirs).element(shown.1.0), shown.1.1, shown.1.2),
            free: self.free,
            has_unmoved: tally.has_unmoved && is_inexact,
            is_plain: !is_inexact
                || (is_hopeless && !is_decided)
                || (tally.open == tally.count() && tally.worst_open > HOPELESS),
            is_close: (!tally.is_far || is_decided)
                && tally.count() <= (self.theirs.len() / 8).max(4)
                && norm.of_pass < 2.0,
            is_few: tally.count() <= (self.theirs.len() / 50).max(16) && norm.of_failure <= 1.0,
        }
    }
}
