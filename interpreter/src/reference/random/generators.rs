//! The counter-based generators of Salmon and others, "Parallel random numbers: as easy as 1, 2, 3".

/// Threefry-2x32 with 20 rounds.
pub(super) fn threefry(key: u64, counter: u64) -> [u32; 2] {
    const PARITY: u32 = 0x1BD1_1BDA;
    const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let [low, high] = halves(key);
    let keys = [low, high, low ^ high ^ PARITY];
    let inject = |[x, y]: [u32; 2], step: usize| {
        let second = keys[(step + 1) % 3].wrapping_add(step as u32);
        [x.wrapping_add(keys[step % 3]), y.wrapping_add(second)]
    };
    let mix = |[x, y]: [u32; 2], rotation| {
        let sum = x.wrapping_add(y);
        [sum, y.rotate_left(rotation) ^ sum]
    };
    (0..5).fold(inject(halves(counter), 0), |words, step| {
        inject(ROTATIONS[step % 2].into_iter().fold(words, mix), step + 1)
    })
}

/// Philox-4x32 with 10 rounds.
pub(super) fn philox(key: u64, counter: u128) -> [u32; 4] {
    const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
    const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];
    let words = [0, 32, 64, 96].map(|shift| (counter >> shift) as u32);
    (0..10).fold(words, |[a, b, c, d], round| {
        let key = |half: usize| halves(key)[half].wrapping_add(KEY_STEPS[half].wrapping_mul(round));
        let [a_low, a_high] = halves(MULTIPLIERS[0] * u64::from(a));
        let [c_low, c_high] = halves(MULTIPLIERS[1] * u64::from(c));
        [c_high ^ b ^ key(0), c_low, a_high ^ d ^ key(1), a_low]
    })
}

/// The low half, then the high half.
fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

pub(super) fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The known answers that the generators' authors publish.
    #[test]
    fn the_generators_give_their_known_answers() {
        assert_eq!(threefry(0, 0), [0x6B20_0159, 0x99BA_4EFE]);
        assert_eq!(threefry(u64::MAX, u64::MAX), [0x1CB9_96FC, 0xBB00_2BE7]);
        assert_eq!(philox(0, 0), [0x6627_E8D5, 0xE169_C58D, 0xBC57_AC4C, 0x9B00_DBD8]);
        assert_eq!(
            philox(u64::MAX, u128::MAX),
            [0x408F_276D, 0x41C8_3B0E, 0xA20B_C7C6, 0x6D54_51FD]
        );
    }
}
