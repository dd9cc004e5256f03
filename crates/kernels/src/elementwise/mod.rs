//! The elementwise ops over slices, for the fast engine. Each gives the bits of [`crate::math`].
//!
//! A kernel is looked up once and then run on bytes that are aligned for their element type.
//! The length of `out` sets the number of elements. Any operand of a binary or ternary kernel may
//! be a single element instead, which then stands for all.

mod arithmetic;
mod convert;
mod division;
mod loops;
#[cfg(test)]
mod tests;

use scalar::Scalar;

use crate::math::{Binary, Comparison, Predicate, Unary};
use crate::simd::Level;

/// The kernel of a unary op, where the op accepts the type. `abs` of complex numbers writes reals.
pub fn unary(op: Unary, scalar: Scalar) -> Option<UnaryKernel> {
    op.accepts(scalar).then(|| arithmetic::unary(Level::best(), op, scalar))
}

/// The kernel of a binary op, where the op accepts the type.
pub fn binary(op: Binary, scalar: Scalar) -> Option<BinaryKernel> {
    op.accepts(scalar).then(|| arithmetic::binary(Level::best(), op, scalar))
}

/// A kernel that writes booleans, where the predicate accepts the type.
pub fn predicate(predicate: Predicate, scalar: Scalar) -> Option<UnaryKernel> {
    predicate.accepts(scalar).then(|| arithmetic::predicate(Level::best(), predicate, scalar))
}

/// A kernel that writes booleans.
pub fn compare(comparison: Comparison, scalar: Scalar) -> Option<BinaryKernel> {
    Some(arithmetic::compare(Level::best(), comparison, scalar))
}

/// A kernel whose operands are the booleans, the values where they are true, and those where they are false.
pub fn select(scalar: Scalar) -> Option<TernaryKernel> {
    Some(arithmetic::select(Level::best(), scalar))
}

/// A kernel whose operands are the minimum, the values and the maximum.
pub fn clamp(scalar: Scalar) -> Option<TernaryKernel> {
    Some(arithmetic::clamp(Level::best(), scalar))
}

/// A kernel that gives `a * b + c` rounded once, where the type is a float.
pub fn fma(scalar: Scalar) -> Option<TernaryKernel> {
    scalar.is_float().then(|| arithmetic::fma(Level::best(), scalar))
}

/// A kernel that makes complex numbers of their real and imaginary parts, which are of this type.
pub fn complex(part: Scalar) -> Option<BinaryKernel> {
    Some(convert::complex(Level::best(), part, part.complex()?))
}

/// The kernel that converts between two types.
pub fn convert(from: Scalar, to: Scalar) -> Option<UnaryKernel> {
    Some(convert::kernel(Level::best(), from, to))
}

/// The kernel that rounds a float type to a format with fewer bits.
pub fn reduce_precision(
    scalar: Scalar,
    exponent_bits: u32,
    mantissa_bits: u32,
) -> Option<UnaryKernel> {
    scalar
        .is_float()
        .then(|| convert::reduce_precision(Level::best(), scalar, exponent_bits, mantissa_bits))
}

pub type UnaryKernel = Kernel<1>;
pub type BinaryKernel = Kernel<2>;
pub type TernaryKernel = Kernel<3>;

/// An op on `N` operands, resolved for its types and the instruction set.
#[derive(Clone, Copy, Debug)]
pub struct Kernel<const N: usize> {
    /// Takes each operand to the type that `main` works in.
    before: Option<Stage<1>>,
    main: Stage<N>,
    /// Takes what `main` wrote to the result's type.
    after: Option<Stage<1>>,
}

/// One loop over the elements.
#[derive(Clone, Copy, Debug)]
struct Stage<const N: usize> {
    run: Loop<N>,
    setting: Setting,
}

type Loop<const N: usize> = fn(&Setting, [&[u8]; N], &mut [u8]);

/// What a loop reads at run time, because it was not compiled for it.
#[derive(Clone, Copy, Debug)]
struct Setting {
    from: Scalar,
    to: Scalar,
    function: Function,
}

#[derive(Clone, Copy, Debug)]
enum Function {
    /// The loop knows.
    Fixed,
    Unary(Unary),
    Binary(Binary),
    Predicate(Predicate),
    Compare(Comparison),
    ReducePrecision {
        exponent_bits: u32,
        mantissa_bits: u32,
    },
}

impl<const N: usize> Stage<N> {
    fn new(run: Loop<N>, from: Scalar, to: Scalar, function: Function) -> Self {
        Self { run, setting: Setting { from, to, function } }
    }

    #[inline]
    fn run(&self, operands: [&[u8]; N], out: &mut [u8]) {
        (self.run)(&self.setting, operands, out);
    }
}

impl<const N: usize> From<Stage<N>> for Kernel<N> {
    fn from(main: Stage<N>) -> Self {
        Self { before: None, main, after: None }
    }
}

impl Kernel<1> {
    #[inline]
    pub fn run(&self, x: &[u8], out: &mut [u8]) {
        self.apply([x], out);
    }
}

impl Kernel<2> {
    /// The op and the type, if the kernel is that op alone.
    pub(crate) fn operation(&self) -> Option<(Binary, Scalar)> {
        match (self.before, self.main.setting) {
            (None, Setting { function: Function::Binary(op), from, .. }) => Some((op, from)),
            _ => None,
        }
    }

    #[inline]
    pub fn run(&self, a: &[u8], b: &[u8], out: &mut [u8]) {
        self.apply([a, b], out);
    }
}

impl Kernel<3> {
    #[inline]
    pub fn run(&self, a: &[u8], b: &[u8], c: &[u8], out: &mut [u8]) {
        self.apply([a, b, c], out);
    }
}

/// Room for the elements that are between two stages.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Buffer<const BYTES: usize>([u8; BYTES]);

impl<const N: usize> Kernel<N> {
    #[inline]
    fn apply(&self, operands: [&[u8]; N], out: &mut [u8]) {
        match &self.before {
            _ if out.is_empty() => {}
            None => self.main.run(operands, out),
            // Clearing large buffers would cost more than a few elements do.
            Some(before) if out.len() <= 16 => self.apply_in_stages::<64>(before, operands, out),
            Some(before) => self.apply_in_stages::<1024>(before, operands, out),
        }
    }

    fn apply_in_stages<const BUFFER_BYTES: usize>(
        &self,
        before: &Stage<1>,
        operands: [&[u8]; N],
        out: &mut [u8],
    ) {
        let (operand_size, wide_size) = (before.setting.from.size(), before.setting.to.size());
        let out_size = self.after.map_or(self.main.setting.to, |after| after.setting.to).size();
        let step = BUFFER_BYTES / wide_size;
        let (mut buffers, mut result) = ([Buffer([0; BUFFER_BYTES]); N], Buffer([0; BUFFER_BYTES]));
        for (index, out) in out.chunks_mut(step * out_size).enumerate() {
            let count = out.len() / out_size;
            let mut widened: [&[u8]; N] = [&[]; N];
            for ((operand, buffer), widened) in operands.iter().zip(&mut buffers).zip(&mut widened)
            {
                let (start, count) =
                    if operand.len() == operand_size { (0, 1) } else { (index * step, count) };
                let buffer = &mut buffer.0[..count * wide_size];
                before.run([&operand[start * operand_size..][..count * operand_size]], buffer);
                *widened = buffer;
            }
            if let Some(after) = &self.after {
                let result = &mut result.0[..count * wide_size];
                self.main.run(widened, result);
                after.run([result], out);
            } else {
                self.main.run(widened, out);
            }
        }
    }
}
