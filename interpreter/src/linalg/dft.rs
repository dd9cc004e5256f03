//! The discrete Fourier transform of one line, of any length.
//!
//! The FFT crates take their roots of unity from the platform's libm, so their bits differ between
//! machines. Here each root is correctly rounded.

use kernels::budget::spend;
use num_complex::Complex64;

/// A prime factor above this makes the direct sums slower than Bluestein's detour.
const LARGEST_RADIX: usize = 61;

/// The forward transform of lines of one length.
pub(crate) enum Dft {
    /// Cooley and Tukey's recursion. `roots[k]` is `exp(-2 pi i k / n)`.
    MixedRadix { roots: Vec<Complex64> },
    /// Bluestein's method: the transform as a convolution with a chirp, at a power of two.
    Chirp { chirp: Vec<Complex64>, filter: Vec<Complex64>, padded: Box<Dft> },
}

impl Dft {
    /// `length` is positive.
    pub(crate) fn new(length: usize) -> Self {
        if has_only_small_factors(length) {
            return Self::MixedRadix { roots: (0..length).map(|k| root(k, length)).collect() };
        }
        let square = |k: usize| ((k as u128).pow(2) % (2 * length as u128)) as usize;
        let chirp: Vec<_> = (0..length).map(|k| root(square(k), 2 * length)).collect();
        let size = (2 * length - 1).next_power_of_two();
        let mut filter = vec![Complex64::ZERO; size];
        for (k, value) in chirp.iter().enumerate() {
            filter[k] = value.conj();
            filter[(size - k) % size] = value.conj();
        }
        let padded = Box::new(Self::new(size));
        Self::Chirp { chirp, filter: padded.forward(&filter), padded }
    }

    /// The most bytes that a transform of this length and the copies of its line take.
    pub(crate) fn working_bytes(length: usize) -> usize {
        let elements = match has_only_small_factors(length) {
            true => 5 * length,
            false => 4 * length + 6 * (2 * length - 1).next_power_of_two(),
        };
        elements.saturating_mul(size_of::<Complex64>())
    }

    pub(crate) fn forward(&self, line: &[Complex64]) -> Vec<Complex64> {
        match self {
            Self::MixedRadix { roots } => {
                let mut spectrum = vec![Complex64::ZERO; line.len()];
                decimate(line, 1, roots, &mut spectrum);
                spectrum
            }
            Self::Chirp { chirp, filter, padded } => {
                let mut signal = products(line, chirp);
                signal.resize(filter.len(), Complex64::ZERO);
                products(&padded.inverse(&products(&padded.forward(&signal), filter)), chirp)
            }
        }
    }

    /// The forward transform read backwards from element 0, and scaled.
    pub(crate) fn inverse(&self, line: &[Complex64]) -> Vec<Complex64> {
        let mut signal = self.forward(line);
        signal[1..].reverse();
        signal.iter().map(|value| value.unscale(line.len() as f64)).collect()
    }
}

/// Transforms every `step`-th element of `line` into `spectrum`.
fn decimate(line: &[Complex64], step: usize, roots: &[Complex64], spectrum: &mut [Complex64]) {
    let length = spectrum.len();
    let Some(radix) = small_factor(length) else {
        spectrum[0] = line[0];
        return;
    };
    let part = length / radix;
    for (offset, chunk) in spectrum.chunks_mut(part).enumerate() {
        decimate(&line[offset * step..], step * radix, roots, chunk);
    }
    let mut terms = Vec::with_capacity(radix);
    for first in 0..part {
        spend(4 * radix * radix);
        terms.clear();
        terms.extend(spectrum[first..].iter().step_by(part).copied());
        for k in (first..length).step_by(part) {
            // A product with the root 1 is skipped: it would turn an infinity's other part into NaN.
            let turned = (1..radix).map(|j| match j * k % length {
                0 => terms[j],
                power => terms[j] * roots[power * step],
            });
            spectrum[k] = turned.fold(terms[0], |sum, term| sum + term);
        }
    }
}

/// `exp(-2 pi i k / n)`, for `k < n`.
fn root(k: usize, n: usize) -> Complex64 {
    // Mirrored roots are exact conjugates, so that a real line has a symmetric spectrum.
    if 2 * k > n {
        return root(n - k, n).conj();
    }
    spend(50);
    let (sine, cosine) = pxfm::f_sincospi(2.0 * k as f64 / n as f64);
    Complex64::new(cosine, -sine)
}

fn small_factor(length: usize) -> Option<usize> {
    (2..=LARGEST_RADIX).find(|factor| length.is_multiple_of(*factor))
}

fn has_only_small_factors(mut length: usize) -> bool {
    while let Some(factor) = small_factor(length) {
        length /= factor;
    }
    length == 1
}

fn products(left: &[Complex64], right: &[Complex64]) -> Vec<Complex64> {
    left.iter().zip(right).map(|(a, b)| a * b).collect()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn both_methods_agree_with_the_definition_and_invert() {
        for n in (1..=36).chain([61, 67, 128, 134, 210]) {
            let line: Vec<_> =
                (0..n).map(|j| Complex64::new((j * j % 7) as f64, 2.0 - (j % 5) as f64)).collect();
            let dft = Dft::new(n);
            let spectrum = dft.forward(&line);
            for (k, (value, back)) in spectrum.iter().zip(dft.inverse(&spectrum)).enumerate() {
                let term = |j| line[j] * Complex64::cis(-TAU * (j * k % n) as f64 / n as f64);
                let expected: Complex64 = (0..n).map(term).sum();
                assert!((value - expected).norm() < 1e-11, "element {k} of {n}");
                assert!((back - line[k]).norm() < 1e-13, "element {k} of {n}, inverted");
            }
        }
    }
}
