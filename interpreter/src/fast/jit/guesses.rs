//! Choices of the faster way, where only what is emitted later shows whether it is right. If one is wrong, the
//! translation starts again without it.

use ir::OpId;

pub(super) const MOST_ATTEMPTS: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Guess {
    /// Nothing reads what this update overwrites. Updates are numbered as they come up.
    InPlace(usize),
    /// All arms of this op are a few instructions, and take no step.
    Short(OpId),
}

pub(super) struct Guesses<'a> {
    retracted: &'a [Guess],
    updates: usize,
    pub(super) wrong: Option<Guess>,
}

impl Guesses<'_> {
    pub(super) fn without(retracted: &[Guess]) -> Guesses<'_> {
        Guesses { retracted, updates: 0, wrong: None }
    }

    /// For the next update.
    pub(super) fn in_place(&mut self) -> Option<Guess> {
        self.updates += 1;
        Some(Guess::InPlace(self.updates)).filter(|guess| !self.retracted.contains(guess))
    }

    /// It gains little, so it must not use up the attempts.
    pub(super) fn short(&self, id: OpId) -> Option<Guess> {
        let may_try = self.retracted.len() < MOST_ATTEMPTS / 4;
        Some(Guess::Short(id)).filter(|guess| may_try && !self.retracted.contains(guess))
    }
}
