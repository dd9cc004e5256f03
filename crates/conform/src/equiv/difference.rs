//! Runs both programs on one input, and says whether they differ in a way that counts.

use interpreter::{Settings, Tensor};
use ir::diagnostic::{self, Finding, counted};
use judge::{Baseline, Slot};
use scalar::Number;
use spec::rule;

use super::line::{Line, parts};
use super::pair::{AFTER, BEFORE, Input, Pair};
use super::range::Range;
use crate::Result;

/// Floats that are no more steps apart than this differ by rounding, whatever made them.
const CLOSE: i128 = 2;
/// An overflow counts if it stays when the inputs are scaled by these, since rounding cannot have decided it then.
const SCALES: [f64; 2] = [1.125, 0.875];

pub(super) enum Outcome {
    /// Up to rounding.
    Same,
    /// The input does not count, for this reason.
    Excluded(String),
    /// Only the second program could not be run to its end.
    Doubt(Finding),
    Differs(Box<Counterexample>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// The second program fails, or has other outputs or feeds.
    Form,
    Value,
    /// In a NaN or an infinity.
    Special,
    SignOfZero,
}

pub struct Counterexample {
    pub(super) kind: Kind,
    pub(super) input: Input,
    pub(super) message: String,
    /// The first program's run, with the inputs.
    pub before: Baseline,
    /// Unless the second program fails.
    pub after: Option<Baseline>,
}

/// An element of an output.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) output: usize,
    pub(super) element: usize,
}

impl Place {
    pub(super) fn of(self, run: &Baseline) -> Option<Number> {
        let tensor = run.expected.get(self.output).filter(|it| self.element < it.len())?;
        Some(tensor.number(self.element))
    }
}

/// How two elements differ, unless rounding plainly explains it.
pub(super) fn kind_of(line: Line, before: Number, after: Number) -> Option<Kind> {
    if line.format.is_none() {
        return (before != after).then_some(Kind::Value);
    }
    let position = |x| line.position(Number::Float(x));
    let kind = |(a, b): (f64, f64)| match (a.is_finite() && b.is_finite(), a == b) {
        (false, is_equal) => (!(is_equal || a.is_nan() && b.is_nan())).then_some(Kind::Special),
        (true, true) => {
            (a.to_bits() != b.to_bits() && !line.scalar.is_complex()).then_some(Kind::SignOfZero)
        }
        (true, false) => {
            let may_be_flushed =
                line.scalar.bits() >= 16 && a.abs().max(b.abs()) < line.least_normal();
            (!may_be_flushed && (position(a) - position(b)).abs() > CLOSE).then_some(Kind::Value)
        }
    };
    parts(before).zip(parts(after)).find_map(kind)
}

/// The first place of each kind.
fn suspects(before: &Baseline, after: &Baseline) -> Vec<(Kind, Place)> {
    let mut found: Vec<(Kind, Place)> = Vec::new();
    let pairs = before.expected.iter().zip(&after.expected).enumerate();
    for (output, (one, other)) in pairs.filter(|(_, (one, other))| one.bytes() != other.bytes()) {
        let line = Line::of(one.scalar());
        for (element, (a, b)) in one.numbers().zip(other.numbers()).enumerate() {
            let kind = kind_of(line, a, b).filter(|kind| found.iter().all(|it| it.0 != *kind));
            found.extend(kind.map(|kind| (kind, Place { output, element })));
        }
    }
    found
}

fn unlike_form(before: &Baseline, after: &Baseline) -> Option<String> {
    let counts = |run: &Baseline| [run.results, run.expected.len() - run.results, run.infeed.len()];
    let counts = counts(before).into_iter().zip(counts(after));
    for (noun, (one, other)) in ["result", "outfeed entry", "infeed entry"].into_iter().zip(counts)
    {
        if one != other {
            return Some(format!("{} before, and {other} after", counted(one, noun)));
        }
    }
    let mut types =
        before.expected.iter().zip(&after.expected).map(|(a, b)| (a.ty(), b.ty())).enumerate();
    let (output, (one, other)) = types.find(|(_, (one, other))| one != other)?;
    Some(format!("{} is `{one}` before, and `{other}` after", Slot::at(output, before.results)))
}

impl Pair<'_> {
    pub(super) fn examine(&self, input: &Input) -> Result<Outcome> {
        let before = match self.run(BEFORE, input, &self.patient())? {
            Ok(run) => run,
            Err(fault) => return Ok(Outcome::Excluded(fault.message.clone())),
        };
        let input = [&input[..self.parameters.len()], &before.infeed].concat();
        let mut after = self.run(AFTER, &input, &self.patient())?;
        if after.as_ref().is_err_and(|fault| fault.rule == rule::limit::timeout) {
            let timeout = self.patient().timeout.map(|patience| (patience * 10).min(self.timeout));
            after = self.run(AFTER, &input, &Settings { timeout, ..self.patient() })?;
        }
        let found = match &after {
            Ok(after) => match unlike_form(&before, after) {
                Some(message) => self.unless_excluded(&input, &before, (Kind::Form, message))?,
                None => self.compare(&input, &before, after)?,
            },
            Err(fault) => {
                let message = format!("only the second one fails: {}", fault.message);
                match self.unless_excluded(&input, &before, (Kind::Form, message))? {
                    Ok(_) if fault.kind == diagnostic::Kind::CannotJudge => {
                        Err(Outcome::Doubt(fault.clone()))
                    }
                    other => other,
                }
            }
        };
        Ok(found.map_or_else(
            |outcome| outcome,
            |(kind, message)| {
                let after = after.ok();
                Outcome::Differs(Box::new(Counterexample { kind, input, message, before, after }))
            },
        ))
    }

    fn compare(&self, input: &Input, before: &Baseline, after: &Baseline) -> Result<Found> {
        let mut suspects = suspects(before, after);
        // The order of a sum decides the sign of a zero.
        let counts_zeros = !self.search.is_finite && !self.has_sums;
        suspects.retain(|(kind, _)| *kind != Kind::SignOfZero || counts_zeros);
        if suspects.is_empty() {
            return Ok(Err(Outcome::Same));
        }
        let Some(ranges) = self.ranges(input)? else { return Ok(excluded("it took too long")) };
        if let Some(why) = self.out_of_range(ranges) {
            return Ok(excluded(why));
        }
        let found = |place| describe(place, before, after);
        let first = |kind| suspects.iter().find(|it| it.0 == kind).map(|it| it.1);
        let mut outcome = Outcome::Same;
        if suspects.iter().any(|(kind, _)| *kind != Kind::SignOfZero) {
            match self.past_rounding(input, [before, after])? {
                Ok(place) => return Ok(Ok(found(place))),
                Err(other) => outcome = other,
            }
        }
        // The judge allows a back end a wider type, and either zero. A pass must keep both.
        let place = match first(Kind::Special) {
            Some(place)
                if self.is_clear_overflow(input, place, ranges)?
                    && !self.is_unsteady(input, place, [before, after])? =>
            {
                Some(place)
            }
            _ => first(Kind::SignOfZero),
        };
        place.map_or(Ok(Err(outcome)), |place| self.unless_excluded(input, before, found(place)))
    }

    fn ranges(&self, input: &Input) -> Result<Option<[Range; 2]>> {
        Ok(self.range(BEFORE, input)?.zip(self.range(AFTER, input)?).map(<[Range; 2]>::from))
    }

    fn out_of_range(&self, [before, after]: [Range; 2]) -> Option<&'static str> {
        let either = |test: fn(&Range) -> bool| test(&before) || test(&after);
        if self.search.is_finite && (before.made_special || after.overflows) {
            Some("a NaN or an infinity arises")
        } else if either(|it| it.has_large_sum) && either(|it| it.has_special) {
            Some("the order of a sum decides whether it overflows")
        } else {
            either(|it| it.underflows).then_some("a product underflows")
        }
    }

    fn is_clear_overflow(&self, input: &Input, place: Place, ranges: [Range; 2]) -> Result<bool> {
        if ranges[BEFORE].overflows == ranges[AFTER].overflows {
            return Ok(false);
        }
        // Only the very largest numbers overflow in a type with the same range and fewer digits.
        let count = if ranges.iter().any(|it| it.narrowing_overflows) { 1 } else { 2 };
        for scale in SCALES.into_iter().take(count) {
            let (mut scaled, mut elements) = (input.clone(), Vec::new());
            self.free(input).into_iter().for_each(|at| scaled[at] = times(&input[at], scale));
            for side in [BEFORE, AFTER] {
                let run = self.run(side, &scaled, &self.patient())?.ok();
                elements.extend(run.and_then(|run| place.of(&run)));
            }
            let line = Line::of(scalar::Scalar::F64);
            if !matches!(elements[..], [a, b] if kind_of(line, a, b) == Some(Kind::Special)) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// For what the judge has not seen, which follows open behaviour by itself.
    fn unless_excluded(
        &self,
        input: &Input,
        before: &Baseline,
        found: (Kind, String),
    ) -> Result<Found> {
        if self.search.is_finite && self.range(BEFORE, input)?.is_none_or(|it| it.made_special) {
            return Ok(excluded("a NaN or an infinity arises"));
        }
        let settings = Settings { sanitize: true, ..self.unhurried() };
        Ok(match before.replay(self.programs[BEFORE].module.executable(), &settings) {
            Ok(run) => match run.notices.iter().find(|it| it.rule == rule::run::open_behaviour) {
                Some(notice) => excluded(&notice.message),
                None => Ok(found),
            },
            Err(fault) => excluded(&fault.message),
        })
    }
}

/// A difference, or what the input comes to instead.
type Found = std::result::Result<(Kind, String), Outcome>;

fn excluded(why: &str) -> Found {
    Err(Outcome::Excluded(why.to_owned()))
}

fn times(tensor: &Tensor, scale: f64) -> Tensor {
    let line = Line::of(tensor.scalar());
    let scaled = tensor.numbers().map(|number| match number {
        Number::Float(x) if x.is_finite() && x != 0.0 => line.near(Number::Float(x * scale), 0),
        other => other,
    });
    Tensor::from_numbers(tensor.scalar(), tensor.shape(), scaled)
}

fn describe(place: Place, before: &Baseline, after: &Baseline) -> (Kind, String) {
    let [one, other] = [before, after].map(|run| &run.expected[place.output]);
    let (a, b) = (one.number(place.element), other.number(place.element));
    let message = format!(
        "{} is {} before, and {} after",
        super::report::name(Slot::at(place.output, before.results), one, place.element),
        super::report::spelt(one, place.element),
        super::report::spelt(other, place.element),
    );
    (kind_of(Line::of(one.scalar()), a, b).unwrap_or(Kind::Value), message)
}
