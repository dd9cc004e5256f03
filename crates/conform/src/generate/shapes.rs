//! The shapes of new tensors.

use std::ops::RangeInclusive;

use super::filter::{Kind, Size};
use super::graph::Graph;

/// The widths of vectors, the sides of tiles and blocks, and some of their multiples.
const TILES: [usize; 14] = [8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024, 4096];
const USUAL_LARGE_ELEMENTS: usize = 1 << 14;
/// Enough for a compiler to share a loop among threads.
const MOST_LARGE_ELEMENTS: usize = 1 << 17;

impl Size {
    /// Of any tensor in a program.
    pub(super) fn most_elements(self) -> usize {
        match self {
            Size::Small => 2048,
            Size::Large => 2 * MOST_LARGE_ELEMENTS,
        }
    }
}

impl Graph<'_> {
    pub(super) fn is_large(&self) -> bool {
        self.palette.size == Size::Large
    }

    /// The subject's shape, or a new one.
    pub(super) fn shape(&mut self, ranks: RangeInclusive<usize>) -> Option<Vec<usize>> {
        if let Some(subject) = self.subjects.front() {
            let shape = subject.tensor.shape();
            return ranks.contains(&shape.len()).then(|| shape.to_vec());
        }
        let usual = [0, 1, 1, 2, 2, 2, 3, 3, 4, 5][usize::from(self.is_large())..].to_vec();
        let usual = Vec::from_iter(usual.into_iter().filter(|rank| ranks.contains(rank)));
        let rank = self.dice.pick(&usual)?;
        Some(if self.is_large() { self.large_shape(rank) } else { self.small_shape(rank) })
    }

    pub(super) fn nonempty_shape(&mut self, ranks: RangeInclusive<usize>) -> Option<Vec<usize>> {
        self.shape(ranks).filter(|shape| !shape.contains(&0))
    }

    /// A dimension that no operand fixes: up to `small`, or in a large case often near a tile of up to `large`.
    pub(super) fn extent(&mut self, small: usize, large: usize) -> usize {
        let tile = (self.is_large() && self.dice.percent(60)).then(|| self.near_tile(0, large));
        tile.flatten().unwrap_or_else(|| self.dice.size(1, small))
    }

    fn small_shape(&mut self, rank: usize) -> Vec<usize> {
        let mut shape = self.dice.sizes(rank, 1, [1, 9, 6, 4, 4, 3][rank]);
        if let Some(axis) = self.dice.pick(&Vec::from_iter(0..rank)) {
            match self.dice.size(0, 99) {
                0..6 if self.palette.kind == Kind::Single => shape[axis] = 0,
                // Past the width of a vector register, and seldom a multiple of it.
                6..18 if rank < 4 => shape[axis] = self.dice.size(15, 70),
                _ => {}
            }
        }
        shape
    }

    fn large_shape(&mut self, rank: usize) -> Vec<usize> {
        let is_huge = self.palette.kind != Kind::Graph && self.dice.percent(12);
        let mut room = if is_huge { MOST_LARGE_ELEMENTS } else { USUAL_LARGE_ELEMENTS };
        let mut shape = Vec::new();
        for axis in 0..rank {
            let tile = match axis {
                0 => self.near_tile(32, room >> (2 * (rank - 1))),
                _ if self.dice.percent(70) => self.near_tile(0, room),
                _ => None,
            };
            shape.push(tile.unwrap_or_else(|| self.dice.size(1, room.clamp(1, 5))));
            room /= shape[axis];
        }
        self.dice.shuffled(shape)
    }

    fn near_tile(&mut self, least: usize, greatest: usize) -> Option<usize> {
        let tiles = TILES.into_iter().filter(|tile| (least..=greatest).contains(tile));
        Some(self.dice.pick(&Vec::from_iter(tiles))? + self.dice.size(0, 2) - 1)
    }
}
