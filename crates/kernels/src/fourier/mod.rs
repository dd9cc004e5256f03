//! The discrete Fourier transform, of any length, computed in `f64` and rounded once.
//!
//! Vectors and threads only ever split the lines, and the method for a line depends on nothing but its length and its
//! axis. The FFT crates take their roots of unity from the platform's libm, so their bits differ between machines.

mod butterflies;
mod chirp;
mod lines;
mod pass;
mod plan;
mod point;
mod real;
mod split;
#[cfg(test)]
mod tests;

use num_complex::{Complex, Complex64};
use scalar::Scalar;

use self::lines::Lines;
use self::pass::{Extra, Pass};
use self::plan::Plan;
use crate::math::Float;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::{View, count};
use crate::{copy, parallel};

/// A transform over the last `rank` axes.
#[derive(Clone, Copy, Debug)]
pub struct Fourier {
    pub is_inverse: bool,
    /// The signal is real, and of the last axis of its spectrum only `n / 2 + 1` elements are kept.
    pub is_real: bool,
    pub rank: usize,
}

/// The type of a real number, or of each part of a complex one.
trait Part: Float + Send + Sync {}

impl Part for f32 {}
impl Part for f64 {}

/// A dense tensor around the axis that is transformed.
#[derive(Clone, Copy)]
struct Extent {
    outer: usize,
    length: usize,
    inner: usize,
}

impl Extent {
    /// The number of blocks, the number of lines in each, and where they are.
    fn lines(self) -> (usize, usize, Lines) {
        match self.inner {
            1 => (1, self.outer, Lines::rows(self.length, self.length)),
            inner => (self.outer, inner, Lines::columns(self.length, inner)),
        }
    }
}

/// A transform along one axis.
#[derive(Clone, Copy)]
struct Transform {
    level: Level,
    is_inverse: bool,
    extent: Extent,
}

impl Fourier {
    /// Fills the dense `result` of this shape. `scalar` is the operand's type, whose parts are `f32` or `f64`.
    pub fn run(
        &self,
        level: Level,
        scalar: Scalar,
        operand: View<'_>,
        shape: &[usize],
        result: &mut [u8],
    ) {
        if result.is_empty() {
            return;
        }
        let (width, axes) = (scalar.size(), operand.axes(0..operand.shape.len()));
        let gathered;
        let bytes = if crate::view::collapsed(&axes).is_some_and(|axis| axis.stride == 1) {
            &operand.bytes[operand.offset * width..][..count(&axes) * width]
        } else {
            gathered = copy::gathered(level, width, operand.bytes, operand.offset, &axes);
            gathered.get()
        };
        let run =
            if scalar.part() == Scalar::F32 { Self::dense::<f32> } else { Self::dense::<f64> };
        let (signal, spectrum) =
            if self.is_inverse { (shape, operand.shape) } else { (operand.shape, shape) };
        run(self, level, [signal, spectrum], bytes, result);
    }

    fn dense<T: Part>(&self, level: Level, shapes: [&[usize]; 2], from: &[u8], to: &mut [u8]) {
        let ([signal, spectrum], last) = (shapes, shapes[0].len() - 1);
        let along = |step: usize| {
            let axis = if self.is_inverse { last + 1 - self.rank + step } else { last - step };
            let (outer, inner) =
                (spectrum[..axis].iter().product(), spectrum[axis + 1..].iter().product());
            let extent = Extent { outer, length: signal[axis], inner };
            (Transform { level, is_inverse: self.is_inverse, extent }, self.is_real && axis == last)
        };
        if self.rank == 1 {
            return step::<T, T>(along(0), from, to);
        }
        let room = || Scratch::new::<Complex64>(spectrum.iter().product());
        let mut values = room();
        step::<T, f64>(along(0), from, values.get_mut());
        for middle in 1..self.rank - 1 {
            let before = std::mem::replace(&mut values, room());
            step::<f64, f64>(along(middle), before.get(), values.get_mut());
        }
        step::<f64, T>(along(self.rank - 1), values.get(), to);
    }
}

fn step<S: Part, T: Part>((transform, is_real): (Transform, bool), from: &[u8], to: &mut [u8]) {
    use bytemuck::{cast_slice, cast_slice_mut};
    match (is_real, transform.is_inverse) {
        (false, _) => transform.complex::<S, T>(cast_slice(from), cast_slice_mut(to)),
        (true, false) => real::forward::<S, T>(transform, cast_slice(from), cast_slice_mut(to)),
        (true, true) => real::inverse::<S, T>(transform, cast_slice(from), cast_slice_mut(to)),
    }
}

impl Transform {
    fn with_length(self, length: usize) -> Self {
        Self { extent: Extent { length, ..self.extent }, ..self }
    }

    /// Room for its elements.
    fn scratch(self) -> Scratch {
        let Extent { outer, length, inner } = self.extent;
        Scratch::new::<Complex64>((outer * inner).saturating_mul(length))
    }

    fn complex<S: Part, T: Part>(self, from: &[Complex<S>], to: &mut [Complex<T>]) {
        let Extent { length, inner, .. } = self.extent;
        match &*Plan::for_complex(length, inner == 1) {
            Plan::Direct(stages) => {
                let (blocks, count, lines) = self.extent.lines();
                let (level, is_inverse, extra) = (self.level, self.is_inverse, Extra::None);
                Pass { level, stages, is_inverse, extra, blocks, count }
                    .run(from, lines, to, lines);
            }
            Plan::Split(split) => split.run(self, from, to),
            Plan::Chirp(chirp) => chirp.run(self, from, to),
        }
    }

    /// Sets each element of `to`, which has rows of `length`, to the `value` of its row and its place there. Mark the
    /// closure `#[inline(always)]`.
    fn fill<T: Send>(self, to: &mut [T], length: usize, value: impl Fn(usize, usize) -> T + Sync) {
        parallel::for_each_chunk(to, 64, to.len(), &|start, mut rest| {
            let (mut row, mut first) = (start / length, start % length);
            while !rest.is_empty() {
                let run = rest.split_off_mut(..rest.len().min(length - first)).unwrap_or_default();
                self.level.vectorize(
                    #[inline(always)]
                    || {
                        for (at, out) in run.iter_mut().enumerate() {
                            *out = value(row, first + at);
                        }
                    },
                );
                (row, first) = (row + 1, 0);
            }
        });
    }
}
