//! Holds what the back end gave for an op against its bounds.

use dialect::ops::Op;
use interpreter::{Result, Tensor};
use scalar::{Number, Scalar};

use super::bounds::{Bound, MARGIN, Method, Slack, only_moves};
use super::cause::Cause;
use super::execution::Execution;
use super::numbers::greatest_finite;
use super::sums::{Sample, has_repetitive_operand};
use crate::evidence::{Elements, Precision};
use crate::{Profile, Reason, Verdict};

/// With fewer samples, variance and bias say no more than the elements do.
const LEAST_SAMPLES: usize = 32;
/// A loss of precision shows in more than this share of the elements.
const LEAST_SHARE_FOR_A_PROFILE: f64 = 0.01;

/// How an op missed its bound.
#[derive(Clone, Debug)]
pub struct Fault {
    /// `Open` if it is in doubt.
    pub verdict: Verdict,
    /// `Elements`, `Norm` or `Bias`; in doubt, `Borderline` or `Profile`.
    pub reason: Reason,
    pub profile: Option<Profile>,
    pub cause: Option<Cause>,
    /// Which of the op's results, with its type.
    pub result: usize,
    pub scalar: Scalar,
    pub shape: Vec<usize>,
    /// One for each element, in row-major order.
    pub is_wrong: Vec<bool>,
    /// How many times its bound the error is.
    pub share: f64,
    pub worst: Worst,
}

/// The element that is furthest past its bound.
#[derive(Clone, Debug)]
pub struct Worst {
    pub position: usize,
    pub truth: Number,
    pub given: Tensor,
    /// In ULPs of the true value, or in units for an integer.
    pub error: f64,
    pub allowed: f64,
}

/// Of the result that is worst.
pub(super) struct Measure {
    pub(super) verdict: Verdict,
    pub(super) share: f64,
    pub(super) ulps: f64,
    reason: Reason,
    result: usize,
    /// The number with the largest share, and those past their bound.
    at: usize,
    wrong: Vec<usize>,
    /// The error is no larger than is usual for the profile.
    is_usual: bool,
    bound: Option<Bound>,
}

impl Measure {
    const EXACT: Measure = Measure {
        verdict: Verdict::Pass,
        share: 0.0,
        ulps: 0.0,
        reason: Reason::Elements,
        result: 0,
        at: 0,
        wrong: Vec::new(),
        is_usual: true,
        bound: None,
    };

    pub(super) fn of(it: &Execution, profile: &Profile, slack: Slack) -> Result<Measure> {
        let method = Method::of(it.op.module, it.op.id, profile);
        let has_truth =
            matches!(method, Method::Sum { .. } | Method::Elementwise { ulps: 0.5.., .. });
        let mut worst = Measure::EXACT;
        if has_truth || it.ours != it.given {
            for (result, bound) in method.bounds(it, profile, slack)?.into_iter().enumerate() {
                let measure = Measure::of_result(it, result, bound, slack);
                if (measure.verdict, measure.share) > (worst.verdict, worst.share) {
                    worst = measure;
                }
            }
        }
        Ok(worst)
    }

    fn of_result(it: &Execution, result: usize, bound: Bound, slack: Slack) -> Measure {
        let [truth, ours, given] =
            [&bound.truth, &it.ours[result], &it.given[result]].map(Elements::of);
        let (open, greatest) = (&it.open[result], greatest_finite(it.given[result].scalar()));
        let keeps_zeros = only_moves(it) && slack < Slack::Wide;
        let mut measure = Measure { result, ..Measure::EXACT };
        for at in (0..given.len()).filter(|&at| open.get(given.element(at)) != Some(&true)) {
            let (value, error) = (given.get(at), given.minus(&truth, at).abs());
            let allowed = bound.allowed.get(at).copied().unwrap_or(0.0);
            let has_lost_sign =
                keeps_zeros && value == 0.0 && value.to_bits() != ours.get(at).to_bits();
            let share = match () {
                _ if has_lost_sign => f64::INFINITY,
                _ if error == 0.0 || allowed == f64::INFINITY => 0.0,
                _ if error <= allowed => error / allowed,
                _ if given.minus(&ours, at) == 0.0 => 0.0,
                _ if value.is_infinite() && value.signum() * truth.get(at) + allowed > greatest => {
                    0.0
                }
                _ => error / allowed,
            };
            if share > measure.share {
                (measure.share, measure.at) = (share, at);
            }
            if share > 1.0 {
                let is_sure = share > bound.margin
                    && bound.worst_case.get(at).is_none_or(|&most| error > most);
                let verdict = if is_sure { Verdict::Wrong } else { Verdict::Open };
                measure.verdict = measure.verdict.max(verdict);
                measure.wrong.push(at);
            }
        }
        if measure.share > 0.0 {
            measure.ulps =
                given.minus(&truth, measure.at).abs() / unit(it, result, &truth, measure.at);
        }
        if bound.samples.len() >= LEAST_SAMPLES && it.ours[result] != it.given[result] {
            let error = |at| given.minus(&truth, at) * truth.get(at).signum();
            measure.test_whole_error(&bound.samples, error);
        }
        Measure { bound: Some(bound), ..measure }
    }

    /// `error` is positive where the back end's number is too far from zero.
    fn test_whole_error(&mut self, samples: &[Sample], error: impl Fn(usize) -> f64) {
        let count = samples.len() as f64;
        let mean = |of: &dyn Fn(&Sample) -> f64| samples.iter().map(of).sum::<f64>() / count;
        let excess = |it: &Sample| {
            (error(it.at).abs() - it.systematic).max(0.0).copysign(error(it.at)) / it.deviation
        };
        let deviation = mean(&|it| excess(it).powi(2)).sqrt();
        let bias = mean(&excess).abs() / (0.25 + 4.0 / count.sqrt());
        self.is_usual = mean(&|it| (error(it.at) / it.usual).powi(2)) <= 1.0;
        for (share, reason) in [(deviation, Reason::Norm), (bias, Reason::Bias)] {
            let verdict = if share > MARGIN { Verdict::Wrong } else { Verdict::Open };
            if share > 1.0 && verdict > self.verdict {
                (self.verdict, self.reason, self.share) = (verdict, reason, share);
            }
        }
    }

    /// For a measure that does not pass.
    pub(super) fn into_fault(self, it: &Execution, may_try_profiles: bool) -> Result<Fault> {
        let (bound, given) = (self.bound.expect("a miss has a bound"), &it.given[self.result]);
        let truth = Elements::of(&bound.truth);
        let mut is_wrong = vec![false; given.len()];
        self.wrong.iter().for_each(|&at| is_wrong[truth.element(at)] = true);
        let cause = Cause::of(it, self.result, &bound.truth, self.wrong.len());

        let is_widespread = self.reason != Reason::Elements
            || self.verdict == Verdict::Open
            || self.wrong.len() as f64 > LEAST_SHARE_FOR_A_PROFILE * truth.len() as f64;
        let may_be_precision = may_try_profiles
            && matches!(it.op.op, Op::Linalg(_) | Op::Reduction(_) | Op::Indexing(_))
            && (has_repetitive_operand(it)
                || (is_widespread && cause.is_none_or(Cause::may_be_rounding)));
        let mut profile = None;
        for tried in Profile::built_in().filter(|_| may_be_precision) {
            let measure = Measure::of(it, &tried, Slack::Rounding)?;
            if measure.verdict == Verdict::Pass && measure.is_usual {
                profile = Some(tried);
                break;
            }
        }
        let (verdict, reason) = match self.verdict {
            _ if profile.is_some() => (Verdict::Open, Reason::Profile),
            Verdict::Open => (Verdict::Open, Reason::Borderline),
            verdict => (verdict, self.reason),
        };
        let position = truth.element(self.at);
        let allowed =
            bound.allowed.get(self.at).unwrap_or(&0.0) / unit(it, self.result, &truth, self.at);
        let worst = Worst {
            position,
            truth: bound.truth.number(position),
            given: given.element(position),
            error: self.ulps,
            allowed,
        };
        let (scalar, shape) = (given.scalar(), given.shape().to_vec());
        let (result, share) = (self.result, self.share);
        Ok(Fault { verdict, reason, profile, cause, result, scalar, shape, is_wrong, share, worst })
    }
}

/// One ULP of the result's type at a true value, or 1 for an integer.
fn unit(it: &Execution, result: usize, truth: &Elements, at: usize) -> f64 {
    let ulp = Precision::of(it.given[result].scalar()).ulp(truth.size(at));
    if ulp > 0.0 { ulp } else { 1.0 }
}
