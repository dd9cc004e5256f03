//! A chain of float ops, run on a block of values that stays in registers from the first op to the last.
//!
//! Each op still rounds on its own. A NaN stays one through all of them, so it is made canonical once, at the end.

use std::mem::MaybeUninit;

use scalar::Scalar;

use super::arithmetic::Arithmetic;
use super::{Accumulator, Isa, Level, Vector, multiversion, prefetch};
use crate::math::{Binary, Unary, single};
use crate::scratch::CACHE_LINE;

/// How many vectors share the cost of choosing an op.
const BLOCK: usize = 8;
const MOST_LANES: usize = 16;
/// The most places of a chain.
pub const MAX_PLACES: usize = 32;
/// How far ahead operands and the output are fetched: several blocks, to cover the latency of main memory.
const LOOKAHEAD_BYTES: usize = 3072;

/// What happens to the running value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It becomes the value in the place.
    Load,
    /// It is copied to the place, which is not an operand's.
    Keep,
    Add,
    Multiply,
    Subtract,
    SubtractFrom,
    Divide,
    DivideInto,
    Maximum,
    Minimum,
    /// It stays. The value in the place is a factor of the next link, which is one of these two.
    Factor,
    /// It is multiplied by the factor and the value in the place is added, with one rounding.
    MultiplyAdd,
    /// The factor times the value in the place is added to it, with one rounding.
    AddProduct,
    Square,
    Sqrt,
    /// This and the next take `f32`, and overwrite the place, which is not an operand's.
    Tanh,
    Logistic,
}

impl Link {
    pub fn of_binary(op: Binary, scalar: Scalar) -> Option<Link> {
        matches!(scalar, Scalar::F32 | Scalar::F64).then_some(match op {
            Binary::Add => Link::Add,
            Binary::Subtract => Link::Subtract,
            Binary::Multiply => Link::Multiply,
            Binary::Divide => Link::Divide,
            Binary::Maximum => Link::Maximum,
            Binary::Minimum => Link::Minimum,
            _ => return None,
        })
    }

    /// `exp` has none: it is faster in a long loop of its own.
    pub fn of_unary(op: Unary, scalar: Scalar) -> Option<Link> {
        match (op, scalar) {
            (Unary::Square, Scalar::F32 | Scalar::F64) => Some(Link::Square),
            (Unary::Sqrt, Scalar::F32 | Scalar::F64) => Some(Link::Sqrt),
            (Unary::Tanh, Scalar::F32) => Some(Link::Tanh),
            (Unary::Logistic, Scalar::F32) => Some(Link::Logistic),
            _ => None,
        }
    }

    /// The link that gives the same result when the running value is the op's other operand.
    pub fn reversed(self) -> Link {
        match self {
            Link::Subtract => Link::SubtractFrom,
            Link::SubtractFrom => Link::Subtract,
            Link::Divide => Link::DivideInto,
            Link::DivideInto => Link::Divide,
            other => other,
        }
    }
}

type Kernel = fn(&Chain, &[&[u8]], &mut [u8]);

/// Links, each with the place that it reads or writes. The first places are the operands; the others start as zeros.
pub struct Chain {
    links: Vec<(Link, u8)>,
    places: usize,
    kernel: Kernel,
}

impl Chain {
    /// The elements are `f32` or `f64`, as `size` says.
    pub fn new(level: Level, size: usize, links: &[(Link, usize)]) -> Chain {
        let places = links.iter().map(|&(_, place)| place + 1).max().unwrap_or(0);
        assert!(places <= MAX_PLACES);
        Chain {
            links: links.iter().map(|&(link, place)| (link, place as u8)).collect(),
            places,
            kernel: if size == size_of::<f32>() { singles(level) } else { doubles(level) },
        }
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
        unsafe { run::<f32, <Target as Isa>::F32>(chain, operands, bytemuck::cast_slice_mut(out)) }
    }
}

multiversion! {
    fn doubles(chain: &Chain, operands: &[&[u8]], out: &mut [u8]) {
        // SAFETY: as for `singles`.
        unsafe { run::<f64, <Target as Isa>::F64>(chain, operands, bytemuck::cast_slice_mut(out)) }
    }
}

/// Where the current block of a place is.
#[derive(Clone, Copy)]
struct Cursor<T> {
    at: *mut T,
    /// Only an operand of full length moves on from block to block, and is never written.
    moves: bool,
}

/// # Safety
/// The processor has the instruction set of `V`.
#[inline(always)]
unsafe fn run<T: Accumulator, V: Vector<T> + Arithmetic>(
    chain: &Chain,
    operands: &[&[u8]],
    out: &mut [T],
) {
    let mut room = [MaybeUninit::<[V; BLOCK]>::uninit(); MAX_PLACES];
    let mut cursors = [MaybeUninit::<Cursor<T>>::uninit(); MAX_PLACES];
    for (place, (room, cursor)) in room.iter_mut().zip(&mut cursors).take(chain.places).enumerate()
    {
        let operand: Option<&[T]> = operands.get(place).map(|bytes| bytemuck::cast_slice(bytes));
        cursor.write(match operand {
            Some(whole) if whole.len() != 1 => {
                assert_eq!(whole.len(), out.len());
                Cursor { at: whole.as_ptr().cast_mut(), moves: true }
            }
            _ => {
                // SAFETY: the caller vouches for the instruction set.
                let value = unsafe { V::splat(operand.map_or(T::zeroed(), |only| only[0])) };
                Cursor { at: room.write([value; BLOCK]).as_mut_ptr().cast(), moves: false }
            }
        });
    }
    // SAFETY: so many have just been written.
    let cursors = unsafe { cursors[..chain.places].assume_init_mut() };
    let mut blocks = out.chunks_exact_mut(BLOCK * V::LANES);
    for out in &mut blocks {
        // SAFETY: each cursor is at a whole block: its own, or the part of an operand that goes with `out`.
        unsafe { block::<T, V, BLOCK>(&chain.links, cursors, out) };
    }
    for out in blocks.into_remainder().chunks_mut(V::LANES) {
        // SAFETY: likewise for these lanes.
        unsafe { block::<T, V, 1>(&chain.links, cursors, out) };
    }
}

/// # Safety
/// As for `run`. `out` has `N` vectors, or up to one; each link has a cursor, and as many elements lie at each.
#[inline(always)]
unsafe fn block<T: Accumulator, V: Vector<T> + Arithmetic, const N: usize>(
    links: &[(Link, u8)],
    cursors: &mut [Cursor<T>],
    out: &mut [T],
) {
    // SAFETY: every access is to the elements that the caller vouches for, and a vector is an array of its lanes.
    unsafe {
        let mut values = [V::splat(T::zeroed()); N];
        let mut factor = out.as_mut_ptr();
        for &(link, place) in links {
            let Cursor { at, moves } = *cursors.get_unchecked(usize::from(place));
            macro_rules! by_vector {
                (|$value:pat_param, $operand:ident| $result:expr) => {
                    by_vector!(|$value, $operand in at| $result)
                };
                (|$value:pat_param $(, $operand:ident in $from:ident)*| $result:expr) => {
                    for (_index, place) in values.iter_mut().enumerate() {
                        let $value = *place;
                        $(let $operand = match N {
                            1 => V::load_first($from, out.len()),
                            _ => V::load($from.add(_index * V::LANES)),
                        };)*
                        *place = $result;
                    }
                };
            }
            match link {
                Link::Load => by_vector!(|_, operand| operand),
                Link::Keep => {
                    assert!(!moves);
                    at.cast::<[V; N]>().write(values);
                }
                Link::Add => by_vector!(|value, operand| value.add(operand)),
                Link::Multiply => by_vector!(|value, operand| value.multiply(operand)),
                Link::Subtract => by_vector!(|value, operand| value.subtract(operand)),
                Link::SubtractFrom => by_vector!(|value, operand| operand.subtract(value)),
                Link::Divide => by_vector!(|value, operand| value.divide(operand)),
                Link::DivideInto => by_vector!(|value, operand| operand.divide(value)),
                Link::Maximum => by_vector!(|value, operand| value.maximum(operand)),
                Link::Minimum => by_vector!(|value, operand| value.minimum(operand)),
                Link::Factor => factor = at,
                Link::MultiplyAdd => by_vector!(|a, b in factor, c in at| c.add_product(a, b)),
                Link::AddProduct => by_vector!(|c, a in factor, b in at| c.add_product(a, b)),
                Link::Square => by_vector!(|value| value.multiply(value)),
                Link::Sqrt => by_vector!(|value| value.sqrt()),
                Link::Logistic | Link::Tanh => {
                    assert!(!moves && size_of::<T>() == size_of::<f32>());
                    // Through memory, so that these functions have all the registers.
                    at.cast::<[V; N]>().write(values);
                    let at = std::hint::black_box(at);
                    apply(link, std::slice::from_raw_parts_mut(at.cast(), N * V::LANES));
                    values = std::hint::black_box(at).cast::<[V; N]>().read();
                }
            }
        }
        for (index, value) in values.iter().enumerate() {
            match N {
                1 => value.canonical().store_first(out.as_mut_ptr(), out.len()),
                _ => value.canonical().store(out.as_mut_ptr().add(index * V::LANES)),
            }
        }
        look_ahead::<T, [V; N]>(out.as_ptr());
        for cursor in cursors.iter_mut().filter(|cursor| cursor.moves) {
            look_ahead::<T, [V; N]>(cursor.at);
            cursor.at = cursor.at.add(out.len());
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
mod tests {
    use super::Link::*;
    use super::*;
    use crate::math::Native;

    fn assert_gives(links: &[(Link, usize)], operands: &[&[f32]], expected: impl Fn(usize) -> f32) {
        let length = operands[0].len();
        let expected: Vec<u32> = (0..length).map(|at| expected(at).canonical().to_bits()).collect();
        let operands: Vec<&[u8]> = operands.iter().copied().map(bytemuck::cast_slice).collect();
        for level in Level::supported() {
            let mut out = vec![0_u32; length];
            Chain::new(level, 4, links).run(&operands, bytemuck::cast_slice_mut(&mut out));
            assert_eq!(out, expected, "{level:?} {links:?}");
        }
    }

    #[test]
    fn a_chain_rounds_each_op_and_gives_the_canonical_nan_on_every_level() {
        for length in [1, 7, 64, 300] {
            let a: Vec<f32> = (0..length).map(|at| at as f32 * 0.37 - 9.0).collect();
            let b: Vec<f32> = a.iter().map(|a| 1.0 / (a + 20.0)).collect();
            #[rustfmt::skip]
            let links = [
                (Load, 0), (Multiply, 1), (Keep, 3), (Add, 2), (Divide, 1), (Subtract, 0), (SubtractFrom, 1),
                (DivideInto, 2), (Sqrt, 0), (Square, 0), (Add, 3),
            ];
            assert_gives(&links, &[&a, &b, &[0.3]], |at| {
                let (a, b) = (a[at], b[at]);
                let root = (0.3 / (b - ((a * b + 0.3) / b - a))).sqrt();
                root * root + a * b
            });
        }
    }

    #[test]
    fn each_link_gives_the_bits_of_its_op_on_edge_values() {
        let edges = [0.0, 1e-42, 0.4, 1.5, 95.0, f32::INFINITY, f32::from_bits(0x7F80_0001)];
        let edges: Vec<f32> = edges.iter().flat_map(|&x| [x, -x]).collect();
        let (a, b): (Vec<f32>, Vec<f32>) =
            edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).unzip();
        for op in [Binary::Maximum, Binary::Minimum, Binary::Subtract, Binary::Divide] {
            let link = Link::of_binary(op, Scalar::F32).unwrap();
            for links in [[(Load, 0), (link, 1)], [(Load, 1), (link.reversed(), 0)]] {
                assert_gives(&links, &[&a, &b], |at| f32::binary(op, 32, a[at], b[at]));
            }
        }
        let c: Vec<f32> = a.iter().zip(&b).map(|(a, b)| -(a * b)).collect();
        for links in
            [[(Load, 0), (Factor, 1), (MultiplyAdd, 2)], [(Load, 2), (Factor, 0), (AddProduct, 1)]]
        {
            assert_gives(&links, &[&a, &b, &c], |at| a[at].mul_add(b[at], c[at]));
        }
        for op in [Unary::Sqrt, Unary::Tanh, Unary::Logistic] {
            let link = Link::of_unary(op, Scalar::F32).unwrap();
            assert_gives(&[(Load, 0), (link, 1)], &[&a], |at| f32::unary(op, 32, a[at]));
        }
    }
}
