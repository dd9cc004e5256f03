//! Cumulative windows with any elementwise body, in linear time and in the reference order.
//!
//! Each result is the `reduce` of the elements up to it, so all results share the folds of whole runs, of runs of
//! runs, and so on. The runs are folded side by side.

use std::ops::Range;

use kernels::copy::{to_dense, to_strided};
use kernels::parallel;
use kernels::reduce::RUN;
use kernels::simd::Level;
use kernels::tile::Reader;
use kernels::view::{PerAxis, View, row_major};
use scalar::Scalar;

use super::body::{Body, LANES};
use crate::Tensor;

pub(super) struct Scan<'a> {
    pub(super) body: &'a Body,
    pub(super) scalars: &'a [Scalar],
    pub(super) axis: usize,
    /// Each window runs to the end of the axis, not from its start.
    pub(super) is_reversed: bool,
}

/// A matrix for each input, with a row for each step along the scanned axis.
#[derive(Clone, PartialEq)]
struct Table(Vec<Tensor>);

/// Evenly spaced rows of a table.
#[derive(Clone, Copy)]
struct Rows<'a> {
    table: &'a Table,
    first: usize,
    step: usize,
    count: usize,
}

impl Table {
    fn zeros(scalars: &[Scalar], shape: [usize; 2]) -> Table {
        Table(scalars.iter().map(|&scalar| Tensor::zeros(scalar, &shape)).collect())
    }

    fn of(scalars: &[Scalar], shape: [usize; 2], views: &[View]) -> Table {
        let mut table = Table::zeros(scalars, shape);
        for (tensor, &view) in table.0.iter_mut().zip(views) {
            to_dense(Level::best(), tensor.scalar().size(), view, tensor.bytes_mut());
        }
        table
    }

    fn len(&self) -> usize {
        self.0[0].shape()[0]
    }

    fn columns(&self) -> usize {
        self.0[0].shape()[1]
    }

    fn rows(&self, range: Range<usize>) -> Rows<'_> {
        Rows { table: self, first: range.start, step: 1, count: range.len() }
    }

    fn repeated(&self, row: usize, count: usize) -> Rows<'_> {
        Rows { table: self, first: row, step: 0, count }
    }

    /// The row at one place of each run that has it.
    fn of_each_run(&self, place: usize) -> Rows<'_> {
        Rows { table: self, first: place, step: RUN, count: (self.len() + RUN - 1 - place) / RUN }
    }

    fn put(&mut self, first: usize, step: usize, rows: &Table) {
        let (columns, level) = (self.columns(), Level::best());
        let (dense, spaced) = ([columns as isize, 1], [(step * columns) as isize, 1]);
        for (target, source) in self.0.iter_mut().zip(&rows.0) {
            let from =
                View { bytes: source.bytes(), offset: 0, shape: source.shape(), strides: &dense };
            to_strided(
                level,
                source.scalar().size(),
                from,
                target.bytes_mut(),
                first * columns,
                &spaced,
            );
        }
    }
}

impl Rows<'_> {
    fn layout(&self) -> ([usize; 2], [isize; 2], usize) {
        let columns = self.table.columns();
        ([self.count, columns], [(self.step * columns) as isize, 1], self.first * columns)
    }
}

impl Scan<'_> {
    pub(super) fn run(&self, inputs: &[View], inits: &[View], outs: &mut [&mut [u8]]) {
        let shape = inputs[0].shape;
        let mut steps = PerAxis::from_slice(shape);
        steps[..=self.axis].rotate_right(1);
        let size = [steps[0], steps[1..].iter().product()];
        let arranged: Vec<_> = inputs
            .iter()
            .map(|input| self.arranged(size[0], input.offset, input.strides))
            .collect();
        let views: Vec<View> = (inputs.iter().zip(&arranged))
            .map(|(input, (offset, strides))| View {
                offset: *offset,
                shape: &steps,
                strides,
                ..*input
            })
            .collect();
        let (elements, row) = (Table::of(self.scalars, size, &views), [1, size[1]]);
        let inits: Vec<View> =
            inits.iter().map(|&init| View { shape: &row, strides: &[0, 0], ..init }).collect();
        let init = Table::of(self.scalars, row, &inits);

        let results = match self.combine(init.rows(0..1), init.rows(0..1)) == init {
            true => self.scan_from(&init, elements),
            false => self.scan_after_padding(&init, elements),
        };
        let ((offset, strides), dense) =
            (self.arranged(size[0], 0, &row_major(shape)), row_major(&steps));
        for (result, out) in results.0.iter().zip(outs) {
            let from = View { bytes: result.bytes(), offset: 0, shape: &steps, strides: &dense };
            to_strided(Level::best(), result.scalar().size(), from, out, offset, &strides);
        }
    }

    /// With the scanned axis first, and in the direction of the scan.
    fn arranged(&self, length: usize, offset: usize, strides: &[isize]) -> (usize, PerAxis<isize>) {
        let mut strides = PerAxis::from_slice(strides);
        strides[..=self.axis].rotate_right(1);
        let skipped = if self.is_reversed { strides[0] * (length as isize - 1) } else { 0 };
        strides[0] *= if self.is_reversed { -1 } else { 1 };
        (offset.wrapping_add_signed(skipped), strides)
    }

    fn scan_from(&self, init: &Table, mut elements: Table) -> Table {
        elements.put(0, 1, &self.combine(init.rows(0..1), elements.rows(0..1)));
        self.scan(elements, |_, _, _| ())
    }

    /// Where padding changes the initial value, each result starts from another. Only the first run of each level
    /// depends on that, and it is folded anew for every result.
    fn scan_after_padding(&self, init: &Table, elements: Table) -> Table {
        let length = elements.len();
        let padding = self.scan_from(init, self.copy(init.repeated(0, length - 1)));
        let mut results = self.copy(init.repeated(0, length));
        for row in 0..length - 1 {
            results.put(row, 1, &self.copy(padding.repeated(length - 2 - row, 1)));
        }
        let add_from = |results: &mut Table, first: usize, terms: &Table, term: usize| {
            let sums =
                self.combine(results.rows(first..length), terms.repeated(term, length - first));
            results.put(first, 1, &sums);
        };
        (0..length.min(RUN)).for_each(|row| add_from(&mut results, row, &elements, row));
        self.scan(elements, |block, wholes, parts| {
            for number in 1..length.div_ceil(block).min(RUN) {
                let (start, end) = (number * block, length.min((number + 1) * block));
                results.put(
                    start,
                    1,
                    &self.combine(results.rows(start..end), parts.rows(start..end)),
                );
                if end < length {
                    add_from(&mut results, end, wholes, number);
                }
            }
        });
        results
    }

    /// Each row becomes the reduction of the rows up to it. `visit` sees each level: the rows in one of its blocks, the
    /// fold of each whole block, and for each row the fold of its block up to there.
    fn scan(&self, mut sums: Table, mut visit: impl FnMut(usize, &Table, &Table)) -> Table {
        self.scan_each_run(&mut sums);
        let (length, mut block) = (sums.len(), RUN);
        let mut wholes = self.copy(sums.of_each_run(RUN - 1));
        while block < length {
            visit(block, &wholes, &sums);
            self.scan_each_run(&mut wholes);
            for number in (1..length.div_ceil(block)).filter(|number| number % RUN != 0) {
                let rows = number * block..length.min((number + 1) * block);
                let earlier = wholes.repeated(number - 1, rows.len());
                sums.put(rows.start, 1, &self.combine(earlier, sums.rows(rows.clone())));
            }
            (wholes, block) = (self.copy(wholes.of_each_run(RUN - 1)), block * RUN);
        }
        sums
    }

    fn scan_each_run(&self, table: &mut Table) {
        for place in 1..table.len().min(RUN) {
            let later = table.of_each_run(place);
            let sums = self.combine(Rows { first: place - 1, ..later }, later);
            table.put(place, RUN, &sums);
        }
    }

    fn copy(&self, rows: Rows) -> Table {
        let (shape, strides, offset) = rows.layout();
        let views: Vec<View> = (rows.table.0.iter())
            .map(|tensor| View { bytes: tensor.bytes(), offset, shape: &shape, strides: &strides })
            .collect();
        Table::of(self.scalars, shape, &views)
    }

    fn combine(&self, earlier: Rows, later: Rows) -> Table {
        let sides = if self.is_reversed { [later, earlier] } else { [earlier, later] };
        let mut sources = Vec::new();
        for rows in sides {
            let (shape, strides, offset) = rows.layout();
            let reader = |tensor: &Tensor| Reader::new(tensor.scalar().size(), &shape, &strides);
            sources
                .extend(rows.table.0.iter().map(|tensor| (reader(tensor), tensor.bytes(), offset)));
        }
        let mut results = Table::zeros(self.scalars, later.layout().0);
        let lanes = results.0[0].len();
        let mut outs: Vec<&mut [u8]> = results.0.iter_mut().map(Tensor::bytes_mut).collect();
        parallel::for_each_rows(
            &mut outs,
            lanes,
            LANES,
            self.body.nanoseconds(lanes),
            |range, outs| {
                let mut registers = self.body.registers();
                for start in range.clone().step_by(LANES) {
                    let tile = start..range.end.min(start + LANES);
                    for (register, (reader, bytes, offset)) in sources.iter().enumerate() {
                        registers.load(register, reader, bytes, *offset, &tile);
                    }
                    self.body.combine(&mut registers);
                    for (register, (out, scalar)) in outs.iter_mut().zip(self.scalars).enumerate() {
                        let out = &mut out[(start - range.start) * scalar.size()..];
                        registers.spread(register, &mut out[..tile.len() * scalar.size()]);
                    }
                }
            },
        );
        results
    }
}
