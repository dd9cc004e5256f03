//! What is concluded about one tensor, and the count of its elements that leads there.

use crate::{Reason, Verdict};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub(crate) verdict: Verdict,
    pub(crate) reason: Reason,
    /// Of the elements past their allowance.
    pub(crate) count: usize,
    /// The largest share of an allowance that is used, be it an element's or the whole error's.
    pub(crate) share: f64,
    /// The position, the difference and the allowance of the element that is furthest past it.
    pub(crate) furthest: (usize, f64, f64),
    /// How many elements differ where the spec allows any value.
    pub(crate) free: usize,
    /// More runs will not change the verdict.
    pub(crate) is_plain: bool,
    /// A few more runs may well make it a pass.
    pub(crate) is_close: bool,
    /// Few elements are past their allowance.
    pub(crate) is_few: bool,
    /// Some element is a little off that no run has moved yet.
    pub(crate) has_unmoved: bool,
}

impl Outcome {
    pub(crate) const PASS: Outcome = Outcome {
        verdict: Verdict::Pass,
        reason: Reason::Elements,
        count: 0,
        share: 0.0,
        furthest: (0, 0.0, 0.0),
        free: 0,
        is_plain: true,
        is_close: false,
        is_few: true,
        has_unmoved: false,
    };
}

/// A share of an allowance, and the element that has it, as in `Outcome::furthest`.
pub(super) type Worst = (f64, (usize, f64, f64));

#[derive(Default)]
pub(super) struct Tally {
    pub(super) passed: Worst,
    pub(super) wrong: (usize, Worst),
    pub(super) doubtful: (usize, Worst),
    /// That of the worst doubtful element.
    pub(super) doubt: Option<Reason>,
    pub(super) after_flips: usize,
    /// Some wrong element is past all hope.
    pub(super) is_far: bool,
    pub(super) has_unmoved: bool,
    pub(super) open: usize,
    /// The largest share among the elements that depend on open behaviour.
    pub(super) worst_open: f64,
}

impl Tally {
    pub(super) fn add(&mut self, doubt: Option<Reason>, figures: Worst) {
        let (count, worst) = if doubt.is_some() { &mut self.doubtful } else { &mut self.wrong };
        *count += 1;
        if (figures.0, figures.1.1) > (worst.0, worst.1.1) {
            *worst = figures;
            self.doubt = doubt.or(self.doubt);
        }
        self.after_flips +=
            usize::from(matches!(doubt, Some(Reason::NearTie | Reason::Borderline)));
        if doubt == Some(Reason::OpenBehaviour) {
            (self.open, self.worst_open) = (self.open + 1, self.worst_open.max(figures.0));
        }
    }

    pub(super) fn count(&self) -> usize {
        self.wrong.0 + self.doubtful.0
    }
}
