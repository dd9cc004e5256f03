//! Whether a tensor's noise is small enough to judge by.

use interpreter::Tensor;

use super::{Assessment, GAIN};
use crate::evidence::Elements;

/// From this share of the values on, noise may be chaos.
const VAGUE: f64 = 0.2;
const NEGLIGIBLE: f64 = 1e-3;
/// The most noise, as a share of the values, of a profile that is named unasked.
const MOST_EXPLAINED: f64 = 0.05 * GAIN;

impl Assessment<'_> {
    /// The noise is so large beside the values that it must be looked into before anything passes by it.
    pub(crate) fn is_vague(&self) -> bool {
        let centre = Elements::of(&self.centre);
        let [noise, size] = self.survey.medians(|at| centre.size(at));
        noise > VAGUE * size
    }

    /// Whether a profile under which this passes may be named as its cause. One that loses so much would excuse any
    /// fault.
    pub(crate) fn is_explained(&self) -> bool {
        let centre = Elements::of(&self.centre);
        let [noise, median] = self.survey.medians(|at| centre.size(at));
        // Where the last rounding is fine, most elements may be zero on paper; where it is coarse, a few may be huge.
        let most =
            if self.theirs.scalar().part().bits() < 32 { 1.5 * median } else { f64::INFINITY };
        let size = self.survey.magnitude(|at| centre.size(at)).min(most);
        let is_float = self.precision.ulp(1.0) > 0.0;
        !is_float
            || (self.survey.is_like_noise()
                && (self.is_zero_on_paper || noise <= MOST_EXPLAINED * size))
    }

    /// Takes runs with noise of its true size, and one in `f64` if the program has narrower floats.
    pub(crate) fn look_into_stability(&mut self, quiet: &[&Tensor], precise: Option<&Tensor>) {
        let (centre, count) = (Elements::of(&self.centre), (quiet.len() as f64).sqrt());
        let moves = |at: usize| {
            quiet.iter().map(|run| Elements::of(run).minus(&centre, at)).fold(0.0, f64::hypot)
        };
        let [loud, noise] = self.survey.medians(|at| moves(at) / count);
        let best = precise.map_or(centre, Elements::of);
        let size = self.survey.magnitude(|at| best.size(at));
        // Chaos is as large whatever starts it. What is zero on paper, as some gradients are, is nothing but rounding
        // error, and grows with it.
        let grows = loud >= 2.0 * noise;
        // Half a ULP of noise is often rounded away again.
        let noise = noise.max(loud / GAIN);
        self.is_zero_on_paper =
            if precise.is_some() { noise > 1e6 * size } else { grows && noise > 0.5 * size };
        let is_negligible = noise < NEGLIGIBLE * size;
        self.is_unstable =
            Some(!self.is_zero_on_paper && !is_negligible && (!grows || noise > VAGUE * size));
    }
}
