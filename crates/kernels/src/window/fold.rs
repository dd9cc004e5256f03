//! Combines shifted copies of a tensor, one elementwise pass for each term of the window.

use std::mem::swap;

use crate::budget::spend;
use crate::copy;
use crate::elementwise::BinaryKernel;
use crate::parallel;
use crate::reduce::RUN;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::{Axis, PerAxis, View, count, merged, offset_of};

/// About how many bytes of results are worked on at a time.
const PIECE_BYTES: usize = 8 << 10;

pub(super) struct Folder<'a> {
    pub level: Level,
    pub width: usize,
    pub kernel: BinaryKernel,
    pub init: &'a [u8],
}

/// Terms for many windows: term `t` of window `w` is at `offset + offset_of(windows, w) + offset_of(terms, t)`.
#[derive(Clone, Copy)]
struct Terms<'a> {
    bytes: &'a [u8],
    offset: usize,
    windows: &'a [Axis],
    terms: &'a [Axis],
}

/// What a fold starts from.
#[derive(Clone, Copy)]
enum Start<'a> {
    Init,
    FirstTerm,
    /// A value for each window.
    Values(&'a [u8]),
}

impl Folder<'_> {
    pub(super) fn reduce(
        &self,
        bytes: &[u8],
        offset: usize,
        windows: &[Axis],
        terms: &[Axis],
        result: &mut [u8],
    ) {
        let (windows, terms) = (merged(windows), merged(terms));
        let all = Terms { bytes, offset, windows: &windows, terms: &terms };
        let overlap = count(&windows).saturating_mul(count(&terms)) / (bytes.len() / self.width);
        match terms[..] {
            [line] if line.size > RUN && line.stride > 0 && overlap > RUN => {
                self.slide(all, line, result)
            }
            _ => self.fold(all, Start::Init, result),
        }
    }

    /// Long windows along one axis overlap, so each possible run is folded once and shared by all of them.
    ///
    /// At each level a window is a head, evenly spaced terms, and perhaps a tail; so are the results of its runs.
    fn slide(&self, all: Terms<'_>, mut line: Axis, result: &mut [u8]) {
        let fold_to_new = |terms: Terms<'_>, start: Start<'_>| {
            let mut folded = Scratch::new::<u8>(count(terms.windows) * self.width);
            self.fold(terms, start, folded.get_mut());
            folded
        };
        let mut head = fold_to_new(Terms { terms: &[], ..all }, Start::Init);
        let (mut runs, mut tail): (Option<Scratch>, Option<Scratch>) = (None, None);
        let mut offset = all.offset + line.stride as usize;
        line.size -= 1;
        loop {
            let (bytes, step) =
                (runs.as_ref().map_or(all.bytes, Scratch::get), line.stride as usize);
            let part = |first: usize, size: usize, start: Start<'_>| {
                fold_to_new(
                    Terms {
                        bytes,
                        offset: offset + first * step,
                        terms: &[Axis { size, ..line }],
                        ..all
                    },
                    start,
                )
            };
            let followed = |values: Scratch, tail: Option<Scratch>| {
                let Some(tail) = tail else { return values };
                let mut both = Scratch::new::<u8>(tail.get::<u8>().len());
                self.kernel.run(values.get(), tail.get(), both.get_mut());
                both
            };
            let taken = line.size.min(RUN - 1);
            head = part(0, taken, Start::Values(head.get()));
            if line.size < RUN {
                let whole = followed(head, tail);
                return result.copy_from_slice(whole.get());
            }
            let (whole_runs, left) = ((line.size - taken) / RUN, (line.size - taken) % RUN);
            if left > 0 {
                tail = Some(followed(part(line.size - left, left, Start::FirstTerm), tail));
            }
            if whole_runs > 0 {
                let everywhere =
                    [Axis { size: bytes.len() / self.width - (RUN - 1) * step, stride: 1 }];
                let run = Terms {
                    bytes,
                    offset: 0,
                    windows: &everywhere,
                    terms: &[Axis { size: RUN, ..line }],
                };
                runs = Some(fold_to_new(run, Start::FirstTerm));
            }
            (offset, line) = (
                offset + taken * step,
                Axis { size: whole_runs, stride: line.stride * RUN as isize },
            );
        }
    }

    fn fold(&self, all: Terms<'_>, start: Start<'_>, result: &mut [u8]) {
        // A piece is a range of one axis with all of the axes inside it.
        let windows =
            if all.windows.is_empty() { &[Axis { size: 1, stride: 1 }] } else { all.windows };
        let inner_bytes = |axis: usize| count(&windows[axis + 1..]) * self.width;
        let cut = (0..windows.len()).find(|&axis| inner_bytes(axis) <= PIECE_BYTES).unwrap_or(0);
        let (slice_bytes, strides) = (
            inner_bytes(cut),
            windows[cut..].iter().map(|axis| axis.stride).collect::<PerAxis<_>>(),
        );
        let nanoseconds = (result.len() / 16).saturating_mul(count(all.terms));
        parallel::for_each_chunk(result, slice_bytes, nanoseconds, &|mut done, mut rest| {
            let mut shape: PerAxis<usize> = windows[cut..].iter().map(|axis| axis.size).collect();
            while !rest.is_empty() {
                let slice = done / slice_bytes;
                shape[0] = (rest.len().min(PIECE_BYTES) / slice_bytes)
                    .min(windows[cut].size - slice % windows[cut].size);
                let piece;
                (piece, rest) = rest.split_at_mut(shape[0] * slice_bytes);
                let offset = all.offset.wrapping_add_signed(offset_of(&windows[..=cut], slice));
                let start = match start {
                    Start::Values(values) => Start::Values(&values[done..][..piece.len()]),
                    other => other,
                };
                self.fold_piece(
                    View { bytes: all.bytes, offset, shape: &shape, strides: &strides },
                    all.terms,
                    start,
                    piece,
                );
                done += piece.len();
            }
        });
    }

    /// `first` holds the first term of each window of the piece.
    fn fold_piece(&self, first: View<'_>, terms: &[Axis], start: Start<'_>, result: &mut [u8]) {
        let mut runs = Runs::new(self.kernel, result.len());
        match start {
            Start::Init => {
                let shape = [result.len() / self.width];
                let init = View { bytes: self.init, offset: 0, shape: &shape, strides: &[0] };
                copy::to_dense(self.level, self.width, init, runs.start());
            }
            Start::Values(values) => runs.start().copy_from_slice(values),
            Start::FirstTerm => {}
        }
        for term in 0..count(terms) {
            spend(10 + result.len() / 16);
            let offset = first.offset.wrapping_add_signed(offset_of(terms, term));
            if first.strides == [1] {
                runs.push(&first.bytes[offset * self.width..][..result.len()]);
            } else {
                copy::to_dense(self.level, self.width, View { offset, ..first }, result);
                runs.push(result);
            }
        }
        result.copy_from_slice(runs.finish());
    }
}

/// The state of a fold in runs: the unfinished run of the terms, that of the runs' results, and so on.
struct Runs {
    kernel: BinaryKernel,
    levels: Vec<Run>,
    spare: Scratch,
}

struct Run {
    values: Scratch,
    has_values: bool,
    terms: usize,
}

impl Run {
    fn new(len: usize) -> Self {
        Self { values: Scratch::new::<u8>(len), has_values: false, terms: 0 }
    }

    fn add(&mut self, kernel: BinaryKernel, term: &[u8], spare: &mut Scratch) {
        if self.has_values {
            kernel.run(self.values.get(), term, spare.get_mut());
            swap(&mut self.values, spare);
        } else {
            self.values.get_mut().copy_from_slice(term);
        }
        (self.has_values, self.terms) = (true, self.terms + 1);
    }
}

impl Runs {
    fn new(kernel: BinaryKernel, len: usize) -> Self {
        Self { kernel, levels: vec![Run::new(len)], spare: Scratch::new::<u8>(len) }
    }

    /// The place for the values that the first run starts from.
    fn start(&mut self) -> &mut [u8] {
        self.levels[0].has_values = true;
        self.levels[0].values.get_mut()
    }

    fn push(&mut self, term: &[u8]) {
        self.levels[0].add(self.kernel, term, &mut self.spare);
        let mut level = 0;
        while self.levels[level].terms == RUN {
            if level + 1 == self.levels.len() {
                self.levels.push(Run::new(term.len()));
            }
            self.carry(level);
            level += 1;
        }
    }

    fn carry(&mut self, level: usize) {
        let (lower, upper) = self.levels.split_at_mut(level + 1);
        upper[0].add(self.kernel, lower[level].values.get(), &mut self.spare);
        (lower[level].has_values, lower[level].terms) = (false, 0);
    }

    fn finish(&mut self) -> &[u8] {
        let top = self.levels.len() - 1;
        for level in 0..top {
            if self.levels[level].has_values {
                self.carry(level);
            }
        }
        self.levels[top].values.get()
    }
}
