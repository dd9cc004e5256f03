//! Which input pixel each tap of the kernel meets, for each output pixel.

use std::ops::Range;

use crate::view::PerAxis;

/// A line with so many pixels fills a vector.
const LONG_LINE: usize = 16;

/// One spatial dimension of a convolution.
#[derive(Clone, Copy, Debug)]
pub struct Spatial {
    pub input_dimension: usize,
    pub kernel_dimension: usize,
    pub output_dimension: usize,
    pub stride: usize,
    pub padding_low: i64,
    pub lhs_dilation: usize,
    pub rhs_dilation: usize,
    /// Flips the kernel; the terms stay in the order of the input.
    pub reversed: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Dimension {
    pub inputs: usize,
    pub taps: usize,
    pub outputs: usize,
    stride: isize,
    /// Where tap 0 of output 0 falls in the dilated input.
    pub origin: isize,
    pub tap_step: isize,
    dilation: usize,
}

impl Dimension {
    const SINGLE: Self =
        Self { inputs: 1, taps: 1, outputs: 1, stride: 1, origin: 0, tap_step: 1, dilation: 1 };

    /// How many positions the taps of all outputs reach over, with a stride of one.
    pub(super) fn span(&self) -> usize {
        (self.taps - 1).saturating_mul(self.tap_step as usize).saturating_add(self.outputs)
    }

    /// Where a tap falls in the dilated input. Only steps that are never taken can wrap.
    #[inline(always)]
    fn position(&self, output: usize, tap: usize) -> isize {
        let window = self.origin.wrapping_add(self.stride.wrapping_mul(output as isize));
        window.wrapping_add(self.tap_step.wrapping_mul(tap as isize))
    }

    /// The input at a position, unless that is padding or a hole.
    #[inline(always)]
    fn input(&self, position: isize) -> Option<usize> {
        let position = usize::try_from(position).ok()?;
        let input = match self.dilation {
            1 => position,
            dilation => position.is_multiple_of(dilation).then(|| position / dilation)?,
        };
        (input < self.inputs).then_some(input)
    }
}

pub(super) struct Geometry {
    outer: PerAxis<Dimension>,
    last: Dimension,
}

/// An output pixel, or a tap of the kernel, as an index in each dimension.
#[derive(Clone)]
pub(super) struct Point {
    image: usize,
    outer: PerAxis<usize>,
    last: usize,
}

impl Geometry {
    pub(super) fn new(
        spatial: &[Spatial],
        input: &[usize],
        kernel: &[usize],
        output: &[usize],
    ) -> Self {
        let dimension = |spatial: &Spatial| Dimension {
            inputs: input[spatial.input_dimension],
            taps: kernel[spatial.kernel_dimension],
            outputs: output[spatial.output_dimension],
            stride: spatial.stride as isize,
            origin: (spatial.padding_low as isize).wrapping_neg(),
            tap_step: spatial.rhs_dilation as isize,
            dilation: spatial.lhs_dilation,
        };
        let mut outer: PerAxis<Dimension> = spatial.iter().map(dimension).collect();
        let last = outer.pop().unwrap_or(Dimension::SINGLE);
        Self { outer, last }
    }

    /// The output pixels of one image.
    pub(super) fn outputs(&self) -> usize {
        self.outer.iter().map(|dimension| dimension.outputs).product::<usize>() * self.last.outputs
    }

    /// Whether each output pixel meets just the input pixel with the same number.
    pub(super) fn is_pointwise(&self) -> bool {
        self.outer.iter().chain([&self.last]).all(|it| {
            (it.taps, it.stride, it.origin, it.dilation, it.outputs) == (1, 1, 0, 1, it.inputs)
        })
    }

    pub(super) fn last(&self) -> &Dimension {
        &self.last
    }

    /// Whether neighbouring outputs meet neighbouring inputs, in lines that are long and not mostly padding.
    pub(super) fn slides_along_lines(&self) -> bool {
        let last = &self.last;
        (last.stride, last.dilation) == (1, 1)
            && last.outputs >= LONG_LINE
            && last.span() / 4 < last.inputs
    }

    /// Visits the number of the input line that each line of taps meets for an output pixel, or `None` for zeros.
    pub(super) fn for_each_line(&self, output: usize, mut visit: impl FnMut(Option<usize>)) {
        let (output, mut tap) = (self.output(output), self.tap(0));
        while tap.image == 0 {
            visit(self.line(&output, &tap));
            self.next_line(&mut tap, |dimension| dimension.taps);
        }
    }

    pub(super) fn taps(&self) -> usize {
        self.outer.iter().map(|dimension| dimension.taps).product::<usize>() * self.last.taps
    }

    /// The output pixel with this number; numbers run on from one image to the next.
    pub(super) fn output(&self, number: usize) -> Point {
        self.point(number, |dimension| dimension.outputs)
    }

    pub(super) fn tap(&self, number: usize) -> Point {
        self.point(number, |dimension| dimension.taps)
    }

    fn point(&self, number: usize, size: impl Fn(&Dimension) -> usize) -> Point {
        let (last, mut rest) = (number % size(&self.last), number / size(&self.last));
        let mut outer = PerAxis::from_elem(0, self.outer.len());
        for (index, dimension) in outer.iter_mut().zip(&self.outer).rev() {
            (*index, rest) = (rest % size(dimension), rest / size(dimension));
        }
        Point { image: rest, outer, last }
    }

    /// How many outputs, from this one on, meet the same pattern of pixels, and by how many pixels it moves each time.
    #[inline(always)]
    pub(super) fn alike(&self, output: &Point) -> (usize, usize) {
        let last = &self.last;
        match [0, last.taps - 1].map(|tap| last.input(last.position(output.last, tap))) {
            [Some(_), Some(end)] if last.dilation == 1 => {
                let (room, step) = (last.inputs - 1 - end, last.stride as usize);
                ((room / step + 1).min(last.outputs - output.last), step)
            }
            _ => (1, 0),
        }
    }

    /// Moves on by `count` outputs, at most to the start of the next line.
    #[inline(always)]
    pub(super) fn advance(&self, output: &mut Point, count: usize) {
        output.last += count;
        if output.last == self.last.outputs {
            self.next_line(output, |dimension| dimension.outputs);
        }
    }

    #[inline(always)]
    fn next_line(&self, point: &mut Point, size: impl Fn(&Dimension) -> usize) {
        point.last = 0;
        for (index, dimension) in point.outer.iter_mut().zip(&self.outer).rev() {
            *index += 1;
            if *index < size(dimension) {
                return;
            }
            *index = 0;
        }
        point.image += 1;
    }

    /// The number of the input line that a tap meets, unless the whole line is zeros.
    #[inline(always)]
    fn line(&self, output: &Point, tap: &Point) -> Option<usize> {
        let mut line = output.image;
        for ((dimension, &output), &tap) in self.outer.iter().zip(&output.outer).zip(&tap.outer) {
            line = line * dimension.inputs + dimension.input(dimension.position(output, tap))?;
        }
        Some(line)
    }

    /// Walks over the taps `taps`, of which `first` is the first. `visit` gets runs of taps, each with the number of
    /// the first of as many consecutive input pixels, or with `None` where they meet zeros. Unless it `joins`, a run
    /// of pixels is one tap long.
    #[inline(always)]
    pub(super) fn for_each_run(
        &self,
        output: &Point,
        first: &Point,
        taps: Range<usize>,
        joins: bool,
        mut visit: impl FnMut(Range<usize>, Option<usize>),
    ) {
        let last = &self.last;
        let mut tap = Point { outer: PerAxis::from_slice(&first.outer), ..*first };
        let mut number = taps.start;
        while number < taps.end {
            let end = taps.end.min(number + last.taps - tap.last);
            let line = self.line(output, &tap);
            let mut position = last.position(output.last, tap.last);
            while number < end {
                let input = line.and_then(|_| last.input(position));
                let len = match (line, input) {
                    (None, _) => end - number,
                    (_, Some(input)) if joins && last.tap_step == 1 && last.dilation == 1 => {
                        (end - number).min(last.inputs - input)
                    }
                    _ => 1,
                };
                visit(
                    number..number + len,
                    line.zip(input).map(|(line, input)| line * last.inputs + input),
                );
                (number, position) =
                    (number + len, position.wrapping_add(last.tap_step.wrapping_mul(len as isize)));
            }
            self.next_line(&mut tap, |dimension| dimension.taps);
        }
    }
}
