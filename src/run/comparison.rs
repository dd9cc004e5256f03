//! How another back end's results compare with ours.

use std::fmt;

use crate::{Diagnostic, Error, Mismatch, Module};

/// The verdict on one tensor or on all, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The back end is right.
    Pass,
    /// It cannot be told.
    Unjudged,
    /// The back end is wrong.
    Wrong,
}

impl Verdict {
    pub(super) fn of(verdict: judge::Verdict) -> Verdict {
        match verdict {
            judge::Verdict::Pass => Verdict::Pass,
            judge::Verdict::Open => Verdict::Unjudged,
            judge::Verdict::Wrong => Verdict::Wrong,
        }
    }
}

/// The figures of one tensor. It displays as the line that `--expect` prints.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TensorComparison {
    /// Such as `result_0` or `outfeed_2`.
    pub tensor: String,
    /// Whether it is right.
    pub verdict: Verdict,
    /// Infinite between a number and a NaN or an infinity. The other figures leave such elements out.
    pub largest_error: f64,
    /// The L2 norm of the error, as a share of that of our tensor.
    pub relative_l2_error: f64,
    /// Pearson's. It is 1 for equal tensors, and otherwise absent if either is constant.
    pub correlation: Option<f64>,
    /// The largest share of an allowance that is used, be it an element's or the whole error's. Up to 1 it passes.
    pub allowance_used: f64,
    line: String,
}

impl fmt::Display for TensorComparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.line)
    }
}

/// What [`Module::compare`] found. It displays as one line for each tensor.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The results, and then the outfeed if it is judged.
    pub tensors: Vec<TensorComparison>,
    /// An error for each tensor that does not pass, and any warnings.
    pub diagnostics: Vec<Diagnostic>,
}

impl Comparison {
    pub(super) fn new(module: &Module, found: judge::Comparison) -> Comparison {
        let errors = found.tensors.iter().filter_map(|tensor| {
            let (found, mut figures) = (tensor.mismatch.as_ref()?, Mismatch::default());
            (figures.tensor, figures.count, figures.total) =
                (tensor.name.clone(), found.count, tensor.elements);
            (figures.index, figures.difference) =
                (found.furthest.index.clone(), found.furthest.difference);
            (figures.allowed, figures.profile) = (found.allowed, found.profile.clone());
            Some(module.diagnostic(tensor.finding()?).with_mismatch(figures))
        });
        let diagnostics = errors
            .chain(found.notices.into_iter().map(|notice| module.diagnostic(notice)))
            .collect();
        let tensors = found.tensors.iter().map(|tensor| TensorComparison {
            tensor: tensor.name.clone(),
            verdict: Verdict::of(tensor.verdict),
            largest_error: tensor.figures.largest_error,
            relative_l2_error: tensor.figures.relative_error,
            correlation: tensor.figures.correlation,
            allowance_used: tensor.allowance_used,
            line: tensor.to_string(),
        });
        Comparison { tensors: tensors.collect(), diagnostics }
    }

    /// The worst of the tensors'.
    pub fn verdict(&self) -> Verdict {
        self.tensors.iter().map(|tensor| tensor.verdict).max().unwrap_or(Verdict::Pass)
    }

    /// The comparison, if it is a pass.
    ///
    /// # Errors
    /// Its diagnostics.
    pub fn passed(self) -> Result<Comparison, Error> {
        if self.verdict() == Verdict::Pass { Ok(self) } else { Err(Error::new(self.diagnostics)) }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &Vec::from_iter(self.tensors.iter().map(|tensor| tensor.line.as_str())).join("\n"),
        )
    }
}
