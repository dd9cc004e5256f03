//! What the runs have shown of one element.

/// Some run gave the back end's value.
pub(super) const EQUALLED: u8 = 1;
/// Some run made the same jump.
pub(super) const APPROACHED: u8 = 2;
pub(super) const MOVED: u8 = 4;
pub(super) const JUMPED: u8 = 8;
pub(super) const DEPENDS_ON_OPEN: u8 = 16;

/// An element that has not passed with room to spare. There may be one for each element, so it is small.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    low: u32,
    high: u8,
    pub(super) flags: u8,
    /// The leading bits of the farthest move, rounded up.
    pub(super) reach: u16,
}

impl Suspect {
    pub(super) fn new(at: usize) -> Suspect {
        Suspect { low: at as u32, high: (at as u64 >> 32) as u8, flags: 0, reach: 0 }
    }

    pub(super) fn at(&self) -> usize {
        (u64::from(self.high) << 32 | u64::from(self.low)) as usize
    }

    pub(super) fn reach(&self) -> f64 {
        f64::from_bits(u64::from(self.reach) << 47)
    }

    pub(super) fn extend_to(&mut self, distance: f64) {
        self.reach = self.reach.max(distance.to_bits().div_ceil(1 << 47) as u16);
    }

    pub(super) fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }
}
