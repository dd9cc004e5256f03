//! What judging found, as data and in words.

use std::fmt;

use interpreter::Tensor;
use ir::diagnostic::{Finding, counted};
use ir::display::write_element;
use spec::rule;

use crate::evidence::{Elements, Figures, Outcome};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Pass,
    /// It cannot be judged.
    Open,
    Wrong,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::Pass => "pass",
            Verdict::Open => "unjudged",
            Verdict::Wrong => "wrong",
        }
    }
}

/// Why a tensor does not pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Elements,
    Norm,
    Bias,
    Correlation,
    /// Past the allowance, but by less than the allowance is sure.
    Borderline,
    NearTie,
    Unstable,
    OpenBehaviour,
    /// Another profile explains it.
    Profile,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Reason::Elements => "elements",
            Reason::Norm => "norm",
            Reason::Bias => "bias",
            Reason::Correlation => "correlation",
            Reason::Borderline => "borderline",
            Reason::NearTie => "near-tie",
            Reason::Unstable => "unstable",
            Reason::OpenBehaviour => "open-behaviour",
            Reason::Profile => "profile",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Comparison {
    /// One for each tensor that the back end gave.
    pub tensors: Vec<TensorComparison>,
    /// Warnings: the ops whose open behaviour explains a difference, and a comparison that shows nothing.
    pub notices: Vec<Finding>,
    /// How many further runs it took.
    pub runs: usize,
}

impl Comparison {
    pub fn verdict(&self) -> Verdict {
        self.tensors.iter().map(|tensor| tensor.verdict).max().unwrap_or(Verdict::Pass)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TensorComparison {
    /// Among the subject's outputs.
    pub position: usize,
    pub name: String,
    pub verdict: Verdict,
    pub elements: usize,
    pub figures: Figures,
    /// The largest share of an allowance that is used, be it an element's or the whole error's. Up to 1 it passes.
    pub allowance_used: f64,
    /// How many elements differ where the spec allows any value.
    pub free: usize,
    /// Unless it passes.
    pub mismatch: Option<Mismatch>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mismatch {
    pub reason: Reason,
    /// Of the elements past their allowance.
    pub count: usize,
    /// The element that is furthest past its allowance, and that allowance.
    pub furthest: Element,
    pub allowed: f64,
    /// The element with the largest error.
    pub largest: Element,
    /// The profile under which it would not be wrong, as `--profile` takes it.
    pub profile: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub index: Vec<usize>,
    /// As MLIR spells it.
    pub ours: String,
    pub theirs: String,
    pub difference: f64,
}

impl Element {
    fn at(position: usize, (ours, theirs): (&Tensor, &Tensor)) -> Element {
        let [own, given] = [ours, theirs].map(|tensor| tensor.element(position));
        let spelt = |element: &Tensor| {
            let mut text = String::new();
            write_element(&mut text, element.scalar(), element.bytes())
                .map_or(String::new(), |()| text)
        };
        let (shape, parts) = (ours.shape(), [&own, &given].map(Elements::of));
        let index = (0..shape.len())
            .map(|axis| position / shape[axis + 1..].iter().product::<usize>() % shape[axis]);
        let difference = (0..parts[0].len())
            .map(|part| parts[0].minus(&parts[1], part).abs())
            .fold(0.0, f64::max);
        Element { index: index.collect(), ours: spelt(&own), theirs: spelt(&given), difference }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Element { index, ours, theirs, difference } = self;
        write!(
            f,
            "at {index:?} ours is {ours} and the back end's is {theirs}, off by {difference:.2e}"
        )
    }
}

impl TensorComparison {
    pub(crate) fn new(
        position: usize,
        name: String,
        pair: (&Tensor, &Tensor),
        figures: Figures,
        outcome: &Outcome,
    ) -> TensorComparison {
        let &Outcome {
            verdict, reason, count, share, furthest: (furthest, _, allowed), free, ..
        } = outcome;
        let mismatch = (verdict != Verdict::Pass).then(|| Mismatch {
            reason,
            count,
            furthest: Element::at(furthest, pair),
            allowed,
            largest: Element::at(figures.largest_at, pair),
            profile: None,
        });
        TensorComparison {
            position,
            name,
            verdict,
            elements: pair.0.len(),
            figures,
            allowance_used: share,
            free,
            mismatch,
        }
    }

    /// The error, unless it passes.
    pub fn finding(&self) -> Option<Finding> {
        let (Mismatch { reason, count, furthest, allowed, largest, profile }, name) =
            (self.mismatch.as_ref()?, &self.name);
        let (total, times) = (self.elements, self.allowance_used);
        let what = match reason {
            Reason::Norm => "the error as a whole is larger than rounding explains".to_owned(),
            Reason::Bias => "the error leans one way, further than rounding explains".to_owned(),
            Reason::Correlation => {
                format!("the correlation is only {:.6}", self.figures.correlation.unwrap_or(0.0))
            }
            _ if *count == 0 => format!("the error as a whole is {times:.2} times its allowance"),
            _ => format!("{count} of {total} elements differ", count = count.min(&total)),
        };
        let mut message = format!("{name}: {what}");
        if *reason != Reason::Correlation {
            message += &format!("; {furthest} with {allowed:.2e} allowed");
        }
        if *reason == Reason::Correlation
            || (largest.index != furthest.index && largest.difference > furthest.difference)
        {
            message += &format!("; the largest error is {largest}");
        }
        let open = |rule, help: &str| {
            Finding::cannot_judge(rule, format!("cannot judge {message}")).help(help)
        };
        Some(match (self.verdict, reason, profile) {
            (Verdict::Wrong, ..) => Finding::invalid(rule::expect::mismatch, message),
            (_, _, Some(profile)) => open(
                rule::expect::precision,
                &format!(
                    "this is less precise than `ieee` allows, but the profile `{profile}` explains it; if the back end is meant to compute so, pass `--profile {profile}`"
                ),
            ),
            (_, Reason::OpenBehaviour, _) => open(
                rule::expect::open,
                "these elements depend on behaviour that the spec leaves open",
            ),
            (_, Reason::NearTie, _) => open(
                rule::expect::unstable,
                "these elements follow a decision that rounding can flip; use other inputs, or judge op by op with `stablehlo-conform locate`",
            ),
            (_, Reason::Unstable, _) => open(
                rule::expect::unstable,
                "on these inputs rounding alone changes this tensor beyond recognition; use other inputs, or judge op by op with `stablehlo-conform locate`",
            ),
            _ => open(
                rule::expect::unstable,
                "this is too close to the edge of what rounding explains; state a tolerance or a profile, or judge op by op with `stablehlo-conform locate`",
            ),
        })
    }
}

/// One line of figures.
impl fmt::Display for TensorComparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Figures { largest_error, relative_error, correlation, .. } = self.figures;
        let correlation =
            correlation.map_or("undefined".to_owned(), |correlation| format!("{correlation:.6}"));
        write!(
            f,
            "{}: {}, largest error {largest_error:.2e}, relative L2 {relative_error:.2e}, correlation {correlation}, ",
            self.name,
            self.verdict.name()
        )?;
        match self.allowance_used {
            share if share.is_infinite() => write!(f, "differs where nothing is allowed")?,
            share if share >= 10.0 => write!(f, "{share:.1e} times the allowance")?,
            share => write!(f, "{:.0}% of the allowance", 100.0 * share)?,
        }
        match self.free {
            0 => Ok(()),
            free => {
                write!(f, "; the spec allows any value in {}", counted(free, "differing element"))
            }
        }
    }
}
