//! Asks the judge whether the rounding of either program explains a difference.

use interpreter::Tensor;
use judge::{Baseline, Criteria, Reason, TensorComparison, Verdict};
use spec::rule;

use super::difference::{Kind, Outcome, Place, kind_of};
use super::line::Line;
use super::pair::{AFTER, BEFORE, Input, Pair};
use crate::Result;
use crate::oracle::Runnable;

/// Among thousands of inputs some come near the edge of an allowance, so a difference must be this many times as large.
pub(super) const MARGIN: f64 = 4.0;
/// The judge plans each of its runs anew, which costs about so many plain ones.
const COST_OF_A_VARIANT: usize = 8;

impl Pair<'_> {
    /// An element that differs by more than rounding, or else what the input comes to.
    pub(super) fn past_rounding(
        &self,
        input: &Input,
        runs: [&Baseline; 2],
    ) -> Result<std::result::Result<Place, Outcome>> {
        let tensors = match self.judge(BEFORE, runs[BEFORE], &runs[AFTER].expected)? {
            Ok(tensors) => tensors,
            Err(why) => return Ok(Err(Outcome::Excluded(why))),
        };
        for tensor in tensors.iter().filter(|tensor| is_far(tensor)) {
            let Some(mismatch) = &tensor.mismatch else { continue };
            let [one, other] = runs.map(|run| &run.expected[tensor.position]);
            let axes = mismatch.furthest.index.iter().zip(one.shape());
            let element = axes.fold(0, |element, (index, size)| element * size + index);
            let place = Place { output: tensor.position, element };
            let kind = kind_of(Line::of(one.scalar()), one.number(element), other.number(element));
            if matches!(kind, Some(Kind::Value | Kind::Special))
                && !self.is_rounding_of_after(place, runs)?
                && !self.is_unsteady(input, place, runs)?
            {
                return Ok(Ok(place));
            }
        }
        Ok(Err(match tensors.iter().any(is_open) {
            true => Outcome::Excluded("the spec leaves the result open".to_owned()),
            false => Outcome::Same,
        }))
    }

    /// Holds `theirs` against a run of one side. A variant of it may be past a limit.
    fn judge(
        &self,
        side: usize,
        run: &Baseline,
        theirs: &[Tensor],
    ) -> Result<std::result::Result<Vec<TensorComparison>, String>> {
        let criteria =
            Criteria { profile: Some(self.search.profile.clone()), ..Criteria::default() };
        let executable = self.programs[side].module.executable();
        match run.compare(executable, &self.unhurried(), theirs, &criteria) {
            Ok(comparison) => {
                self.spend(comparison.runs * COST_OF_A_VARIANT);
                Ok(Ok(comparison.tensors))
            }
            Err(fault) if fault.rule == rule::run::interrupted => Err(fault),
            Err(fault) => Ok(Err(fault.message.clone())),
        }
    }

    /// The second program may round where the first did not, but not in a coarser type. Its open behaviour is no excuse.
    fn is_rounding_of_after(&self, place: Place, runs: [&Baseline; 2]) -> Result<bool> {
        if let [Some(before), Some(after)] = self.programs.map(coarsest_float)
            && after < before
        {
            return Ok(false);
        }
        // Only this element, or another one's error could take its place.
        let mut theirs = runs[AFTER].expected.clone();
        let element = runs[BEFORE].expected[place.output].element(place.element);
        theirs[place.output].set_element(place.element, &element);
        let Ok(tensors) = self.judge(AFTER, runs[AFTER], &theirs)? else { return Ok(true) };
        let tensor = &tensors[place.output];
        Ok(!(is_far(tensor) || is_open(tensor)))
    }
}

fn is_open(tensor: &TensorComparison) -> bool {
    tensor.free > 0 || tensor.mismatch.as_ref().is_some_and(|it| it.reason == Reason::OpenBehaviour)
}

fn is_far(tensor: &TensorComparison) -> bool {
    let is_by_element = tensor.mismatch.as_ref().is_some_and(|it| it.reason == Reason::Elements);
    tensor.verdict == Verdict::Wrong && is_by_element && tensor.allowance_used >= MARGIN
}

/// The fewest bits of mantissa that any of its values has.
fn coarsest_float(program: &Runnable) -> Option<u32> {
    let module = program.module.verified();
    let values = program.ops().flat_map(|op| module.defined_by(op));
    let scalars = values.filter_map(|value| module.type_of(value).element()?.storage());
    scalars.filter_map(|scalar| Some(scalar.part().float_format()?.mantissa_bits)).min()
}
