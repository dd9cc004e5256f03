//! A chain of float arithmetic, run on a block of values that stays in registers from the first op to the last.
//!
//! Each op still rounds on its own. A NaN stays one through all of them, so it is made canonical once, at the end.

use scalar::Scalar;
use smallvec::SmallVec;

use super::{Accumulator, Isa, Level, Vector, multiversion};

/// How many vectors share the cost of choosing an op.
const BLOCK: usize = 8;

/// What happens to the running value. Each of the first six takes the next operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Add,
    Multiply,
    Subtract,
    SubtractFrom,
    Divide,
    DivideInto,
    Square,
    Sqrt,
}

impl Link {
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

    fn takes_operand(self) -> bool {
        !matches!(self, Link::Square | Link::Sqrt)
    }
}

/// Takes the links; the first value and then the links' operands, each as long as the output or a single element; and
/// the output.
pub type ChainKernel = fn(&[Link], &[&[u8]], &mut [u8]);

pub fn chain_kernel(level: Level, scalar: Scalar) -> Option<ChainKernel> {
    match scalar {
        Scalar::F32 => Some(singles(level)),
        Scalar::F64 => Some(doubles(level)),
        _ => None,
    }
}

multiversion! {
    fn singles(links: &[Link], operands: &[&[u8]], out: &mut [u8]) {
        // SAFETY: this version is chosen only where the processor has the instructions of `Target`.
        unsafe { run::<f32, <Target as Isa>::F32>(links, operands, bytemuck::cast_slice_mut(out)) }
    }
}

multiversion! {
    fn doubles(links: &[Link], operands: &[&[u8]], out: &mut [u8]) {
        // SAFETY: as for `singles`.
        unsafe { run::<f64, <Target as Isa>::F64>(links, operands, bytemuck::cast_slice_mut(out)) }
    }
}

/// A vector of floats. Every method needs the instruction set of its type.
pub(crate) trait Arithmetic: Copy {
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn subtract(self, other: Self) -> Self;
    unsafe fn multiply(self, other: Self) -> Self;
    unsafe fn divide(self, other: Self) -> Self;
    unsafe fn sqrt(self) -> Self;
}

macro_rules! arithmetic {
    ([$($generics:tt)*] $vector:ty, $add:expr, $subtract:expr, $multiply:expr, $divide:expr, $sqrt:expr) => {
        impl<$($generics)*> Arithmetic for $vector {
            arithmetic!(@method add(self, other) $add);
            arithmetic!(@method subtract(self, other) $subtract);
            arithmetic!(@method multiply(self, other) $multiply);
            arithmetic!(@method divide(self, other) $divide);
            arithmetic!(@method sqrt(self) $sqrt);
        }
    };
    (@method $name:ident($own:ident $(, $other:ident)?) $function:expr) => {
        #[inline(always)]
        #[allow(unused_unsafe)]
        unsafe fn $name($own $(, $other: Self)?) -> Self {
            // SAFETY: the caller vouches for the instruction set.
            unsafe { $function($own $(, $other)?) }
        }
    };
}

macro_rules! portable {
    ($($float:ty),*) => {$(
        arithmetic!(
            [const N: usize] [$float; N],
            by_lane(|a, b| a + b), by_lane(|a, b| a - b), by_lane(|a, b| a * b), by_lane(|a, b| a / b),
            |lanes: Self| lanes.map(<$float>::sqrt)
        );
    )*};
}

#[inline(always)]
fn by_lane<T: Copy, const N: usize>(op: impl Fn(T, T) -> T) -> impl Fn([T; N], [T; N]) -> [T; N] {
    move |a, b| std::array::from_fn(|lane| op(a[lane], b[lane]))
}

portable!(f32, f64);

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::Arithmetic;

    arithmetic!([] __m256, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps, _mm256_sqrt_ps);
    arithmetic!([] __m256d, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, _mm256_div_pd, _mm256_sqrt_pd);
    arithmetic!([] __m512, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_div_ps, _mm512_sqrt_ps);
    arithmetic!([] __m512d, _mm512_add_pd, _mm512_sub_pd, _mm512_mul_pd, _mm512_div_pd, _mm512_sqrt_pd);
}

/// # Safety
/// The processor has the instruction set of `V`.
#[inline(always)]
unsafe fn run<T: Accumulator, V: Vector<T> + Arithmetic>(
    links: &[Link],
    operands: &[&[u8]],
    out: &mut [T],
) {
    let operands: SmallVec<[&[T]; 16]> =
        operands.iter().map(|operand| bytemuck::cast_slice(operand)).collect();
    assert!(operands.iter().all(|operand| operand.len() == 1 || operand.len() == out.len()));
    assert_eq!(operands.len(), 1 + links.iter().filter(|link| link.takes_operand()).count());
    let whole = out.len() - out.len() % (BLOCK * V::LANES);
    for start in (0..whole).step_by(BLOCK * V::LANES) {
        // SAFETY: the block lies inside the output, and so inside each operand that is not a single element.
        unsafe { block::<T, V, BLOCK>(links, &operands, out, start, V::LANES) };
    }
    for start in (whole..out.len()).step_by(V::LANES) {
        let lanes = V::LANES.min(out.len() - start);
        // SAFETY: likewise for these lanes.
        unsafe { block::<T, V, 1>(links, &operands, out, start, lanes) };
    }
}

/// # Safety
/// As for `run`. `N` vectors from `start` on lie inside the output and the whole operands; a lone vector may have
/// fewer `lanes`.
#[inline(always)]
unsafe fn block<T: Accumulator, V: Vector<T> + Arithmetic, const N: usize>(
    links: &[Link],
    operands: &[&[T]],
    out: &mut [T],
    start: usize,
    lanes: usize,
) {
    // SAFETY: every access is to the elements that the caller vouches for.
    unsafe {
        let (mut values, mut next) = ([V::splat(T::zeroed()); N], 0);
        macro_rules! with_operand {
            (|$value:pat_param, $operand:ident| $result:expr) => {{
                if let [only] = *operands[next] {
                    let $operand = V::splat(only);
                    for place in &mut values {
                        let $value = *place;
                        *place = $result;
                    }
                } else {
                    let mut from = operands[next].as_ptr().add(start);
                    for place in &mut values {
                        let ($value, $operand) = (
                            *place,
                            if N > 1 { V::load(from) } else { V::load_first(from, lanes) },
                        );
                        (*place, from) = ($result, from.wrapping_add(V::LANES));
                    }
                }
                next += 1;
            }};
        }
        with_operand!(|_, operand| operand);
        for link in links {
            match link {
                Link::Add => with_operand!(|value, operand| value.add(operand)),
                Link::Multiply => with_operand!(|value, operand| value.multiply(operand)),
                Link::Subtract => with_operand!(|value, operand| value.subtract(operand)),
                Link::SubtractFrom => with_operand!(|value, operand| operand.subtract(value)),
                Link::Divide => with_operand!(|value, operand| value.divide(operand)),
                Link::DivideInto => with_operand!(|value, operand| operand.divide(value)),
                Link::Square => {
                    for place in &mut values {
                        *place = place.multiply(*place);
                    }
                }
                Link::Sqrt => {
                    for place in &mut values {
                        *place = place.sqrt();
                    }
                }
            }
        }
        let mut to = out.as_mut_ptr().add(start);
        for value in &values {
            if N > 1 {
                value.canonical().store(to)
            } else {
                value.canonical().store_first(to, lanes)
            }
            to = to.wrapping_add(V::LANES);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_rounds_each_op_and_gives_the_canonical_nan_on_every_level() {
        use Link::*;
        for length in [1, 7, 64, 300] {
            let a: Vec<f32> = (0..length).map(|at| at as f32 * 0.37 - 9.0).collect();
            let b: Vec<f32> = a.iter().map(|a| 1.0 / (a + 20.0)).collect();
            let expected = a.iter().zip(&b).map(|(&a, &b)| {
                let root = (0.3 / (b - ((a * b + 0.3) / b - a))).sqrt();
                if root.is_nan() { 0x7FC0_0000 } else { (root * root).to_bits() }
            });
            let expected: Vec<u32> = expected.collect();
            let operands = [&a[..], &b, &[0.3], &b, &a, &b, &[0.3]].map(bytemuck::cast_slice);
            for level in Level::supported() {
                let mut out = vec![0_u32; length];
                let links =
                    [Multiply, Add, Divide, Subtract, SubtractFrom, DivideInto, Sqrt, Square];
                chain_kernel(level, Scalar::F32).unwrap()(
                    &links,
                    &operands,
                    bytemuck::cast_slice_mut(&mut out),
                );
                assert_eq!(out, expected);
            }
        }
    }
}
