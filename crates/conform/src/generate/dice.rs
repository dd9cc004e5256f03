//! Seeded choices, the same on every machine.

use interpreter::Random;

#[derive(Clone)]
pub(crate) struct Dice(Random);

impl Dice {
    /// One of the independent streams of a seed.
    pub(crate) fn new(seed: u64, stream: u64) -> Dice {
        Dice(Random::new(Random::new(Random::new(seed).word() ^ stream).word()))
    }

    pub(crate) fn fork(&mut self) -> Dice {
        Dice(Random::new(self.0.word()))
    }

    /// From `least` to `greatest`, which are less than 2^64 apart.
    pub(crate) fn between(&mut self, least: i128, greatest: i128) -> i128 {
        least + i128::from(self.0.word()) % (greatest - least + 1)
    }

    pub(crate) fn size(&mut self, least: usize, greatest: usize) -> usize {
        self.between(least as i128, greatest as i128) as usize
    }

    pub(super) fn sizes(&mut self, count: usize, least: usize, greatest: usize) -> Vec<usize> {
        (0..count).map(|_| self.size(least, greatest)).collect()
    }

    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.size(0, 99) < chance
    }

    /// From -1 up to 1.
    pub(crate) fn float(&mut self) -> f64 {
        self.0.float()
    }

    /// `None` if there is nothing to pick from.
    pub(crate) fn pick<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        let last = items.len().checked_sub(1)?;
        Some(items[self.size(0, last)].clone())
    }

    pub(crate) fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        (1..items.len()).for_each(|last| items.swap(last, self.size(0, last)));
        items
    }

    pub(super) fn permutation(&mut self, count: usize) -> Vec<usize> {
        self.shuffled((0..count).collect())
    }

    /// Some of the axes below `rank`, in any order.
    pub(super) fn axes(&mut self, rank: usize) -> Vec<usize> {
        let mut axes = self.permutation(rank);
        let least = usize::from(rank > 0 && self.percent(90));
        axes.truncate(self.size(least, rank));
        axes
    }

    pub(super) fn divisor(&mut self, number: usize) -> usize {
        let divisors: Vec<usize> = (1..=number).filter(|&d| number.is_multiple_of(d)).collect();
        self.pick(&divisors).unwrap_or(1)
    }
}
