//! Many plane rotations of a matrix's columns, put off and then applied to one cache-sized strip of rows at a time.

use bytemuck::cast_slice_mut;

use super::Entry;
use crate::parallel;
use crate::scratch::Scratch;
use crate::simd::doubles::{Doubles, DoublesOf, LANES, Lanes, Real};
use crate::simd::{Level, multiversion};

const VECTORS: usize = 4;
const STRIP: usize = VECTORS * LANES;
/// This many rotations fit in the second-level cache beside a strip.
const MOST_PENDING: usize = 16 << 10;

/// The rows of one column that are in a strip.
type Piece = [Lanes; VECTORS];

#[derive(Clone, Copy)]
struct Turn {
    columns: [u32; 2],
    cos: f64,
    sin: f64,
}

pub struct Rotations<'a> {
    level: Level,
    /// Out of date until `finish`. A real rotation treats the parts of a complex number as two rows.
    matrix: &'a mut [f64],
    columns: usize,
    strips: Scratch,
    pending: Vec<Turn>,
}

impl<'a> Rotations<'a> {
    /// `matrix` is dense, and may have no rows.
    pub fn new<T: Entry>(level: Level, matrix: &'a mut [T], columns: usize) -> Self {
        let matrix: &mut [f64] = cast_slice_mut(matrix);
        let strips =
            Scratch::new::<Piece>((matrix.len() / columns.max(1)).div_ceil(STRIP) * columns);
        let pending = Vec::with_capacity(MOST_PENDING.min(2 * matrix.len()));
        let mut rotations = Self { level, matrix, columns, strips, pending };
        rotations.each_piece(|rows, piece| {
            *piece = [0.0; STRIP];
            piece[..rows.len()].copy_from_slice(rows);
        });
        rotations
    }

    fn each_piece(&mut self, copy: impl Fn(&mut [f64], &mut [f64; STRIP])) {
        let (height, pieces) = (self.matrix.len() / self.columns.max(1), self.strips.get_mut());
        for (j, column) in self.matrix.chunks_mut(height.max(1)).enumerate() {
            for (strip, rows) in column.chunks_mut(STRIP).enumerate() {
                copy(rows, &mut pieces[strip * self.columns + j]);
            }
        }
    }

    /// Maps columns `j` and `k` to `cos * j + sin * k` and `cos * k - sin * j`. It is quickest if `j` is the last `k`.
    #[inline]
    pub fn push(&mut self, j: usize, k: usize, cos: f64, sin: f64) {
        if self.matrix.is_empty() {
            return crate::budget::spend(20);
        }
        self.pending.push(Turn { columns: [j as u32, k as u32], cos, sin });
        if self.pending.len() == MOST_PENDING {
            self.flush();
        }
    }

    fn flush(&mut self) {
        let (pieces, pending, columns) =
            (self.strips.get_mut::<Piece>(), &self.pending, self.columns);
        let rotate = rotate(self.level);
        let nanoseconds = 3 * pending.len() * (pieces.len() / columns.max(1));
        parallel::for_each_chunk(pieces, columns, nanoseconds, &|_, strips| {
            strips.chunks_mut(columns).for_each(|strip| rotate(pending, strip));
        });
        self.pending.clear();
    }

    pub fn finish(mut self) {
        self.flush();
        self.each_piece(|rows, piece| rows.copy_from_slice(&piece[..rows.len()]));
    }
}

#[inline(always)]
fn load<D: Doubles>([a, b, c, d]: &Piece) -> [D; VECTORS] {
    [D::new(*a), D::new(*b), D::new(*c), D::new(*d)]
}

#[inline(always)]
fn store<D: Doubles>(values: [D; VECTORS], piece: &mut Piece) {
    for at in 0..VECTORS {
        piece[at] = values[at].lanes();
    }
}

multiversion! {
    /// The second column of a rotation stays in registers for the next.
    fn rotate(turns: &[Turn], strip: &mut [Piece]) {
        type D = DoublesOf<Target>;
        let (mut held, mut x) = (0, load::<D>(&strip[0]));
        for turn in turns {
            let (j, k) = (turn.columns[0] as usize, turn.columns[1] as usize);
            if j != held {
                store(x, &mut strip[held]);
                x = load(&strip[j]);
            }
            let (cos, sin, mut y) = (D::splat(turn.cos), D::splat(turn.sin), load::<D>(&strip[k]));
            for at in 0..VECTORS {
                (x[at], y[at]) = (x[at].mul_add(-sin, y[at] * cos), x[at].mul_add(cos, y[at] * sin));
            }
            store(y, &mut strip[j]);
            held = k;
        }
        store(x, &mut strip[held]);
    }
}
