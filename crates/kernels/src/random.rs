//! The counter-based generators of Salmon and others, "Parallel random numbers: as easy as 1, 2, 3".

use crate::parallel;
use crate::simd::Level;

/// Threefry-2x32 with 20 rounds.
#[inline(always)]
pub fn threefry(key: u64, counter: u64) -> [u32; 2] {
    const PARITY: u32 = 0x1BD1_1BDA;
    const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let ([low, high], [x, y]) = (halves(key), halves(counter));
    let keys = [low, high, low ^ high ^ PARITY];
    let (mut x, mut y) = (x.wrapping_add(low), y.wrapping_add(high));
    for step in 1..6 {
        for rotation in ROTATIONS[(step - 1) % 2] {
            x = x.wrapping_add(y);
            y = y.rotate_left(rotation) ^ x;
        }
        x = x.wrapping_add(keys[step % 3]);
        y = y.wrapping_add(keys[(step + 1) % 3]).wrapping_add(step as u32);
    }
    [x, y]
}

/// Philox-4x32 with 10 rounds.
pub fn philox(key: u64, counter: u128) -> [u32; 4] {
    philox_after(key, counter, 0)
}

/// The block so many after that of `counter`, without the 128-bit sum that no vector has.
#[inline(always)]
fn philox_after(key: u64, counter: u128, blocks: u64) -> [u32; 4] {
    const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
    const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];
    let low = (counter as u64).wrapping_add(blocks);
    let high = ((counter >> 64) as u64).wrapping_add(u64::from(low < blocks));
    let ([mut a, mut b], [mut c, mut d], mut keys) = (halves(low), halves(high), halves(key));
    for _ in 0..10 {
        let [a_low, a_high] = halves(MULTIPLIERS[0] * u64::from(a));
        let [c_low, c_high] = halves(MULTIPLIERS[1] * u64::from(c));
        [a, b, c, d] = [c_high ^ b ^ keys[0], c_low, a_high ^ d ^ keys[1], a_low];
        keys = [keys[0].wrapping_add(KEY_STEPS[0]), keys[1].wrapping_add(KEY_STEPS[1])];
    }
    [a, b, c, d]
}

/// The low half, then the high half.
#[inline(always)]
fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

/// Fills `bytes` with the blocks from that of `counter` on. The last may be cut short.
pub fn fill_threefry(key: u64, counter: u64, bytes: &mut [u8]) {
    fill::<8>(
        bytes,
        #[inline(always)]
        move |number| bytemuck::cast(threefry(key, counter.wrapping_add(number))),
    );
}

/// Fills `bytes` with the blocks from that of `counter` on. The last may be cut short.
pub fn fill_philox(key: u64, counter: u128, bytes: &mut [u8]) {
    fill::<16>(
        bytes,
        #[inline(always)]
        move |number| bytemuck::cast(philox_after(key, counter, number)),
    );
}

fn fill<const BYTES: usize>(bytes: &mut [u8], block: impl Fn(u64) -> [u8; BYTES] + Copy + Sync) {
    let nanoseconds = bytes.len() / 6;
    let (blocks, rest) = bytes.as_chunks_mut::<BYTES>();
    rest.copy_from_slice(&block(blocks.len() as u64)[..rest.len()]);
    parallel::for_each_chunk(blocks, 64, nanoseconds, &|start, chunk| {
        Level::best().vectorize(
            #[inline(always)]
            move || {
                for (at, place) in chunk.iter_mut().enumerate() {
                    *place = block((start + at) as u64);
                }
            },
        );
    });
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
