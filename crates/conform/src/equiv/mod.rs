//! Looks for inputs on which two programs differ by more than rounding. docs/equiv.md has the method.

mod aim;
mod constants;
mod difference;
mod draw;
mod jitter;
mod line;
mod pair;
mod range;
mod report;
mod rounding;
mod shrink;
mod signature;

use std::time::Duration;

use interpreter::{Settings, Tensor, within_limits};
use judge::Profile;
use program::Error;

pub use difference::Counterexample;
pub use report::Equivalence;

use crate::Result;
use crate::generate::Dice;
use crate::oracle::Runnable;
use aim::Aim;
use difference::{Kind, Outcome};
use draw::Draw;
use pair::Pair;

/// How much work a search may do, counted in plain runs. So it finds the same on every machine.
const WORK: usize = 24_000;
/// How long it may take for that, if the settings have no timeout.
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);

/// How to search.
#[derive(Clone, Debug)]
pub struct Search {
    /// The arguments that stay as they are, by position, with tuples flattened and without tokens.
    pub fixed: Vec<(usize, Tensor)>,
    /// NaN, infinities and the sign of a zero do not count.
    pub is_finite: bool,
    pub seed: u64,
    /// A factor on the usual amount of work.
    pub effort: usize,
    pub profile: Profile,
}

impl Default for Search {
    fn default() -> Search {
        let (fixed, profile) = Default::default();
        Search { fixed, is_finite: false, seed: 0, effort: 1, profile }
    }
}

/// The timeout of `settings` is for the search, and once more for shrinking what it finds.
pub fn equiv(
    before: &Runnable,
    after: &Runnable,
    search: &Search,
    settings: &Settings,
) -> std::result::Result<Equivalence, Error> {
    [before, after].iter().try_for_each(|it| it.module.check_runnable(it.entry, settings))?;
    let effort = u32::try_from(search.effort).unwrap_or(u32::MAX);
    let timeout = settings.timeout.unwrap_or(USUAL_TIMEOUT * effort);
    let settings = Settings { timeout: None, sanitize: false, ..settings.unobserved() };
    within_limits(&settings, || {
        let pair = Pair::new([before, after], search, &settings, timeout)?;
        let work = WORK.saturating_mul(search.effort);
        let mut found = Equivalence::new(before.clone(), after.clone());
        pair.allow(work);
        look(&pair, &mut found)?;
        found.was_cut_short = pair.is_late();
        if let Some(counterexample) = found.counterexample.take() {
            pair.allow(work / 2);
            found.counterexample = Some(shrink::shrink(&pair, counterexample)?);
        }
        Ok(found)
    })
    .flatten()
    .map_err(|mut fault| {
        // It may point into either program.
        (fault.op, fault.span, fault.labels) = Default::default();
        before.module.error(fault.in_op(before.module.verified(), before.entry))
    })
}

fn look(pair: &Pair, found: &mut Equivalence) -> Result<()> {
    let mut draw = Draw::new(pair, Dice::new(pair.search.seed, 0));
    let mut aim = Aim::new(pair, Dice::new(pair.search.seed, 1));
    loop {
        let drawn = draw.input()?;
        let aimed = if draw.is_opening() { Vec::new() } else { aim.from(&drawn, &mut draw)? };
        for input in std::iter::once(drawn).chain(aimed) {
            let outcome = pair.examine(&input)?;
            // The sign of a zero is the least of faults, so the search goes on for a worse one.
            let is_final = matches!(&outcome, Outcome::Differs(it) if it.kind != Kind::SignOfZero);
            found.note(outcome);
            if is_final {
                return Ok(());
            }
        }
        if pair.is_spent() || !pair.has_choices() {
            return Ok(());
        }
    }
}
