//! The method for each length, with its roots of unity. A thread keeps the plans that it used last.

use std::cell::RefCell;
use std::rc::Rc;
use std::thread::LocalKey;

use num_complex::Complex64;

use super::butterflies::{Stages, radices};
use super::chirp::Chirp;
use super::split::Split;
use crate::budget::{Charge, spend};

/// From this length on, a line that has its axis to itself is spread over the lanes.
pub(super) const LEAST_SPLIT: usize = 2048;
const MOST_KEPT: usize = 16;
const MOST_KEPT_BYTES: usize = 16 << 20;

pub(super) enum Plan {
    Direct(Stages),
    Split(Split),
    Chirp(Chirp),
}

/// Values with their keys and their bytes, the latest last.
type Kept<T> = RefCell<Vec<((usize, bool), usize, Rc<T>)>>;

thread_local! {
    static PLANS: Kept<Plan> = const { RefCell::new(Vec::new()) };
    static FACTORS: Kept<Vec<Complex64>> = const { RefCell::new(Vec::new()) };
}

/// The value for `key`. What is kept does not count against a run, so each use makes sure of the room.
fn kept<T>(
    store: &'static LocalKey<Kept<T>>,
    key: (usize, bool),
    bytes: usize,
    make: impl FnOnce() -> T,
) -> Rc<T> {
    let found = store.with_borrow_mut(|kept| {
        kept.iter().position(|entry| entry.0 == key).map(|at| kept.remove(at).2)
    });
    let _room = if found.is_some() { Charge::for_held(bytes) } else { Charge::for_vectors(bytes) };
    let value = found.unwrap_or_else(|| Rc::new(make()));
    if bytes <= MOST_KEPT_BYTES {
        store.with_borrow_mut(|kept| {
            kept.push((key, bytes, value.clone()));
            while kept.len() > MOST_KEPT
                || kept.iter().map(|entry| entry.1).sum::<usize>() > MOST_KEPT_BYTES
            {
                kept.remove(0);
            }
        });
    }
    value
}

impl Plan {
    /// Only a line whose elements are adjacent may be split.
    pub fn for_complex(length: usize, may_split: bool) -> Rc<Self> {
        let splits = may_split && length >= LEAST_SPLIT;
        let (key, bytes) = ((length, splits), |each: usize| length.saturating_mul(each));
        match (has_small_factors(length), splits) {
            (false, _) => kept(&PLANS, key, bytes(64), || Self::Chirp(Chirp::new(length))),
            (true, true) => kept(&PLANS, key, bytes(3), || Self::Split(Split::new(length))),
            (true, false) => kept(&PLANS, key, bytes(32), || Self::Direct(Stages::new(length))),
        }
    }
}

fn has_small_factors(length: usize) -> bool {
    radices(length).is_some()
}

/// `-i w^k / 2` for `k` up to a quarter of `length`, where `w` is the root of that order.
pub(super) fn real_factors(length: usize) -> Rc<Vec<Complex64>> {
    let factor = |k| {
        let Complex64 { re, im } = root(k, length);
        Complex64::new(0.5 * im, -0.5 * re)
    };
    kept(&FACTORS, (length, false), 4 * length, || (0..=length / 4).map(factor).collect())
}

/// `exp(-2 pi i k / n)`, for `k < n`. Only the first eighth of the circle is computed, where the angle is most precise.
pub(super) fn root(k: usize, n: usize) -> Complex64 {
    if 2 * k > n {
        root(n - k, n).conj()
    } else if 4 * k > n {
        -root(n - 2 * k, 2 * n).conj()
    } else if 8 * k > n {
        let Complex64 { re, im } = root(n - 4 * k, 4 * n);
        Complex64::new(-im, -re)
    } else {
        spend(50);
        let (sine, cosine) = pxfm::f_sincospi(2.0 * k as f64 / n as f64);
        Complex64::new(cosine, -sine)
    }
}
