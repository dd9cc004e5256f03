//! Random tensors in random layouts, for the property tests of the kernels.

use proptest::prelude::any;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use scalar::{Number, Scalar};

use crate::parallel::with_eager_threads;
use crate::scratch::Scratch;
use crate::simd::Level;
use crate::view::View;

/// Runs `property` on `cases` fixed seeds; a failure names its seed.
pub(crate) fn check(cases: u32, property: impl Fn(&mut Random)) {
    let rng_seed = RngSeed::Fixed(1);
    let config = Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        property(&mut Random(seed));
        Ok(())
    });
    outcome.unwrap();
}

/// Runs `body` for each instruction set, some on one thread and some on several.
pub(crate) fn on_every_level(mut body: impl FnMut(Level)) {
    for (level, threads) in Level::supported().into_iter().rev().zip([1, 3, 2, 4]) {
        with_eager_threads(threads, || body(level));
    }
}

/// Every index of a shape, in row-major order.
pub(crate) fn indices(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    (0..shape.iter().product()).map(move |mut number: usize| {
        let mut index = vec![0; shape.len()];
        for (place, size) in index.iter_mut().zip(shape).rev() {
            (*place, number) = (number % size, number / size);
        }
        index
    })
}

/// The SplitMix64 generator.
pub(crate) struct Random(u64);

impl Random {
    pub(crate) fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub(crate) fn below(&mut self, end: usize) -> usize {
        (self.next() % end as u64) as usize
    }

    pub(crate) fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A size up to `most`, and rarely zero.
    pub(crate) fn size(&mut self, most: usize) -> usize {
        if self.one_in(40) { 0 } else { 1 + self.below(most) }
    }

    pub(crate) fn shape(&mut self, most_rank: usize, most_size: usize) -> Vec<usize> {
        (0..self.below(most_rank + 1)).map(|_| self.size(most_size)).collect()
    }

    /// An order of `len` things; half of the time, the plain one.
    pub(crate) fn permutation(&mut self, len: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..len).collect();
        if self.one_in(2) {
            (1..len).for_each(|last| order.swap(last, self.below(last + 1)));
        }
        order
    }

    /// A value of a real type. About one float in `rarity` is a NaN with a payload, an infinity, a zero or tiny.
    pub(crate) fn number(&mut self, scalar: Scalar, rarity: usize, element: &mut [u8]) {
        if !scalar.is_float() {
            return scalar.write(
                Number::Integer(
                    if scalar.is_boolean() { self.next() & 1 } else { self.next() }.into(),
                ),
                element,
            );
        }
        let special = [f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, 1e-40, f64::NAN];
        let value = if self.one_in(rarity) {
            self.pick(&special)
        } else {
            self.next() as i64 as f64 / 2e18
        };
        scalar.write(Number::Float(value), element);
        if value.is_nan() && scalar.size() > 1 {
            element[0] |= 1;
            element[scalar.size() - 1] |= self.pick(&[0, 0x80]);
        }
    }

    pub(crate) fn bytes(&mut self, element: &mut [u8]) {
        element.fill_with(|| self.next() as u8);
    }
}

/// A tensor that owns its bytes, in a random layout.
pub(crate) struct Sample {
    storage: Scratch,
    width: usize,
    offset: usize,
    shape: Vec<usize>,
    strides: Vec<isize>,
}

impl Sample {
    /// Axes may be permuted, reversed, stepped, padded or broadcast. `fill` makes each element.
    pub(crate) fn new(
        random: &mut Random,
        shape: &[usize],
        width: usize,
        fill: impl Fn(&mut Random, &mut [u8]),
    ) -> Self {
        let mut sample = Self::laid_out(random, shape, width, fill);
        sample.strides.iter_mut().filter(|_| random.one_in(16)).for_each(|stride| *stride = 0);
        sample
    }

    pub(crate) fn without_overlap(random: &mut Random, shape: &[usize], width: usize) -> Self {
        Self::laid_out(random, shape, width, Random::bytes)
    }

    fn laid_out(
        random: &mut Random,
        shape: &[usize],
        width: usize,
        fill: impl Fn(&mut Random, &mut [u8]),
    ) -> Self {
        let mut strides = vec![0; shape.len()];
        let (mut offset, mut len) = (random.below(3), 1);
        for axis in random.permutation(shape.len()).into_iter().rev() {
            let stride = len * if random.one_in(10) { 2 } else { 1 };
            len = stride * (shape[axis].max(1) + usize::from(random.one_in(8)));
            strides[axis] = stride as isize;
            if random.one_in(10) {
                offset += stride * shape[axis].saturating_sub(1);
                strides[axis] = -strides[axis];
            }
        }
        let mut storage = Scratch::new::<u8>((len + 2) * width);
        storage.get_mut().chunks_mut(width).for_each(|element| fill(random, element));
        Self { storage, width, offset, shape: shape.to_vec(), strides }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        self.storage.get()
    }

    pub(crate) fn view(&self) -> View<'_> {
        View {
            bytes: self.bytes(),
            offset: self.offset,
            shape: &self.shape,
            strides: &self.strides,
        }
    }

    pub(crate) fn position(&self, index: &[usize]) -> usize {
        let distance: isize =
            index.iter().zip(&self.strides).map(|(&at, stride)| at as isize * stride).sum();
        self.offset.strict_add_signed(distance)
    }

    pub(crate) fn element(&self, index: &[usize]) -> &[u8] {
        &self.bytes()[self.position(index) * self.width..][..self.width]
    }
}
