//! A tolerance that the user states.

use interpreter::{Result, Tensor};
use scalar::FloatFormat;

use crate::evidence::{Elements, Figures, Outcome, Precision};
use crate::open::Openness;
use crate::{Reason, Trial, Verdict};

/// A float passes within `atol + rtol * |ours|`, or within `ulp` representable values. Integers are exact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub atol: f64,
    pub rtol: f64,
    pub ulp: u64,
}

impl Tolerance {
    /// Any finite float passes.
    const ENDLESS: Tolerance = Tolerance { atol: f64::MAX, rtol: 0.0, ulp: 0 };

    fn outcome(&self, ours: &Tensor, theirs: &Tensor, mask: Option<&[Openness]>) -> Outcome {
        let (own, given) = (Elements::of(ours), Elements::of(theirs));
        let (format, precision) =
            (ours.scalar().part().float_format(), Precision::of(ours.scalar()));
        let (mut outcome, mut worst) = (Outcome::PASS, (Verdict::Pass, 0.0, 0.0));
        own.for_each_run(&given, |start, numbers, differences| {
            for (at, (&number, difference)) in
                (start..).zip(numbers.iter().zip(differences)).filter(|(_, (_, gap))| **gap != 0.0)
            {
                let (size, difference) = (own.size(at), difference.abs());
                let (near, steps) =
                    (self.atol + self.rtol * size, self.ulp as f64 * precision.ulp(size));
                let allowed = format.map_or(0.0, |_| near.max(steps));
                let passes = format.is_some_and(|format| {
                    difference <= near || self.is_within_ulps(format, number, given.get(at))
                });
                let verdict = match mask.map_or(Openness::Determined, |mask| mask[own.element(at)])
                {
                    _ if passes => Verdict::Pass,
                    Openness::Determined => Verdict::Wrong,
                    Openness::Free => {
                        outcome.free += 1;
                        continue;
                    }
                    _ => Verdict::Open,
                };
                let share =
                    if passes { (difference / allowed).min(1.0) } else { difference / allowed };
                outcome.count += usize::from(!passes);
                if (verdict, share, difference) > worst {
                    (worst, outcome.furthest) =
                        ((verdict, share, difference), (own.element(at), difference, allowed));
                }
            }
        });
        let reason =
            if worst.0 == Verdict::Open { Reason::OpenBehaviour } else { Reason::Elements };
        Outcome { verdict: worst.0, share: worst.1, reason, ..outcome }
    }

    fn is_within_ulps(&self, format: FloatFormat, a: f64, b: f64) -> bool {
        a.is_finite()
            && b.is_finite()
            && format.ordinal(format.encode(a)).abs_diff(format.ordinal(format.encode(b)))
                <= self.ulp
    }
}

/// Holds one output to a tolerance, to a least correlation, or to both.
pub(crate) fn assess(
    trial: &Trial,
    position: usize,
    figures: &Figures,
    tolerance: Option<Tolerance>,
    least_correlation: Option<f64>,
) -> Result<Outcome> {
    let ((ours, theirs), tolerance) =
        (trial.pair(position), tolerance.unwrap_or(Tolerance::ENDLESS));
    let mask = || trial.openness(position);
    let mut outcome = tolerance.outcome(ours, theirs, None);
    if outcome.verdict != Verdict::Pass
        && let Some(mask) = mask()?
    {
        outcome = tolerance.outcome(ours, theirs, Some(mask));
    }
    if let Some((least, found)) =
        least_correlation.zip(figures.correlation).filter(|_| outcome.verdict == Verdict::Pass)
    {
        outcome.share =
            outcome.share.max(if found < 1.0 { (1.0 - found) / (1.0 - least) } else { 0.0 });
        if found < least {
            (outcome.verdict, outcome.reason) = match mask()? {
                Some(_) => (Verdict::Open, Reason::OpenBehaviour),
                None => (Verdict::Wrong, Reason::Correlation),
            };
        }
    }
    Ok(outcome)
}
