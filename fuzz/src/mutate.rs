//! Changes whole words of a program. Changed bytes rarely get past the parser, and changed types rarely past the
//! verifier unless every mention changes alike.

use std::ops::Range;

use interpreter::Random;

/// Words that can stand for one another.
const KINDS: &[&str] = &[
    "0 0 0 1 1 2 3 5 17 257 -1 -2 ? 2147483647 4294967296 4611686018427387904 9223372036854775807 \
     -9223372036854775808",
    "i1 i2 i4 i8 i16 i32 i64 ui2 ui4 ui8 ui16 ui32 ui64 index f4E2M1FN f6E3M2FN f8E4M3FN f8E5M2 f8E5M2FNUZ \
     f8E8M0FNU bf16 f16 tf32 f32 f64 complex<f32> complex<f64> !quant.uniform<i8:f32,0.5:3>",
    "add subtract multiply divide remainder power atan2 maximum minimum and or xor shift_left \
     shift_right_logical shift_right_arithmetic",
    "abs negate sign not popcnt count_leading_zeros exponential log logistic tanh sine tan sqrt rsqrt cbrt floor \
     ceil round_nearest_even convert bitcast_convert reshape",
    "EQ NE LT LE GT GE",
    "FLOAT TOTALORDER SIGNED UNSIGNED",
    "true false",
];

/// For `fuzz_mutator!`.
pub fn mutate_program(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Random::new(seed.into());
    let changed = (below(&mut random, 4) > 0).then(|| replace_word(&data[..size], &mut random));
    match changed.flatten().filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(&text);
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn below(random: &mut Random, end: usize) -> usize {
    (random.word() % end.max(1) as u64) as usize
}

/// Replaces one mention of a word, every mention, or every mention within a tensor type.
fn replace_word(text: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    let words = words(text);
    let (chosen, kind) = (0..16).find_map(|_| {
        let word = words.get(below(random, words.len()))?;
        Some((word, kind_of(&text[word.clone()])?))
    })?;
    let others: Vec<&str> = kind.split(' ').collect();
    let (replacement, reach) = (others[below(random, others.len())], below(random, 3));
    let is_reached = |word: &&Range<usize>| match reach {
        0 => *word == chosen,
        1 if text.get(word.end) != Some(&b'x') => false,
        _ => text[(*word).clone()] == text[chosen.clone()],
    };
    let (mut changed, mut copied) = (Vec::new(), 0);
    for word in words.iter().filter(|word| *word == chosen || is_reached(word)) {
        changed.extend_from_slice(&text[copied..word.start]);
        changed.extend_from_slice(replacement.as_bytes());
        copied = word.end;
    }
    changed.extend_from_slice(&text[copied..]);
    Some(changed)
}

fn kind_of(word: &[u8]) -> Option<&'static str> {
    if word[0].is_ascii_digit() {
        return Some(KINDS[0]);
    }
    KINDS.iter().copied().find(|kind| kind.split(' ').any(|other| other.as_bytes() == word))
}

/// Numbers and identifiers. The `x` after a dimension is neither, and the names of values are left out.
fn words(text: &[u8]) -> Vec<Range<usize>> {
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let (mut words, mut start) = (Vec::new(), 0);
    while let [first, rest @ ..] = &text[start..] {
        let length = 1 + match first {
            b'0'..=b'9' => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
            b'x' if rest.get(..2) != Some(b"or") => 0,
            b'%' | b'a'..=b'z' | b'A'..=b'Z' => rest.iter().take_while(is_word).count(),
            _ => 0,
        };
        if first.is_ascii_alphanumeric() {
            words.push(start..start + length);
        }
        start += length;
    }
    words
}
