//! Values as a plan refers to them. Broadcasts, slices, transposes and most reshapes only change the view.

use dialect::ops::layout::Kept;
use kernels::tile::Reader;
use kernels::view::{PerAxis, View, row_major};
use scalar::Scalar;

use crate::{Layout, Sizes};

/// From this many elements on, a blocked copy beats reading with a stride.
const LEAST_BLOCKED_COPY: usize = 1024;

/// A place in a frame. What it holds is always dense.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Var(pub(super) usize);

#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub(super) var: Var,
    /// Absent unless the value is a tensor of static shape, with elements, and not quantized.
    pub(super) window: Option<Box<Window>>,
    /// Nothing else uses the variable here or later, so its value may be moved out.
    pub(super) is_last_use: bool,
}

/// A strided view of a variable's elements.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Window {
    pub(super) scalar: Scalar,
    pub(super) shape: Sizes,
    pub(super) strides: PerAxis<isize>,
    pub(super) offset: usize,
    /// The size of the whole variable.
    pub(super) var_bytes: usize,
}

impl Operand {
    pub(super) fn dense(var: Var, layout: Option<&Layout>) -> Operand {
        let window = layout.map(|layout| Window {
            scalar: layout.scalar,
            shape: layout.shape.clone(),
            strides: row_major(&layout.shape),
            offset: 0,
            var_bytes: layout.byte_count(),
        });
        Operand { var, window: window.map(Box::new), is_last_use: false }
    }

    pub(super) fn through(&self, window: Window) -> Operand {
        Operand { var: self.var, window: Some(Box::new(window)), is_last_use: false }
    }

    #[inline]
    pub(super) fn window(&self) -> &Window {
        self.window.as_deref().expect("only ops whose operands all have windows are given kernels")
    }
}

impl Window {
    pub(super) fn layout(&self) -> Layout {
        Layout { scalar: self.scalar, shape: self.shape.clone() }
    }

    pub(super) fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub(super) fn view<'a>(&'a self, bytes: &'a [u8]) -> View<'a> {
        View { bytes, offset: self.offset, shape: &self.shape, strides: &self.strides }
    }

    pub(super) fn reader(&self) -> Reader {
        Reader::new(self.scalar.size(), &self.shape, &self.strides)
    }

    /// Neighbours in row-major order are neighbours in memory.
    pub(super) fn is_contiguous(&self) -> bool {
        let mut expected = 1;
        self.shape.iter().zip(&self.strides).rev().all(|(&size, &stride)| {
            let fits = size == 1 || stride == expected;
            expected *= size as isize;
            fits
        })
    }

    /// It is better copied first than read in row-major order.
    pub(super) fn is_scattered(&self) -> bool {
        self.count() >= LEAST_BLOCKED_COPY
            && !self.is_contiguous()
            && self.reader().row().1.abs() > 2
    }

    /// It shows all of its variable, in order.
    pub(super) fn is_whole(&self) -> bool {
        self.count() * self.scalar.size() == self.var_bytes && self.is_contiguous()
    }

    /// How often it repeats each element of its variable, if that is all it does, as a row's sum spread over the row.
    pub(super) fn repetition(&self) -> Option<usize> {
        let reader = self.reader();
        let (times, stride) = reader.row();
        (stride == 0
            && reader.row_stride() == Some(1)
            && self.count() / times * self.scalar.size() == self.var_bytes)
            .then_some(times)
    }

    /// The given dimensions, in that order.
    pub(super) fn select(&self, axes: &[usize]) -> Window {
        let shape = axes.iter().map(|&axis| self.shape[axis]).collect();
        Window { shape, strides: axes.iter().map(|&axis| self.strides[axis]).collect(), ..*self }
    }

    pub(super) fn broadcast(&self, dimensions: &[usize], shape: &[usize]) -> Window {
        let mut strides = PerAxis::from_elem(0, shape.len());
        for (axis, &target) in
            dimensions.iter().enumerate().filter(|&(axis, _)| self.shape[axis] != 1)
        {
            strides[target] = self.strides[axis];
        }
        Window { shape: shape.into(), strides, ..*self }
    }

    pub(super) fn slice(&self, starts: &[usize], steps: &[usize], shape: &[usize]) -> Window {
        let strides =
            self.strides.iter().zip(steps).map(|(stride, &step)| stride * step as isize).collect();
        Window {
            shape: shape.into(),
            strides,
            offset: self.offset_at(starts.iter().copied()),
            ..*self
        }
    }

    /// What a `pad` leaves of it.
    pub(super) fn kept(&self, kept: &[Kept]) -> Window {
        let shape = kept.iter().map(|kept| kept.count).collect();
        Window { shape, offset: self.offset_at(kept.iter().map(|kept| kept.first)), ..self.clone() }
    }

    pub(super) fn offset_at(&self, index: impl Iterator<Item = usize>) -> usize {
        self.offset.wrapping_add_signed(
            index.zip(&self.strides).map(|(position, stride)| position as isize * stride).sum(),
        )
    }

    pub(super) fn reverse(&self, dimensions: &[usize]) -> Window {
        let mut reversed = self.clone();
        for &axis in dimensions {
            reversed.offset = reversed
                .offset
                .wrapping_add_signed((self.shape[axis] - 1) as isize * self.strides[axis]);
            reversed.strides[axis] *= -1;
        }
        reversed
    }

    /// The real (0) or imaginary (1) parts of complex elements.
    pub(super) fn part(&self, index: usize) -> Window {
        let strides = self.strides.iter().map(|stride| 2 * stride).collect();
        Window {
            scalar: self.scalar.part(),
            shape: self.shape.clone(),
            strides,
            offset: 2 * self.offset + index,
            ..*self
        }
    }

    /// The same elements in the same order under another shape, unless strides cannot express that.
    pub(super) fn reshape(&self, shape: &[usize]) -> Option<Window> {
        let mut old = self.shape.iter().zip(&self.strides).rev().filter(|&(&size, _)| size != 1);
        let mut strides = PerAxis::from_elem(0, shape.len());
        // What is left of the run of evenly spaced elements that the new dimensions are being cut from.
        let (mut left, mut stride) = (1_usize, 1);
        for (axis, &size) in shape.iter().enumerate().rev() {
            while !left.is_multiple_of(size) {
                let (&next_size, &next_stride) = old.next()?;
                match left {
                    1 => stride = next_stride,
                    _ if next_stride == stride * left as isize => {}
                    _ => return None,
                }
                left *= next_size;
            }
            strides[axis] = stride;
            (left, stride) = (left / size, stride * size as isize);
        }
        Some(Window { shape: shape.into(), strides, ..*self })
    }
}
