//! A chain of ops on one type, run on a block of values that stays in registers from the first op to the last.
//!
//! Each op still rounds on its own. A NaN stays one through all of them, so it is made canonical once, at the end.

use std::mem::MaybeUninit;

use smallvec::SmallVec;

use super::arithmetic::Arithmetic;
use super::link::{Lanes, Link, round_to_bf16, round_to_f16};
use super::words::Words;
use super::{Accumulator, Isa, Level, Vector, multiversion, prefetch};
use crate::math::single;
use crate::scratch::CACHE_LINE;

/// How many vectors share the cost of choosing an op, at most: half the registers of AVX-512.
const BLOCK: usize = 16;
/// The block for a short run, and for several operands in main memory, which arrive fastest when read in small turns.
const SHORT_BLOCK: usize = 4;
/// With fewer links for each operand, the longest block costs more in waiting for them than it saves.
const LINKS_PER_OPERAND: usize = 12;
const MOST_LANES: usize = 16;
/// How far ahead operands and the output are fetched: a few blocks, to cover the latency of main memory.
const LOOKAHEAD_BYTES: usize = 3072;

type Kernel = fn(&Chain, &[&[u8]], &mut [u8]);

/// Links, each with the place that it reads or writes. The first places are the operands; the others start as zeros.
pub struct Chain {
    links: Vec<(Link, u32)>,
    places: usize,
    is_streamed: bool,
    kernel: Kernel,
}

impl Chain {
    pub fn new(level: Level, lanes: Lanes, links: &[(Link, usize)]) -> Chain {
        Chain {
            links: links.iter().map(|&(link, place)| (link, place as u32)).collect(),
            places: links.iter().map(|&(_, place)| place + 1).max().unwrap_or(0),
            is_streamed: false,
            kernel: match lanes {
                Lanes::F32 => singles(level),
                Lanes::F64 => doubles(level),
                Lanes::Words => words(level),
            },
        }
    }

    /// Says that several of its operands will come from main memory.
    pub fn expect_streams(&mut self) {
        self.is_streamed = true;
    }

    /// Each operand is as long as the output, or a single element.
    #[inline]
    pub fn run(&self, operands: &[&[u8]], out: &mut [u8]) {
        (self.kernel)(self, operands, out);
    }
}

multiversion! {
    fn singles(chain: &Chain, operands: &[&[u8]], out: &mut [u8]) {
        // SAFETY: this version is chosen only where the processor has the instructions of `Target`.
        unsafe { run::<f32, <Target as Isa>::F32, Floats>(chain, operands, bytemuck::cast_slice_mut(out)) }
    }
}

multiversion! {
    fn doubles(chain: &Chain, operands: &[&[u8]], out: &mut [u8]) {
        // SAFETY: as for `singles`.
        unsafe { run::<f64, <Target as Isa>::F64, Floats>(chain, operands, bytemuck::cast_slice_mut(out)) }
    }
}

multiversion! {
    fn words(chain: &Chain, operands: &[&[u8]], out: &mut [u8]) {
        // SAFETY: as for `singles`.
        unsafe { run::<u32, <Target as Isa>::U32, Integers>(chain, operands, bytemuck::cast_slice_mut(out)) }
    }
}

/// Where the current block of a place is.
#[derive(Clone, Copy)]
struct Cursor<T> {
    at: *mut T,
    /// From one vector to the next; zero where one vector stands for all.
    step: usize,
}

impl<T> Cursor<T> {
    /// A block of one vector may have fewer `lanes` than the vector.
    #[inline(always)]
    unsafe fn vector<V: Vector<T>, const N: usize>(&self, index: usize, lanes: usize) -> V {
        // SAFETY: the caller vouches for the instruction set and for the block.
        unsafe {
            if N == 1 {
                V::load_first(self.at, lanes)
            } else {
                V::load(self.at.add(index * self.step))
            }
        }
    }
}

/// # Safety
/// The processor has the instruction set of `V`.
#[inline(always)]
unsafe fn run<T: Accumulator, V: Vector<T>, F: Family<T, V>>(
    chain: &Chain,
    operands: &[&[u8]],
    out: &mut [T],
) {
    let own_places = chain.places.saturating_sub(operands.len());
    let mut room = SmallVec::<[V; 64]>::with_capacity(operands.len() + own_places * BLOCK);
    let mut cursors = SmallVec::<[Cursor<T>; 32]>::with_capacity(operands.len() + own_places);
    let mut moving = SmallVec::<[(usize, *const T); 8]>::new();
    let mut free = room.as_mut_ptr();
    let mut filled = |value: V, vectors: usize| {
        let at = free.cast();
        for _ in 0..vectors {
            // SAFETY: there is room for a vector for each operand, and a block for each other place.
            unsafe { free.write(value) };
            free = free.wrapping_add(1);
        }
        Cursor { at, step: if vectors == 1 { 0 } else { V::LANES } }
    };
    for (place, operand) in operands.iter().enumerate() {
        cursors.push(match bytemuck::cast_slice::<u8, T>(operand) {
            // SAFETY: the caller vouches for the instruction set.
            &[only] => filled(unsafe { V::splat(only) }, 1),
            whole => {
                assert_eq!(whole.len(), out.len());
                moving.push((place, whole.as_ptr()));
                Cursor { at: whole.as_ptr().cast_mut(), step: V::LANES }
            }
        });
    }
    for _ in 0..own_places {
        // SAFETY: as above.
        cursors.push(filled(unsafe { V::splat(T::zeroed()) }, BLOCK));
    }
    let is_long = chain.links.len() >= LINKS_PER_OPERAND * moving.len();
    let pass = Pass {
        links: &chain.links,
        operands: operands.len(),
        cursors: &mut cursors,
        moving: &moving,
    };
    // SAFETY: each cursor is at its own room, or moves along an operand that is as long as `out`.
    unsafe {
        match out.len() / V::LANES {
            ..SHORT_BLOCK => blocks::<T, V, F, 1>(pass, out),
            BLOCK..
                if const { size_of::<V>() == MOST_LANES * 4 } && is_long && !chain.is_streamed =>
            {
                blocks::<T, V, F, BLOCK>(pass, out)
            }
            vectors if vectors >= BLOCK / 2 && !chain.is_streamed => {
                blocks::<T, V, F, { BLOCK / 2 }>(pass, out)
            }
            _ => blocks::<T, V, F, SHORT_BLOCK>(pass, out),
        }
    }
}

struct Pass<'a, T> {
    links: &'a [(Link, u32)],
    /// So many places are operands.
    operands: usize,
    cursors: &'a mut [Cursor<T>],
    /// The places of the operands that are not a single element, and where those start.
    moving: &'a [(usize, *const T)],
}

/// # Safety
/// As for `run`, and each link has a cursor. Unless `N` is 1, `out` has at least so many vectors.
#[inline(always)]
unsafe fn blocks<T: Accumulator, V: Vector<T>, F: Family<T, V>, const N: usize>(
    pass: Pass<T>,
    out: &mut [T],
) {
    let (count, width) = (out.len(), N * V::LANES);
    for start in (0..count).step_by(width) {
        // The last block overlaps the one before it, rather than go vector by vector.
        let start = if N == 1 { start } else { start.min(count - width) };
        for &(place, first) in pass.moving {
            pass.cursors[place].at = first.wrapping_add(start).cast_mut();
            look_ahead::<T, [V; N]>(first.wrapping_add(start));
        }
        let out = &mut out[start..count.min(start + width)];
        look_ahead::<T, [V; N]>(out.as_ptr());
        // SAFETY: each cursor is at its own room, or at the part of an operand that goes with `out`.
        unsafe { block::<T, V, F, N>(&pass, out) };
    }
}

/// What one link works with.
struct Step<T> {
    link: Link,
    place: Cursor<T>,
    /// The place is no operand, so it may be written.
    is_own: bool,
    factor: Cursor<T>,
    lanes: usize,
}

/// Replaces each of `$values` by `$result`, given the vectors that go with it at the place and at the factor.
macro_rules! by_vector {
    ($values:ident, $step:ident, |$value:pat_param, $operand:ident $(, $factor:ident)?| $result:expr) => {
        if $step.place.step == 0 {
            let $operand = V::load($step.place.at);
            for (_index, place) in $values.iter_mut().enumerate() {
                let $value = *place;
                $(let $factor = $step.factor.vector::<V, N>(_index, $step.lanes);)?
                *place = $result;
            }
        } else {
            let whole = Cursor { step: V::LANES, ..$step.place };
            for (index, place) in $values.iter_mut().enumerate() {
                let ($value, $operand) = (*place, whole.vector::<V, N>(index, $step.lanes));
                $(let $factor = $step.factor.vector::<V, N>(index, $step.lanes);)?
                *place = $result;
            }
        }
    };
    ($values:ident, |$value:ident| $result:expr) => {
        for place in $values.iter_mut() {
            let $value = *place;
            *place = $result;
        }
    };
}

/// # Safety
/// As for `run`. `out` has `N` vectors, or up to one; each link has a cursor, and as many elements lie at each.
#[inline(always)]
unsafe fn block<T: Accumulator, V: Vector<T>, F: Family<T, V>, const N: usize>(
    &Pass { links, operands, ref cursors, .. }: &Pass<T>,
    out: &mut [T],
) {
    // SAFETY: every access is to the elements that the caller vouches for, and a vector is an array of its lanes.
    unsafe {
        let mut values = [V::splat(T::zeroed()); N];
        let mut factor = Cursor { at: out.as_mut_ptr(), step: 0 };
        for &(link, place) in links {
            let (is_own, place) =
                (place as usize >= operands, *cursors.get_unchecked(place as usize));
            let step = Step { link, place, is_own, factor, lanes: out.len() };
            match link {
                Link::Load => by_vector!(values, step, |_, b| b),
                Link::Keep => {
                    assert!(is_own);
                    place.at.cast::<[V; N]>().write(values);
                }
                Link::Factor => factor = place,
                _ => F::apply(step, &mut values),
            }
        }
        for (index, value) in values.iter().enumerate() {
            match N {
                1 => value.canonical().store_first(out.as_mut_ptr(), out.len()),
                _ => value.canonical().store(out.as_mut_ptr().add(index * V::LANES)),
            }
        }
    }
}

/// The links that compute, for one kind of vector.
trait Family<T, V> {
    /// # Safety
    /// As for `block`.
    unsafe fn apply<const N: usize>(step: Step<T>, values: &mut [V; N]);
}

struct Floats;
struct Integers;

impl<T, V: Vector<T> + Arithmetic> Family<T, V> for Floats {
    #[inline(always)]
    unsafe fn apply<const N: usize>(step: Step<T>, values: &mut [V; N]) {
        // SAFETY: passed on from the caller.
        unsafe {
            match step.link {
                Link::Add => by_vector!(values, step, |a, b| a.add(b)),
                Link::Multiply => by_vector!(values, step, |a, b| a.multiply(b)),
                Link::Subtract => by_vector!(values, step, |a, b| a.subtract(b)),
                Link::SubtractFrom => by_vector!(values, step, |a, b| b.subtract(a)),
                Link::Divide => by_vector!(values, step, |a, b| a.divide(b)),
                Link::DivideInto => by_vector!(values, step, |a, b| b.divide(a)),
                Link::Maximum => by_vector!(values, step, |a, b| a.maximum(b)),
                Link::Minimum => by_vector!(values, step, |a, b| a.minimum(b)),
                Link::MultiplyAdd => {
                    by_vector!(values, step, |a, c, b| c.add_product(a, b))
                }
                Link::AddProduct => {
                    by_vector!(values, step, |c, b, a| c.add_product(a, b))
                }
                Link::Square => by_vector!(values, |a| a.multiply(a)),
                Link::Sqrt => by_vector!(values, |a| a.sqrt()),
                link => {
                    assert!(step.is_own && size_of::<T>() == size_of::<f32>());
                    // Through memory, so that these functions have all the registers.
                    step.place.at.cast::<[V; N]>().write(*values);
                    let at = std::hint::black_box(step.place.at);
                    let lanes = std::slice::from_raw_parts_mut(at.cast(), N * V::LANES);
                    match link {
                        Link::RoundToBf16 => round_to_bf16(lanes),
                        Link::RoundToF16 => round_to_f16(lanes),
                        _ => apply(link, lanes),
                    }
                    *values = std::hint::black_box(at).cast::<[V; N]>().read();
                }
            }
        }
    }
}

impl<V: Vector<u32> + Words> Family<u32, V> for Integers {
    #[inline(always)]
    unsafe fn apply<const N: usize>(step: Step<u32>, values: &mut [V; N]) {
        // SAFETY: passed on from the caller.
        unsafe {
            match step.link {
                Link::Add => by_vector!(values, step, |a, b| a.add(b)),
                Link::Multiply => by_vector!(values, step, |a, b| a.multiply(b)),
                Link::Subtract => by_vector!(values, step, |a, b| a.subtract(b)),
                Link::SubtractFrom => by_vector!(values, step, |a, b| b.subtract(a)),
                Link::And => by_vector!(values, step, |a, b| a.and(b)),
                Link::Or => by_vector!(values, step, |a, b| a.or(b)),
                Link::Xor => by_vector!(values, step, |a, b| a.xor(b)),
                Link::ShiftLeft => by_vector!(values, step, |a, b| a.shift_left(b)),
                Link::ShiftRightLogical => {
                    by_vector!(values, step, |a, b| a.shift_right_logical(b))
                }
                Link::ShiftRightArithmetic => {
                    by_vector!(values, step, |a, b| a.shift_right_arithmetic(b))
                }
                _ => unreachable!("integers have no such link"),
            }
        }
    }
}

/// Lets waiting for memory overlap with computing.
#[inline(always)]
fn look_ahead<T, Block>(at: *const T) {
    for line in 0..size_of::<Block>() / CACHE_LINE {
        prefetch(at.wrapping_byte_add(LOOKAHEAD_BYTES + line * CACHE_LINE));
    }
}

/// The compiler vectorises the scalar code that the reference engine runs.
#[inline(always)]
fn apply(link: Link, lanes: &mut [f32]) {
    match link {
        Link::Logistic => {
            for x in lanes {
                *x = single::logistic(*x);
            }
        }
        _ => {
            let mut divisors = [MaybeUninit::<f32>::uninit(); BLOCK * MOST_LANES];
            let divisors = &mut divisors[..lanes.len()];
            for (divisor, &x) in divisors.iter_mut().zip(&*lanes) {
                divisor.write(single::tanh_divisor(x));
            }
            // Unseen, the two loops would be merged again.
            std::hint::black_box(&mut *divisors);
            for (divisor, x) in divisors.iter().zip(lanes) {
                // SAFETY: the loop before has written it.
                *x = single::tanh_from(*x, unsafe { divisor.assume_init() });
            }
        }
    }
}

#[cfg(test)]
mod tests;
