//! The registers of a tile program, and the elementwise functions that run between them.

use std::cell::Cell;
use std::ops::Range;

use dialect::ops::elementwise::ElementwiseOp;
use kernels::elementwise::{self, BinaryKernel, TernaryKernel, UnaryKernel};
use kernels::noise::Noise;
use kernels::simd::{Lanes, Link};
use kernels::tile::Reader;
use scalar::{Binary, Scalar, Unary};
use smallvec::SmallVec;

const ALIGNMENT: usize = 64;

#[derive(Clone, Copy)]
enum Kernel {
    Identity,
    Unary(UnaryKernel),
    Binary(BinaryKernel),
    Ternary(TernaryKernel),
    Noise(Noise, Scalar),
}

/// An elementwise op, resolved for its types and the instruction set.
#[derive(Clone, Copy)]
pub(super) struct Function {
    kernel: Kernel,
    result_size: u8,
    /// Roughly, in hundredths of a nanosecond for each element.
    cost: u8,
    /// How it can be part of a chain, with its first operand as the running value.
    link: Option<(Link, Lanes)>,
    /// For an op on half floats, their type, and what it does to their values as `f32`.
    widening: Option<(Scalar, Widening)>,
}

#[derive(Clone, Copy)]
pub(super) enum Widening {
    Unary(Unary),
    Binary(Binary),
    ToF32,
    FromF32,
}

impl Widening {
    fn of(op: &ElementwiseOp, operand: Scalar, result: Scalar) -> Option<(Scalar, Widening)> {
        let widening = match *op {
            // These work on the bits.
            ElementwiseOp::Unary(Unary::Abs | Unary::Negate | Unary::Conj)
            | ElementwiseOp::Binary(Binary::NextAfter) => return None,
            ElementwiseOp::Unary(op) => (result, Widening::Unary(op)),
            ElementwiseOp::Binary(op) => (result, Widening::Binary(op)),
            ElementwiseOp::Convert if result == Scalar::F32 => (operand, Widening::ToF32),
            ElementwiseOp::Convert if operand == Scalar::F32 => (result, Widening::FromF32),
            _ => return None,
        };
        Link::rounding_to(widening.0).and(Some(widening))
    }
}

impl Function {
    pub(super) fn of(op: &ElementwiseOp, operands: &[Scalar], result: Scalar) -> Option<Function> {
        let scalar = *operands.last()?;
        if operands
            .iter()
            .skip(usize::from(matches!(op, ElementwiseOp::Select)))
            .any(|&operand| operand != scalar)
        {
            return None;
        }
        let (kernel, gives) = match *op {
            ElementwiseOp::Unary(Unary::Abs) => {
                (Kernel::Unary(elementwise::unary(Unary::Abs, scalar)?), scalar.part())
            }
            ElementwiseOp::Unary(op) => (Kernel::Unary(elementwise::unary(op, scalar)?), scalar),
            ElementwiseOp::Binary(op) => (Kernel::Binary(elementwise::binary(op, scalar)?), scalar),
            ElementwiseOp::Test(predicate) => {
                (Kernel::Unary(elementwise::predicate(predicate, scalar)?), Scalar::I1)
            }
            ElementwiseOp::Compare(comparison) => {
                (Kernel::Binary(elementwise::compare(comparison, scalar)?), Scalar::I1)
            }
            ElementwiseOp::Select => (Kernel::Ternary(elementwise::select(scalar)?), scalar),
            ElementwiseOp::Clamp => (Kernel::Ternary(elementwise::clamp(scalar)?), scalar),
            ElementwiseOp::Fma => (Kernel::Ternary(elementwise::fma(scalar)?), scalar),
            ElementwiseOp::Complex => {
                (Kernel::Binary(elementwise::complex(scalar)?), scalar.complex()?)
            }
            ElementwiseOp::Convert => {
                (Kernel::Unary(elementwise::convert(scalar, result)?), result)
            }
            ElementwiseOp::ReducePrecision { exponent_bits, mantissa_bits } => (
                Kernel::Unary(elementwise::reduce_precision(scalar, exponent_bits, mantissa_bits)?),
                scalar,
            ),
            _ => return None,
        };
        let link = match *op {
            ElementwiseOp::Binary(op) => Link::of_binary(op, scalar),
            ElementwiseOp::Unary(op) => Link::of_unary(op, scalar),
            ElementwiseOp::Fma if !scalar.is_narrow_float() => Some(Link::MultiplyAdd),
            _ => None,
        };
        let is_cheap = match op {
            ElementwiseOp::Unary(op) => {
                matches!(op, Unary::Abs | Unary::Negate | Unary::Not | Unary::Square)
            }
            ElementwiseOp::Binary(op) => {
                !matches!(op, Binary::Divide | Binary::Remainder | Binary::Power | Binary::Atan2)
            }
            _ => true,
        };
        (gives == result).then_some(Function {
            kernel,
            result_size: result.size() as u8,
            link: link.zip(Lanes::of(scalar)),
            widening: Widening::of(op, scalar, result),
            cost: if is_cheap { 10 } else { 70 },
        })
    }

    pub(super) fn identity(scalar: Scalar) -> Function {
        Function {
            kernel: Kernel::Identity,
            result_size: scalar.size() as u8,
            cost: 5,
            link: None,
            widening: None,
        }
    }

    pub(super) fn noise(noise: Noise, scalar: Scalar) -> Option<Function> {
        let kernel = Noise::accepts(scalar).then_some(Kernel::Noise(noise, scalar))?;
        Some(Function { kernel, cost: 15, ..Function::identity(scalar) })
    }

    pub(super) fn link(&self) -> Option<(Link, Lanes)> {
        self.link
    }

    pub(super) fn widening(&self) -> Option<(Scalar, Widening)> {
        self.widening
    }

    pub(super) fn cost(&self) -> usize {
        self.cost.into()
    }

    pub(super) fn result_size(&self) -> usize {
        self.result_size.into()
    }

    #[inline]
    pub(super) fn run<'a>(&self, operand: impl Fn(usize) -> &'a [u8], out: &mut [u8]) {
        match &self.kernel {
            Kernel::Identity => out.copy_from_slice(operand(0)),
            Kernel::Unary(kernel) => kernel.run(operand(0), out),
            Kernel::Noise(noise, scalar) => noise.run(*scalar, operand(0), out),
            Kernel::Binary(kernel) => kernel.run(operand(0), operand(1), out),
            Kernel::Ternary(kernel) => kernel.run(operand(0), operand(1), operand(2), out),
        }
    }
}

/// What a register holds: a whole tile, or one element that stands for all of it.
#[derive(Clone, Copy)]
struct Held<'a> {
    /// `None` when the elements are in the register's own buffer.
    borrowed: Option<&'a [u8]>,
    bytes: usize,
    count: usize,
}

thread_local! {
    /// Kept from one tile program to the next, so that a loop allocates nothing.
    static BUFFERS: Cell<Vec<Vec<u8>>> = const { Cell::new(Vec::new()) };
}

pub(super) struct Registers<'a> {
    held: SmallVec<[Held<'a>; 8]>,
    buffers: Vec<Vec<u8>>,
}

fn aligned(buffer: &[u8]) -> usize {
    buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT
}

impl<'a> Registers<'a> {
    #[inline]
    pub(super) fn new(count: usize) -> Registers<'a> {
        let mut buffers = BUFFERS.take();
        if buffers.len() < count {
            buffers.resize(count, Vec::new());
        }
        Registers {
            held: SmallVec::from_elem(Held { borrowed: None, bytes: 0, count: 0 }, count),
            buffers,
        }
    }

    #[inline]
    pub(super) fn get(&self, register: usize) -> &[u8] {
        let Held { borrowed, bytes, .. } = self.held[register];
        borrowed
            .unwrap_or_else(|| &self.buffers[register][aligned(&self.buffers[register])..][..bytes])
    }

    #[inline]
    pub(super) fn count(&self, register: usize) -> usize {
        self.held[register].count
    }

    #[inline]
    pub(super) fn borrow(&mut self, register: usize, elements: &'a [u8], count: usize) {
        self.held[register] = Held { borrowed: Some(elements), bytes: elements.len(), count };
    }

    /// Has `fill` write `count` elements of `size` bytes. It may read every other register.
    #[inline]
    pub(super) fn write(
        &mut self,
        register: usize,
        size: usize,
        count: usize,
        fill: impl FnOnce(&Self, &mut [u8]),
    ) {
        let (mut buffer, bytes) = (std::mem::take(&mut self.buffers[register]), size * count);
        if buffer.len() < bytes + ALIGNMENT {
            buffer = vec![0; (bytes + ALIGNMENT).next_power_of_two()];
        }
        let start = aligned(&buffer);
        fill(self, &mut buffer[start..start + bytes]);
        self.buffers[register] = buffer;
        self.held[register] = Held { borrowed: None, bytes, count };
    }

    #[inline]
    pub(super) fn load(
        &mut self,
        register: usize,
        reader: &Reader,
        bytes: &'a [u8],
        offset: usize,
        tile: &Range<usize>,
    ) {
        match reader.borrow(bytes, offset, tile) {
            Some(elements) => self.borrow(
                register,
                elements,
                if elements.len() == reader.width() { 1 } else { tile.len() },
            ),
            None => self.write(register, reader.width(), tile.len(), |_, out| {
                reader.gather(bytes, offset, tile.start, out)
            }),
        }
    }

    #[inline]
    pub(super) fn apply(&mut self, function: &Function, operands: &[usize], target: usize) {
        let count = self.widest(operands);
        self.write(target, function.result_size(), count, |registers, out| {
            registers.compute(function, operands, out)
        });
    }

    /// The number of elements that a function of these registers gives.
    #[inline]
    pub(super) fn widest(&self, operands: &[usize]) -> usize {
        operands.iter().map(|&operand| self.count(operand)).max().unwrap_or(1)
    }

    #[inline]
    pub(super) fn compute(&self, function: &Function, operands: &[usize], out: &mut [u8]) {
        function.run(|index| self.get(operands[index]), out);
    }

    /// Fills `out` from a register, each of whose elements it gets equally often.
    #[inline]
    pub(super) fn spread(&self, register: usize, out: &mut [u8]) {
        match self.get(register) {
            elements if elements.len() == out.len() => out.copy_from_slice(elements),
            elements => {
                kernels::tile::repeat_each(elements.len() / self.count(register), elements, out)
            }
        }
    }

    /// Gives `target` the `count` elements that a single one in `register` stands for, unless it has them all itself.
    #[inline]
    pub(super) fn unfold(&mut self, register: usize, target: usize, size: usize, count: usize) {
        if self.count(register) != count {
            self.write(target, size, count, |registers, out| registers.spread(register, out));
        }
    }

    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.held.swap(a, b);
        self.buffers.swap(a, b);
    }
}

impl Drop for Registers<'_> {
    #[inline]
    fn drop(&mut self) {
        BUFFERS.set(std::mem::take(&mut self.buffers));
    }
}
