//! One pass over some columns, which adds outer products to them and multiplies them by vectors.

use bytemuck::{cast_slice, cast_slice_mut};

use super::{Columns, Entry};
use crate::budget::spend;
use crate::simd::doubles::{Doubles, DoublesOf, LANES, Real};
use crate::simd::{Level, multiversion};

/// How many columns share each load of the vectors.
const GROUP: usize = 4;

/// What to do to each column `j`, in this order. A vector has an element for each row, and factors one for each column.
pub struct Sweep<'a, T, const UPDATES: usize> {
    /// `(vector, factors)`: the column gains `vector * factors[j]`.
    pub updates: [(&'a [T], &'a [T]); UPDATES],
    /// `(vector, out)`: `out[j]` becomes the inner product of the vector, conjugated, with the column.
    pub projections: Option<(&'a [T], &'a mut [T])>,
    /// `(factors, sum)`: the sum gains `column * factors[j]`.
    pub combination: Option<(&'a [T], &'a mut [T])>,
}

/// A sweep whose unused parts are empty.
struct Work<'a, T> {
    updates: [(&'a [T], &'a [T]); 2],
    projections: (&'a [T], &'a mut [T]),
    combination: (&'a [T], &'a mut [T]),
}

impl<T: Entry, const UPDATES: usize> Sweep<'_, T, UPDATES> {
    /// With two updates it does everything, and otherwise two things at most.
    #[inline]
    pub fn run(self, level: Level, columns: Columns<'_, T>) {
        let kind = (UPDATES, self.projections.is_some(), self.combination.is_some());
        let mut work = Work {
            updates: [0, 1].map(|at| self.updates.get(at).copied().unwrap_or_default()),
            projections: self.projections.unwrap_or_default(),
            combination: self.combination.unwrap_or_default(),
        };
        if columns.rows == 0 {
            return work
                .projections
                .1
                .iter_mut()
                .take(columns.count)
                .for_each(|x| *x = T::zeroed());
        }
        spend(columns.rows * columns.count / 8 + 10);
        let run = match kind {
            (1, false, false) => update::<T>(level),
            (0, true, false) => project::<T>(level),
            (0, false, true) => combine::<T>(level),
            (1, true, false) => update_and_project::<T>(level),
            (1, false, true) => update_and_combine::<T>(level),
            (2, true, true) => do_everything::<T>(level),
            _ => unreachable!("no routine sweeps in this way"),
        };
        run(&mut work, columns);
    }
}

macro_rules! sweeps {
    ($($name:ident: $updates:literal $projects:literal $combines:literal;)*) => {$(
        multiversion! {
            fn $name<T: Entry>(work: &mut Work<'_, T>, columns: Columns<'_, T>) {
                let (mut columns, mut first) = (columns, 0);
                while first + GROUP <= columns.count {
                    group::<DoublesOf<Target>, T, GROUP, $updates, $projects, $combines>(work, &mut columns, first);
                    first += GROUP;
                }
                for j in first..columns.count {
                    group::<DoublesOf<Target>, T, 1, $updates, $projects, $combines>(work, &mut columns, j);
                }
            }
        }
    )*};
}

sweeps! {
    update: 1 false false;
    project: 0 true false;
    combine: 0 false true;
    update_and_project: 1 true false;
    update_and_combine: 1 false true;
    do_everything: 2 true true;
}

/// A number, ready to multiply vectors whose lanes hold real and imaginary parts in turn.
#[inline(always)]
fn spread<D: Doubles, T: Entry>(x: T) -> [D; 2] {
    let im = x.im();
    [D::splat(x.re()), D::new([-im, im, -im, im, -im, im, -im, im])]
}

#[inline(always)]
fn add_product<D: Doubles, T: Entry>(sum: D, x: D, [re, im]: [D; 2]) -> D {
    let sum = x.mul_add(re, sum);
    if T::IS_COMPLEX { x.swap_pairs().mul_add(im, sum) } else { sum }
}

/// Running sums of `conj(x) * y`.
#[inline(always)]
fn add_inner<D: Doubles, T: Entry>([re, im]: [D; 2], x: D, y: D) -> [D; 2] {
    [x.mul_add(y, re), if T::IS_COMPLEX { x.swap_pairs().mul_add(y, im) } else { im }]
}

#[inline(always)]
fn total<D: Doubles, T: Entry>([re, im]: [D; 2]) -> T {
    let (re, im) = (re.pair_sum(), im.pair_sum());
    T::from_parts(re[0] + re[1], im[1] - im[0])
}

/// Runs `$step` on each whole vector of `$length` values and on the rest, with `$load` and `$store` to match.
macro_rules! by_vectors {
    ($length:expr, $load:ident, $store:ident, $step:block) => {{
        let mut at = 0;
        while at < $length / LANES * LANES {
            macro_rules! $load {
                ($from:expr) => { D::new(*$from[at..].first_chunk().expect("a vector is left")) };
            }
            #[allow(unused_macros)]
            macro_rules! $store {
                ($value:expr, $to:expr) => { $to[at..][..LANES].copy_from_slice(&$value.lanes()) };
            }
            $step
            at += LANES;
        }
        if at < $length {
            macro_rules! $load {
                ($from:expr) => { D::load_first(&$from[at..]) };
            }
            #[allow(unused_macros)]
            macro_rules! $store {
                ($value:expr, $to:expr) => { $value.store_first(&mut $to[at..]) };
            }
            $step
        }
    }};
}

/// Runs `$step` for each `$c` below `$count`, sure to be unrolled.
macro_rules! unrolled {
    ($c:ident < $count:ident, $step:block) => { unrolled!($c $count $step 0 1 2 3) };
    ($c:ident $count:ident $step:block $($number:literal)*) => {$(
        let $c: usize = $number;
        if $c < $count $step
    )*};
}

#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "constant indices keep the arrays in registers")]
fn group<
    D: Doubles,
    T: Entry,
    const WIDTH: usize,
    const UPDATES: usize,
    const PROJECTS: bool,
    const COMBINES: bool,
>(
    work: &mut Work<'_, T>,
    columns: &mut Columns<'_, T>,
    first: usize,
) {
    let parts = size_of::<T>() / size_of::<f64>();
    let (length, stride, zero) = (parts * columns.rows, parts * columns.stride, D::splat(0.0));
    let mut rest: &mut [f64] = &mut cast_slice_mut(columns.elements)[first * stride..];
    let mut own: [&mut [f64]; GROUP] = [&mut [], &mut [], &mut [], &mut []];
    let mut vectors: [&[f64]; UPDATES] = [&[]; UPDATES];
    let (mut factors, mut weights, mut sums) =
        ([[[zero; 2]; UPDATES]; GROUP], [[zero; 2]; GROUP], [[zero; 2]; GROUP]);
    for u in 0..UPDATES {
        vectors[u] = &cast_slice(work.updates[u].0)[..length];
    }
    unrolled!(c < WIDTH, {
        own[c] = &mut rest.split_off_mut(..stride.min(rest.len())).unwrap_or_default()[..length];
        for u in 0..UPDATES {
            factors[c][u] = spread(work.updates[u].1[first + c]);
        }
        if COMBINES {
            weights[c] = spread(work.combination.0[first + c]);
        }
    });
    let direction: &[f64] = &cast_slice(work.projections.0)[..if PROJECTS { length } else { 0 }];
    let combined: &mut [f64] =
        &mut cast_slice_mut(work.combination.1)[..if COMBINES { length } else { 0 }];
    by_vectors!(length, load, store, {
        let mut added = [zero; UPDATES];
        for u in 0..UPDATES {
            added[u] = load!(vectors[u]);
        }
        let along = if PROJECTS { load!(direction) } else { zero };
        let mut sum = if COMBINES { load!(combined) } else { zero };
        // All loads come first, since a store to a column a page away would hold them up.
        let mut values = [zero; GROUP];
        unrolled!(c < WIDTH, { values[c] = load!(own[c]) });
        unrolled!(c < WIDTH, {
            let mut x = values[c];
            for u in 0..UPDATES {
                x = add_product::<D, T>(x, added[u], factors[c][u]);
            }
            if UPDATES > 0 {
                store!(x, own[c]);
            }
            sums[c] = add_inner::<D, T>(sums[c], along, x);
            sum = add_product::<D, T>(sum, x, weights[c]);
        });
        if COMBINES {
            store!(sum, combined);
        }
    });
    if PROJECTS {
        unrolled!(c < WIDTH, { work.projections.1[first + c] = total(sums[c]) });
    }
}

/// The sum of `conj(x) * y`.
#[inline]
pub fn inner_product<T: Entry>(level: Level, x: &[T], y: &[T]) -> T {
    multiversion! {
        fn sum<T: Entry>(x: &[f64], y: &[f64]) -> T {
            type D = DoublesOf<Target>;
            let (y, mut sums) = (&y[..x.len()], [D::splat(0.0); 2]);
            by_vectors!(x.len(), load, store, { sums = add_inner::<D, T>(sums, load!(x), load!(y)) });
            total(sums)
        }
    }
    sum::<T>(level)(cast_slice(x), cast_slice(y))
}
